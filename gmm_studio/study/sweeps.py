"""Comparing many models of one set of data."""

from dataclasses import dataclass, replace

from gmm_studio.messages import Message, UserError
from gmm_studio.mixture.analysis.readings import Reading, readings
from gmm_studio.mixture.families import PROPORTIONAL, Family, families_for
from gmm_studio.mixture.grouped import Partition, one_each
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.parts import Part, Variant
from gmm_studio.mixture.search.sampling import count_distinct
from gmm_studio.mixture.search.sweep import Candidate
from gmm_studio.mixture.search.variants import compare_models
from gmm_studio.study.notice import Fix, FixableError
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.settings import MOST_COMPONENTS, Settings, SweepPlan
from gmm_studio.study.wording import narrated
from gmm_studio.work import Work, mapped


@dataclass(frozen=True, eq=False)
class Sweep:
    """What was asked for, and the models that were tried, the preferred first."""

    prepared: Prepared
    settings: Settings
    plan: SweepPlan
    candidates: tuple[Candidate, ...] = ()
    readings: tuple[Reading, ...] = ()  # of Find
    complete: bool = True

    @property
    def tried(self) -> tuple[int, int]:
        """The least and the most bells. The data may have too few different rows for all that were asked for."""
        ks = [candidate.k for candidate in self.candidates]
        return min(ks), max(ks)

    def ranked(self, criterion: str = "bic") -> list[Candidate]:
        """Those that did not collapse, lowest score first."""
        usable = [one for one in self.candidates if not one.optimum.degenerate]
        return sorted(usable, key=lambda one: one.score(criterion))

    def partition_of(self, candidate: Candidate) -> Partition:
        """The groups that the first reading of this candidate has; otherwise its bells."""
        return next((one.partition for one in self.readings if one.candidate is candidate), one_each(candidate.k))


def check_k(prepared: Prepared, k: int) -> None:
    if not 1 <= k <= MOST_COMPONENTS:
        raise UserError("The number of groups must be from 1 to {most}.", most=MOST_COMPONENTS)
    if k < (named := len(prepared.conditions.anchors)):
        raise FixableError(
            "{name} names {count} groups, which is more than the {k} that are to be fitted.",
            *[Fix(Message("Fit {count} groups", count=named), settings={"k": named})] * (named <= MOST_COMPONENTS),
            name=prepared.choice.anchor,
            count=named,
            k=k,
        )
    count = count_distinct(prepared.data, k)
    if k > count:
        raise UserError("{k} groups cannot be found: the data have only {count} different rows.", k=k, count=count)


def check_tails(data: Observations, heavy_tails: bool) -> None:
    if heavy_tails and data.most_intervals > 1:
        raise UserError("Heavy tails cannot be fitted to rows with limits or classes in more than one column.")


def usable_families(families: list[Family], prepared: Prepared) -> list[Family]:
    if PROPORTIONAL in families and (any(prepared.transforms) or prepared.range_of()[0] < 0):
        raise UserError("Spreads can grow with the means only for values of 0 or more, as they were recorded.")
    usable = [family for family in families if prepared.data.stats.ratio <= family.widest_ratio]
    if not usable:
        raise UserError(
            "The columns' scales are too far apart for this shape. Standardise them, or choose another shape."
        )
    return usable


def sweep_models(prepared: Prepared, settings: Settings, plan: SweepPlan) -> Work[Sweep]:
    """Yields the Sweep so far."""
    prepared = prepared.unfitted()
    settings = settings.searching()
    data = prepared.data
    lowest = min(max(plan.lowest, len(prepared.conditions.anchors)), plan.highest)
    check_k(prepared, lowest)
    check_tails(data, settings.heavy_tails)
    own = settings.family(data.d)
    is_proportional = own is PROPORTIONAL  # it is asked for by name, and means nothing on another scale
    families = usable_families(families_for(data.d) if plan.every_family and not is_proportional else [own], prepared)
    explore = plan.explore - {Part.SCALES} if is_proportional else plan.explore
    highest = min(plan.highest, MOST_COMPONENTS, count_distinct(data, plan.highest))
    ks = range(lowest, highest + 1)
    sweep = Sweep(prepared, settings, plan, complete=False)

    def so_far(item: object) -> object:
        nonlocal sweep
        if not isinstance(item, tuple) or not item:
            return item or None
        leader = sweep.candidates[0] if sweep.candidates else None
        sweep = replace(sweep, candidates=item)
        if plan.is_find and item[0] is not leader:
            sweep = replace(sweep, readings=readings(item[:1], data))
        return sweep

    work = compare_models(data, Variant.of(settings.model(prepared)), ks, families, settings.seed, explore)
    candidates = yield from mapped(narrated(work), so_far)
    return Sweep(prepared, settings, plan, candidates, readings(candidates, data) if plan.is_find else ())
