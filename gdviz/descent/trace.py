"""Someone's own θ history, as their program printed it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices, read_only


@dataclass(frozen=True, eq=False)
class Trace:
    """Logged θ in the descent's coordinates. Equal traces hold the same numbers, NaN included."""

    steps: Indices  # (n,) increasing: how many updates each row has had
    theta: Floats  # (n, size); NaN or infinite where the program printed so
    precision: Floats  # (n, size) half of the last printed digit

    def __post_init__(self) -> None:
        for name, dtype in (("steps", np.intp), ("theta", float), ("precision", float)):
            object.__setattr__(self, name, read_only(np.array(getattr(self, name), dtype=dtype)))

    @cached_property
    def _content(self) -> tuple[bytes, ...]:
        one_kind_of_nan = np.where(np.isnan(self.theta), np.nan, self.theta)
        return self.steps.tobytes(), one_kind_of_nan.tobytes(), self.precision.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)
