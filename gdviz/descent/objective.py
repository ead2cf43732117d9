"""What descent needs to know of a cost."""

from typing import Protocol

from gdviz.arrays import Floats


class Objective(Protocol):
    """A cost in the coordinates where descent runs. θ is the last axis; leading axes broadcast."""

    size: int  # parameters
    rows: int  # 0 where there is no data
    cost_unit: float  # J in the user's units is cost(θ) times this
    default_start: Floats

    def __hash__(self) -> int:
        """By identity: what is derived from an objective is cached under it."""

    def cost(self, theta: Floats) -> Floats: ...

    def gradient(self, theta: Floats) -> Floats: ...

    def hessian(self, theta: Floats) -> Floats:
        """The (size, size) second derivatives at one θ."""

    def to_user(self, theta: Floats) -> Floats: ...

    def from_user(self, theta: Floats) -> Floats: ...
