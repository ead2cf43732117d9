"""Verdicts, refusals and numbers become sentences in the user's language.

Basics         language (gettext), numbers (writing them), typed (reading them), symbols
Names          model, runs, samples, landscapes
Refusals       messages, from the TEMPLATES in checking, desktop, exports, files, fitting, formulas,
               lessons and reading
Results        verdicts, figures, report (for the terminal), captions (for pictures)
The Step card  steps, step_details, step_formulas, sheets (the blocks that they are made of)
"""
