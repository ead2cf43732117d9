"""The Experiment value, its file, lessons and generated code. Begin with `model`.

The value      model, prepared, options (of the command line and Python), comparisons
Files          storage and schema (.gdviz), files (reading), atomic (writing)
Exports        history (the steps as CSV), script (Copy as NumPy)
Check my code  log_lines and logs (reading a θ history), replays, checking, exercises
"""
