"""What the samples are called, and whom they come from."""

from gdviz.text.language import N_, _

_TITLES = {
    "house_prices": N_("House prices (generated)"),
    "four_houses": N_("Four houses"),
    "three_points": N_("Three points"),
    "generated": N_("Generated points"),
}
_CREDITS: dict[str, str] = {}
_COLUMN_NAMES = frozenset({N_("size"), N_("price")})


def sample_title(key: str) -> str:
    return _(_TITLES[key])


def sample_credit(key: str) -> str:
    """The source and licence of a published data set; "" for the others."""
    return _(_CREDITS[key]) if key in _CREDITS else ""


def column_name(english: str) -> str:
    """The name of a sample's column in the user's language."""
    return _(english) if english in _COLUMN_NAMES else english
