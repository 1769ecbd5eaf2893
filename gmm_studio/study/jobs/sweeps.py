"""The job that compares many models, and the checks of what can be fitted."""

from collections.abc import Sequence
from dataclasses import replace

from gmm_studio.messages import Message, UserError
from gmm_studio.mixture import (
    PROPORTIONAL,
    Family,
    Findings,
    Odds,
    Part,
    compare_models,
    count_distinct,
    find_groups,
    with_shares_moving_if_better,
)
from gmm_studio.study.notice import Fix, FixableError
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.combinations import Feature, check_combination, features_of
from gmm_studio.study.recipe.settings import MOST_COMPONENTS, Settings, SweepPlan
from gmm_studio.study.runs.run import Sweep
from gmm_studio.study.wording import narrated
from gmm_studio.work import Work, mapped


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


def usable_families(families: list[Family], prepared: Prepared) -> list[Family]:
    if PROPORTIONAL in families and (any(prepared.transforms) or prepared.range_of()[0] < 0):
        raise UserError("SDs can grow with the means only for values of 0 or more, as they were recorded.")
    families = [family for family in families if family.suits_errors or prepared.data.roles.errors is None]
    usable = [family for family in families if prepared.data.stats.ratio <= family.widest_ratio]
    if not usable:
        raise UserError(
            "The columns' scales are too far apart for this shape. Standardise them, or choose another shape."
        )
    return usable


def with_shares_settled(prepared: Prepared, settings: Settings, ks: Sequence[int]) -> Work[Prepared]:
    """With shares that move with the adjusters, if they may and that fits better. A given start says so itself."""
    data = prepared.data
    if not prepared.design.adjusters or prepared.choice.fixed_shares or settings.holds:
        return prepared.with_data(data.with_moving_shares(False))
    if settings.given:
        return prepared.with_data(data.with_moving_shares(bool(Odds.within(settings.given))))
    work = with_shares_moving_if_better(data, prepared.model(settings), ks, settings.seed)
    return prepared.with_data((yield from narrated(work)))


def sweep_models(prepared: Prepared, settings: Settings, plan: SweepPlan) -> Work[Sweep]:
    """Yields the Sweep so far."""
    prepared = prepared.unfitted()
    settings = settings.searching()
    data = prepared.data
    lowest = min(max(plan.lowest, len(prepared.conditions.anchors)), plan.most)
    check_k(prepared, lowest)
    own = settings.family(data.d)
    is_proportional = own is PROPORTIONAL  # it is asked for by name, and means nothing on another scale
    wanted = Family.all_for(data.d) if plan.every_family and not is_proportional else [own]
    check_combination(features_of(prepared.choice, replace(settings, covariance=wanted[0].code), data))
    families = usable_families(wanted, prepared)
    explore = plan.explore - {Part.SCALES} if is_proportional else plan.explore
    highest = min(plan.most, MOST_COMPONENTS, count_distinct(data, plan.most))
    if prepared.design.answers and Feature.ONLY_ANSWERS in prepared.features:
        highest = next(
            k for k in range(lowest, highest + 1) if k == highest or not prepared.design.answers.can_identify(k + 1)
        )
    ks = range(lowest, highest + 1)
    prepared = yield from with_shares_settled(
        prepared, settings if own in families else replace(settings, covariance=families[0].code), ks[:3]
    )
    data = prepared.data
    required = prepared.model(settings)

    def so_far(item: object) -> object:
        if isinstance(item, Findings):
            return Sweep(prepared, settings, plan, item.optima, item.groupings, complete=False)
        return Sweep(prepared, settings, plan, item, complete=False) if isinstance(item, tuple) else item

    if not plan.is_find:
        work = compare_models(data, required, ks, families, settings.direct_search)
        return Sweep(prepared, settings, plan, (yield from mapped(narrated(work), so_far)))
    found = yield from mapped(narrated(find_groups(data, required, ks, families, explore, settings.seed)), so_far)
    return Sweep(prepared, settings, plan, found.optima, found.groupings)
