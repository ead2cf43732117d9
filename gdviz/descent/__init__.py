"""The mathematics: objectives, update rules, trajectories and verdicts. NumPy only. Begin with `loop`.

Costs          objective; with data: dataset, factoring, least_squares; without: landscapes, formula
Formulas       parsing (text to graph), expression (values and derivatives), numpy_source (graph to code)
A run          settings, starts, rules, batches, rates, stepping, stopping, loop, trajectory, trace
Its verdict    verdict, judging, remedies; from the step matrix: forecast, outlook
On landscapes  valleys (where the minima are), stationary (whether a run is at one), judging_landscapes
For drawing    plane, framing, relief, basins, sweep (the α chart), bending (a dragged line)
For showing    worked, tally, rounding
"""
