"""Numbers as people read them: a true minus sign, grouped thousands, and no noise digits."""

import math
from datetime import datetime, timedelta

MINUS = "−"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, digits: int = 4, *, trim: bool = True) -> str:
    """`value` to at least `digits` significant digits. Without `trim`, zeros stay, so widths hold still."""
    if not math.isfinite(value):
        return "—" if math.isnan(value) else "∞" if value > 0 else MINUS + "∞"
    if value == 0:
        return "0"
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    exponent, suffix = int(power), ""
    if -4 <= exponent < max(digits, 9):
        mantissa = f"{value:,.{max(digits - 1 - exponent, 0)}f}"
    else:
        suffix = f"e{exponent}"
    if trim and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return (mantissa + suffix).replace("-", MINUS)


def format_count(count: int) -> str:
    return f"{count:,}"


def format_date(days: float) -> str:
    """Days since 1970 as an ISO date, with the time where there is one."""
    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * 86400))
    except (OverflowError, ValueError):
        return format_number(days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)
