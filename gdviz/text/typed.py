"""One number as it is typed into a field."""

import math
import re
from collections.abc import Iterator
from unicodedata import normalize

from gdviz.text.language import _
from gdviz.text.numbers import format_number, scientific

# Dashes of every kind, and what a Chinese input method makes of the full stop and comma.
_LOOKALIKES = str.maketrans("−–—‐‑。、", "-----.,")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '])\d{3}((?P=mark)\d{3})*(?P<decimals>[.,]\d*)?")
_LONGEST_QUOTE = 24


class NotANumber(Exception):
    """Its argument is a sentence for the user."""


def read_number(text: str, whole: bool = False) -> float:
    """A finite number, with a decimal point or comma. "1,500" is read only where it must be `whole`."""
    # Raised and lowered digits stay as they are, or 10² would become 102.
    folded = (
        letter if letter.isnumeric() and not letter.isdecimal() else normalize("NFKC", letter)
        for letter in text
    )
    plain = "".join(folded).translate(_LOOKALIKES).strip().lower()
    quoted = text.strip() if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    grouped = _GROUPED.fullmatch(plain)
    if grouped and not (grouped["decimals"] or "").startswith(grouped["mark"]):
        mark = grouped["mark"]
        could_be_decimal = mark in ".," and plain.count(mark) == 1 and not grouped["decimals"] and not whole
        if could_be_decimal and mark == ",":
            doubt = _("“{text}” could mean {small} or {large}. Type it without the comma.")
            small, large = plain.replace(",", "."), plain.replace(",", "")
            raise NotANumber(doubt.format(text=quoted, small=small, large=large))
        if not could_be_decimal:
            plain = plain.replace(mark, "")
    plain = plain.replace(",", ".")
    if not _PLAIN.fullmatch(plain):
        example = (
            _("Type a whole number, such as 1500.") if whole else _("Type a number, such as 0.01 or 8e-7.")
        )
        raise NotANumber(example)
    value = float(plain)
    if math.isinf(value) or (value == 0 and float(plain.partition("e")[0]) != 0):
        raise NotANumber(_("“{text}” is beyond the numbers that a computer holds.").format(text=quoted))
    if not whole:
        return value
    if not value.is_integer():
        raise NotANumber(_("“{text}” is not a whole number.").format(text=quoted))
    return int(plain) if plain.isdigit() else int(value)


def spellings(value: float, digits: int) -> Iterator[str]:
    """With at most `digits`, then ever shorter ways to write it, for a narrow place."""
    yield spell_number(value, digits)
    if not isinstance(value, int):
        for fewer in range(min(digits, 9), 0, -1):
            yield from (spell_number(value, fewer), scientific(value, fewer))


def spell_number(value: float, digits: int = 15) -> str:
    """As `read_number` takes it back: no thousands are grouped."""
    return str(value) if isinstance(value, int) else format_number(value, digits).replace(",", "")
