"""A run's groups as the command line joins, orders and names them."""

from collections.abc import Sequence
from typing import NamedTuple

from gmm_studio.messages import UserError
from gmm_studio.mixture import Partition
from gmm_studio.study.runs.groups import Group, Groups, named_by_anchors, names_of, partition_of
from gmm_studio.study.runs.run import Run


class Arrangement(NamedTuple):
    """What `--join`, `--order` and `--names` say. Components count from 0, and places in the order from 1."""

    joins: Sequence[Sequence[int]] = ()
    order: Sequence[int] | None = None
    names: Sequence[str] | None = None


def rearranged_groups(run: Run, arrangement: Arrangement) -> Groups:
    joins, order, names = arrangement
    partition = Partition.one_each(run.mixture.k) if joins else partition_of(run.groups)
    for components in joins:
        if max(components) >= run.mixture.k:
            raise UserError(
                "--join names component {number}, and there are only {k}.", number=max(components) + 1, k=run.mixture.k
            )
        partition = partition.joined(components)
    count = len(partition)
    if order:
        if sorted(order) != list(range(1, count + 1)):
            raise UserError("--order must give each of the numbers from 1 to {count} once.", count=count)
        partition = Partition(partition[number - 1] for number in order)
    if names and len(names) != count:
        raise UserError("--names gives {count} names for {k} groups.", count=len(names), k=count)
    shades = {group.components: group.shade for group in run.groups} if not joins else {}
    groups = tuple(Group(own, name, shade=shades.get(own)) for own, name in zip(partition, names or [""] * count))
    return named_by_anchors(groups, run.prepared, run.mixture)


def arrangement_between(first: Run, now: Run) -> Arrangement:
    """The one that would turn a run's first groups into its present ones, if any does."""
    is_rejoined = first.partition != now.partition
    joins = [components for components in now.partition if len(components) > 1] if is_rejoined else []
    before = now.partition if is_rejoined else partition_of(first.groups)
    order = [before.index(group.components) + 1 for group in now.groups]
    return Arrangement(joins, None if order == sorted(order) else order, now.names if now.has_names else None)


def gives(arrangement: Arrangement, first: Run, now: Run) -> bool:
    try:
        groups = rearranged_groups(first, arrangement)
    except UserError:
        return False
    return (partition_of(groups), names_of(groups)) == (partition_of(now.groups), now.names)
