"""The verdict on a finished run. The status follows from tests that cannot err; the cause is a diagnosis."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.descent.batches import batches_of
from gdviz.descent.forecast import Forecast
from gdviz.descent.judging_landscapes import judge_landscape
from gdviz.descent.least_squares import LeastSquares
from gdviz.descent.rates import SLOW_STEPS, alpha_limits, automatic_alpha
from gdviz.descent.remedies import (
    LONG_VALLEY,
    calm,
    first_cure,
    good_alpha,
    rounding_floor,
    scaling_helps,
    smaller_alpha,
    standardize,
    steps_needed,
)
from gdviz.descent.rules import RULES, decayed
from gdviz.descent.stepping import epoch_matrix, has_step_matrix
from gdviz.descent.stopping import ARRIVED, CONVERGED, Ending, default_steps
from gdviz.descent.trajectory import Trajectory
from gdviz.descent.verdict import Cause, Cure, Remedy, Status, Verdict

_MARGIN = 1 + 1e-9


def judge(trajectory: Trajectory, ending: Ending, arrival: int | None) -> Verdict:
    """`arrival` is the first step at the minimum, if there was one."""
    if isinstance(trajectory.objective, LeastSquares):
        return _Fit(trajectory, trajectory.objective).judge(ending, arrival)
    return judge_landscape(trajectory, ending, arrival)


class _Fit:
    def __init__(self, trajectory: Trajectory, objective: LeastSquares) -> None:
        self.path, self.objective, self.settings = trajectory, objective, trajectory.settings
        self.steps, self.alpha = trajectory.steps, trajectory.alpha
        self.batches = batches_of(objective, self.settings)
        self.affine = RULES[self.settings.rule].affine
        self.exact = has_step_matrix(objective, self.settings)
        self.gap = float(objective.gap(objective.excess(trajectory.theta[-1])))
        self.overshoot, self.limit = (
            alpha_limits(objective, self.settings)
            if self.affine and not self.batches
            else (math.inf, math.inf)
        )
        self.last_alpha = float(decayed(self.alpha, self.settings, max(self.steps - 1, 0)))

    def judge(self, ending: Ending, arrival: int | None) -> Verdict:
        if self.gap + self.objective.gap_error(self.path.theta[-1]) <= CONVERGED:
            return self._converged(self.steps if arrival is None else arrival)
        risen = self.path.cost[-1] > self.path.cost[0]
        if ending in (Ending.BLEW_UP, Ending.NO_COST) or (risen and self._radius() > _MARGIN):
            if self.alpha > self.limit:
                return self._verdict("diverged", Cause.OVER_LIMIT, smaller_alpha(self.path), **self._excess())
            return self._verdict("diverged", Cause.BLEW_UP, smaller_alpha(self.path))
        if ending is Ending.TOLERANCE:
            return self._stopped_early()
        if self.last_alpha > self.limit * _MARGIN:
            return self._verdict("unfinished", Cause.UNSTABLE, smaller_alpha(self.path), **self._excess())
        if self.gap <= max(CONVERGED, 4 * rounding_floor(self.objective)):
            return self._rounding()
        return self._diagnose_exact() if self.exact else self._diagnose_from_path()

    def _verdict(self, status: Status, cause: Cause, remedy: Remedy | None, **facts: Any) -> Verdict:
        shared = {
            "steps": self.steps,
            "alpha": self.alpha,
            "elongation": math.sqrt(self.objective.condition),
            "features": len(self.objective.data.terms),
        }
        return Verdict(status, cause, shared | facts, remedy)

    def _unfinished(self, cause: Cause, *candidates: Remedy, **facts: Any) -> Verdict:
        return self._verdict(
            "unfinished", cause, first_cure(self.objective, self.settings, candidates), **facts
        )

    def _excess(self) -> dict[str, float]:
        return {"limit": self.limit, "factor": self.alpha / self.limit}

    def _radius(self) -> float:
        """The spectral radius of the last step's matrix, in file order an epoch's; 0 without one."""
        if not self.affine or (self.batches and self.settings.shuffle):
            return 0.0
        if not self.batches:
            if self.last_alpha <= self.limit or self.last_alpha > 2 * self.limit:
                return self.last_alpha / self.limit  # on the right side of 1, which is all that is asked
            growth = Forecast.of(self.objective, self.settings, np.array([self.last_alpha])).growth()
            return math.sqrt(1 + growth[0])
        steady = replace(self.settings, decay=0.0)
        matrix = epoch_matrix(self.objective, steady, self.last_alpha, self.batches.per_epoch)
        return float(np.abs(np.linalg.eigvals(matrix)).max()) if np.isfinite(matrix).all() else math.inf

    def _converged(self, steps: int) -> Verdict:
        if not self.objective.data.unique:
            return self._verdict("converged", Cause.NOT_UNIQUE, None, steps=steps)
        if not steps:
            return self._verdict("converged", Cause.AT_START, None)
        overshot = self.exact and self.alpha > self.overshoot * _MARGIN
        remedy = None
        if (overshot or steps > SLOW_STEPS) and self.exact and scaling_helps(self.objective):
            remedy = standardize(self.objective, self.settings)
            after = replace(self.settings, **remedy.changes)
            if (
                steps_needed(self.objective.data.objective("standard", after.scale_target), after, steps)
                >= steps
            ):
                remedy = None
        if overshot:
            return self._verdict("converged", Cause.WITH_OVERSHOOT, remedy, steps=steps, above=self.overshoot)
        return self._verdict("converged", Cause.BEST_FIT, remedy, steps=steps)

    def _stopped_early(self) -> Verdict:
        objective, settings = self.objective, self.settings
        candidates = [standardize(objective, settings, target=target) for target in (False, True)]
        drop = Remedy(Cure.DROP_TOLERANCE, {"tolerance": None})
        return self._unfinished(
            Cause.STOPPED_EARLY, *(candidates if self.exact else []), drop, tolerance=settings.tolerance
        )

    def _rounding(self) -> Verdict:
        candidates = [standardize(self.objective, self.settings, target=target) for target in (False, True)]
        return self._unfinished(Cause.ROUNDING, *(candidates if self.exact else []))

    def _long_valley(self) -> bool:
        return self.objective.condition > LONG_VALLEY and scaling_helps(self.objective)

    def _diagnose_exact(self) -> Verdict:
        objective, settings = self.objective, self.settings
        good = good_alpha(objective, settings)
        forecast = Forecast.of(objective, settings, np.array([self.alpha, good.changes["alpha"]]))
        needed, at_best = forecast.steps_needed().tolist()
        if needed <= self.steps and forecast.gap_after(self.steps)[0] < self.gap / 2:
            return self._rounding()
        more = Remedy(Cure.MORE_STEPS, {"steps": None})
        scale = standardize(objective, settings)
        if self.alpha > self.overshoot and needed > 2 * at_best:
            return self._unfinished(Cause.OVERSHOOTING, good, scale, needed=needed, limit=self.limit)
        if needed <= SLOW_STEPS:
            return self._unfinished(Cause.TOO_FEW_STEPS, more, needed=needed)
        if at_best > SLOW_STEPS and objective.condition > LONG_VALLEY:
            candidates = [scale] if self._long_valley() else [more]
            return self._unfinished(Cause.LONG_VALLEY, *candidates, needed=needed)
        if needed > 2 * at_best:
            return self._unfinished(Cause.SMALL_ALPHA, good, scale, needed=needed)
        return self._unfinished(Cause.TOO_FEW_STEPS, more, needed=needed)

    def _diagnose_from_path(self) -> Verdict:
        """Without a forecast, the run's later half shows whether it is closing in, hovering or growing."""
        objective, settings = self.objective, self.settings
        picks = np.random.default_rng(0).integers(self.steps // 2, self.steps + 1, 256)  # no stride to alias
        tail = self.path.theta[np.sort(picks)]
        excess = objective.excess(tail)
        early, late = (float(objective.gap(half.mean())) for half in np.split(excess, 2))
        jitter = float(
            objective.gap(objective.excess(tail[128:]).mean() - objective.excess(tail[128:].mean(0)))
        )
        start = float(objective.gap(objective.excess(self.path.theta[0])))
        if self.gap > start and late > max(2 * early, 2 * start):
            return self._verdict("unfinished", Cause.GROWING, smaller_alpha(self.path))

        settled = self.steps >= 20 and late > 0.7 * early and jitter > 0.3 * late
        if settled or (self.batches and self.affine and self._drift() < late / 3):
            cause = Cause.HOVERING if self.batches else Cause.BOUNCING
            if late > start and self.alpha > 2 * automatic_alpha(objective, settings):
                return self._verdict("unfinished", cause, smaller_alpha(self.path))
            level = (objective.least_cost + float(excess.mean())) * objective.cost_unit
            return self._verdict("unfinished", cause, calm(self.path, objective, level))

        facts = {}
        if late < early and not self.batches and not settings.decay:
            facts["needed"] = self.steps * (1 + math.log(self.gap / ARRIVED) / math.log(early / late) / 4)
        if self._long_valley():
            scale = standardize(objective, settings)
            return self._unfinished(
                Cause.LONG_VALLEY, Remedy(scale.kind, {**scale.changes, "decay": 0.0}), **facts
            )
        if self.last_alpha < self.alpha / 3:
            drop = Remedy(Cure.DROP_DECAY, {"decay": 0.0})
            return self._unfinished(Cause.DECAYED, drop, last_alpha=self.last_alpha)
        if self.alpha < automatic_alpha(objective, settings) / 3:
            return self._unfinished(Cause.SMALL_ALPHA, Remedy(Cure.AUTOMATIC_ALPHA, {"alpha": None}), **facts)
        if self.steps < default_steps(objective, settings) / 2:
            return self._unfinished(Cause.TOO_FEW_STEPS, Remedy(Cure.MORE_STEPS, {"steps": None}), **facts)
        return self._unfinished(
            Cause.LONG_VALLEY if objective.condition > LONG_VALLEY else Cause.TOO_SLOW, **facts
        )

    def _drift(self) -> float:
        """The gap that would be left if no batch were noisy."""
        rate = np.mean(decayed(self.alpha, self.settings, np.linspace(0, self.steps, 256).astype(np.intp)))
        forecast = Forecast.of(self.objective, self.settings, np.array([rate]), rough=True)
        return float(forecast.gap_after(self.steps)[0])
