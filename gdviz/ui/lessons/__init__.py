"""Lessons in the window: where the learner is, and the pane that shows it."""
