"""The mathematics: objectives, update rules, trajectories and verdicts. NumPy only."""
