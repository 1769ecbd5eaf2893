"""A comparison of many models of one set of data."""

from dataclasses import dataclass, replace

from gmm_studio.messages import UserError
from gmm_studio.mixture import ALWAYS_UP_TO, Confidence, Grouping, Model, ModelOptimum
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import Settings, SweepPlan


@dataclass(frozen=True, eq=False)
class Sweep:
    """What was asked for, and the models that were tried, the preferred first."""

    prepared: Prepared
    settings: Settings
    plan: SweepPlan
    optima: tuple[ModelOptimum, ...] = ()
    groupings: tuple[Grouping, ...] = ()  # of Find, the first answer first
    complete: bool = True

    @property
    def tried(self) -> tuple[int, int]:
        """The least and the most components. The data may have too few different rows for all that were asked for."""
        ks = [optimum.k for optimum in self.optima]
        return min(ks), max(ks)

    def ranked(self, criterion: str = "bic") -> list[ModelOptimum]:
        """Those that did not collapse, lowest score first."""
        usable = [optimum for optimum in self.optima if not optimum.degenerate]
        return sorted(usable, key=lambda optimum: optimum.score(criterion))

    @property
    def by_count(self) -> list[Grouping]:
        return sorted(self.groupings, key=lambda grouping: grouping.count)

    @property
    def every_count(self) -> dict[int, Grouping | None]:
        """From the least number of groups to the most, with None where Find has no sound grouping."""
        known = {grouping.count: grouping for grouping in self.groupings}
        tried = min(self.plan.most, ALWAYS_UP_TO) if self.confidence else 0
        return {count: known.get(count) for count in range(min(known, default=1), max([tried, *known]) + 1)}

    @property
    def confidence(self) -> Confidence | None:
        return Confidence.of(self.groupings, self.prepared.data) if self.groupings else None

    def without_given_logs(self, model: Model) -> Model:
        """For naming what Find added: every model has the logarithms that the user chose."""
        return replace(model, logs=tuple(log for log in model.logs if not self.prepared.transforms[log]))

    def grouping_into(self, count: int) -> Grouping:
        for grouping in self.groupings:
            if grouping.count == count:
                return grouping
        raise UserError(
            "Find has no sound grouping into {count}. It has these numbers of groups: {counts}.",
            count=count,
            counts=", ".join(str(grouping.count) for grouping in self.by_count),
        )
