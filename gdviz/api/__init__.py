"""From options to results: the one route behind the command line and the Python functions."""
