"""The cards and bars through which the experiment is changed.

The Data card     data_card and the other data_ modules, scaling_row
Its table         table_sheet (the whole) and the other table_ modules
The Descent card  descent_card, rate_control, start_row, further_settings; all read `selection`
The Runs card     runs_card, run_list
Bars              transport, run_key, notice_bar
"""
