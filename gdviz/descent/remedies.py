"""Changes of settings that help a least-squares run, checked by forecast wherever there is one."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.descent.batches import batches_of
from gdviz.descent.forecast import Forecast
from gdviz.descent.least_squares import EPSILON, LeastSquares
from gdviz.descent.rates import alpha_limits, alpha_of, automatic_alpha, round_down
from gdviz.descent.settings import Settings
from gdviz.descent.starts import start_of
from gdviz.descent.stepping import has_step_matrix
from gdviz.descent.stopping import CONVERGED, default_steps
from gdviz.descent.trajectory import Trajectory
from gdviz.descent.verdict import Cure, Remedy

LONG_VALLEY = 100  # a condition number


def steps_needed(objective: LeastSquares, settings: Settings, most: float = 1e30) -> float:
    alphas = np.array([alpha_of(objective, settings)])
    return float(Forecast.of(objective, settings, alphas).steps_needed(most)[0])


def rounding_floor(objective: LeastSquares) -> float:
    """About the gap that rounding θ itself leaves, at the best fit."""
    terms = np.abs(objective.factor) @ np.abs(objective.minimum)
    return EPSILON * math.hypot(*terms) / objective.spread


def scaling_helps(objective: LeastSquares, factor: float = 4) -> bool:
    return objective.condition > factor * objective.data.objective("standard").condition


def smaller_alpha(trajectory: Trajectory) -> Remedy:
    """For a run that grows or bounces."""
    objective, settings = trajectory.objective, trajectory.settings
    if isinstance(objective, LeastSquares) and has_step_matrix(objective, settings):
        return good_alpha(objective, settings)
    if automatic_alpha(objective, settings) < trajectory.alpha / 2:
        return Remedy(Cure.AUTOMATIC_ALPHA, {"alpha": None})
    return Remedy(Cure.SET_ALPHA, {"alpha": round_down(trajectory.alpha / 10)})


def good_alpha(objective: LeastSquares, settings: Settings) -> Remedy:
    return Remedy(Cure.SET_ALPHA, {"alpha": round_down(alpha_limits(objective, settings)[0])})


def standardize(objective: LeastSquares, settings: Settings, *, target: bool = False) -> Remedy:
    changes: dict[str, Any] = {"scaling": "standard", "alpha": None}
    if target:
        changes["scale_target"] = True
    if settings.start_is_scaled and settings.start is not None:  # keep the same starting line
        start = objective.to_user(start_of(objective, settings))
        changes |= {"start": tuple(start.tolist()), "start_is_scaled": False}
    return Remedy(Cure.SCALE_TARGET if target else Cure.STANDARDIZE, changes)


def first_cure(objective: LeastSquares, settings: Settings, candidates: Iterable[Remedy]) -> Remedy | None:
    """The first candidate that makes the run converge; failing those, the first sterner measure that does.

    A candidate without a forecast is taken on trust. The step count is lifted where it would be in the way.
    """
    for remedy in (*candidates, *_sterner(objective, settings)):
        changed = replace(settings, **remedy.changes)
        if changed == settings:
            continue
        after = objective.data.objective(changed.scaling, changed.scale_target)
        if not has_step_matrix(after, changed):
            return remedy
        needed = steps_needed(after, changed, default_steps(after, changed))
        if math.isinf(needed) or not _can_finish(after, changed, needed):
            continue
        if changed.steps is not None and changed.steps < needed:
            return Remedy(remedy.kind, {**remedy.changes, "steps": None})
        return remedy
    return None


def _can_finish(objective: LeastSquares, settings: Settings, needed: float) -> bool:
    """Whether neither rounding nor the tolerance stops the run short."""
    if rounding_floor(objective) * (3 + needed / 10) > CONVERGED:  # steps this small are rounded away
        return False
    gentlest = float(objective.modes[1].min(initial=math.inf))
    return (settings.tolerance or 0.0) <= 1.000001 * CONVERGED * objective.spread * gentlest


def _sterner(objective: LeastSquares, settings: Settings) -> list[Remedy]:
    """Batch descent on standardised columns, then with momentum, and last the closed form itself."""
    coarse = rounding_floor(objective.data.objective("standard", settings.scale_target)) > 1e-10
    plain = {"rule": "gd", "batch_size": None, "decay": 0.0, "tolerance": None}
    plain |= standardize(objective, settings, target=coarse).changes
    standard = objective.data.objective("standard", coarse or settings.scale_target)
    if not standard.curvatures[0]:
        return []
    heavy = {"rule": "momentum", "momentum": 0.9 if standard.condition < 1e5 else 0.99}
    heavy["alpha"] = round_down(1 / standard.curvatures[0])
    best = {"start": tuple(standard.minimum.tolist()), "start_is_scaled": True}
    options = [(Cure.PLAIN_DESCENT, {}), (Cure.USE_MOMENTUM, heavy), (Cure.CLOSED_FORM, best)]
    return [Remedy(kind, plain | changes) for kind, changes in options]


def calm(trajectory: Trajectory, objective: LeastSquares, level: float) -> Remedy | None:
    """For a run that hovers with J about `level`: the strongest decay that still leaves it time to arrive."""
    settings, steps = trajectory.settings, trajectory.steps
    if not settings.decay and settings.rule != "adagrad":  # AdaGrad's steps shrink already
        arrival = max(int(np.argmax(trajectory.cost <= level)), 10)
        for shrink in (100, 30):
            if steps * math.log1p(shrink) / shrink > 4 * arrival:  # the decayed steps, in full ones
                return Remedy(Cure.ADD_DECAY, {"decay": round_down(shrink / steps)})
    batches = batches_of(objective, settings)
    full = Remedy(Cure.FULL_BATCH, {"batch_size": None, "alpha": None, "decay": 0.0})
    exact = has_step_matrix(objective, replace(settings, **full.changes))
    return first_cure(objective, settings, [full] if batches and exact else [])
