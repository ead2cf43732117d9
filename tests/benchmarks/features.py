"""The tables for the features that have no peer."""

import numpy as np

from .inputs import FRAME, STALL
from .report import Sheet, median_and_tail, number, outcome, quantity

# Features, and rows in a step.
_RULE_COLUMNS = {
    "Batch": (1, None),
    "32 rows": (1, 32),
    "1 row": (1, 1),
    "Batch, 50 features": (50, None),
    "32 rows, 50 features": (50, 32),
    "1 row, 50 features": (50, 1),
}


def frames(launcher):
    sheet = Sheet("Gestures on harder scenes", ("Scene: gesture", "Median", "95th", f"≤ {quantity(FRAME)}"))
    for scale in (1, 2):
        found = sheet.checked(launcher.run("wide_frames:measure", scale=scale, doubled=scale == 2))
        for name, samples in found.items():
            sheet.rows.append((name, *median_and_tail(samples), outcome(np.percentile(samples, 95) <= FRAME)))
    return sheet


def commands(launcher):
    sheet = Sheet("Commands in the window", ("Command", "Median", "Longest stall", f"≤ {quantity(STALL)}"))
    for name, samples in sheet.checked(launcher.run("wide_commands:measure")).items():
        seconds, stalls = np.transpose(samples)
        sheet.rows.append(
            (name, quantity(np.median(seconds)), quantity(stalls.max()), outcome(stalls.max() <= STALL))
        )
    return sheet


def rules(launcher):
    sheet = Sheet("Thousands of steps a second, by rule and batch size", ("Rule", *_RULE_COLUMNS))
    found = sheet.checked(launcher.run("wide_headless:rules", columns=_RULE_COLUMNS))
    for rule in dict.fromkeys(name.partition(":")[0] for name in found):
        rates = (np.median(found.get(f"{rule}: {title}", np.nan)) for title in _RULE_COLUMNS)
        sheet.rows.append((rule, *(number(rate / 1000) for rate in rates)))
    return sheet


def headless(launcher):
    sheet = Sheet("Command line and Python", ("Work", "Median"))
    for name, samples in sheet.checked(launcher.run("wide_headless:measure")).items():
        sheet.rows.append((name, quantity(np.median(samples))))
    return sheet
