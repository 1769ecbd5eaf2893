"""What rows are labelled with: components, joined, named, coloured and ordered. None of it changes the fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from gmm_studio.arrays import Array
from gmm_studio.mixture import GroupedMixture, Grouping, Mixture, Partition, Separation, Transform
from gmm_studio.stats import best_matching, cross_table, matched_pairs
from gmm_studio.study.preparation.prepared import Prepared

MATCHED_ROWS = 5_000
SAME_GROUP = 0.5  # of the rows in either of two groups, that must be in both


@dataclass(frozen=True)
class Group:
    """One or more components. An empty name is the group's number, and an empty colour the palette's."""

    components: tuple[int, ...]
    name: str = ""
    colour: Annotated[str, Meta(pattern="^(#[0-9a-fA-F]{6})?$")] = ""
    shade: int | None = None  # its place in the palette, if that is not its own place


Groups = tuple[Group, ...]


def groups_of(partition: Partition, shades: Sequence[int] = ()) -> Groups:
    if list(shades) in ([], list(range(len(partition)))):
        return tuple(map(Group, partition))
    return tuple(Group(components, shade=shade) for components, shade in zip(partition, shades))


class Joins(NamedTuple):
    """Components that are joined into groups, near those of a fit that is about to be made."""

    grouped: GroupedMixture
    transforms: tuple[Transform, ...]  # that it is on
    shades: tuple[int, ...] = ()

    @staticmethod
    def of(grouping: Grouping) -> "Joins":
        return Joins(grouping.grouped, grouping.optimum.transforms, grouping.shades)

    def partition_for(self, mixture: Mixture, transforms: tuple[Transform, ...]) -> Partition:
        """The same groups, in their own order. EM's last iterations may have changed the order of the components."""
        near = self.grouped.mixture.on_scales(self.transforms, transforms)
        places = best_matching(-np.log1p(Separation(near).distances_to(mixture))).tolist()
        return Partition(
            tuple(sorted(places[component] for component in components)) for components in self.grouped.partition
        )

    def groups_for(self, mixture: Mixture, transforms: tuple[Transform, ...]) -> Groups:
        """In component order."""
        groups = groups_of(self.partition_for(mixture, transforms), self.shades)
        return tuple(sorted(groups, key=lambda group: group.components))


def partition_of(groups: Groups) -> Partition:
    return Partition(group.components for group in groups)


def names_of(groups: Groups) -> list[str]:
    return [group.name or str(place + 1) for place, group in enumerate(groups)]


def component_names(groups: Groups) -> dict[int, str]:
    """In the groups' order. Components that share a group get its name and a letter."""
    names = {}
    for group, name in zip(groups, names_of(groups)):
        for place, component in enumerate(group.components):
            letter = chr(ord("a") + place) if place < 26 else f"z{place - 24}"
            names[component] = name if len(group.components) == 1 else f"{name} {letter}"
    return names


def regrouped(groups: Groups, partition: Partition) -> Groups:
    """The groups after joining or parting. Each name, colour and place stays with the first component that had it."""
    found = []
    for components in partition:
        heirs = [group for group in groups if group.components[0] in components]
        name = next((group.name for group in heirs if group.name), "")
        colour = next((group.colour for group in heirs if group.colour), "")
        found.append(Group(components, name, colour))
    if partition_of(groups) == Partition.in_component_order(partition_of(groups)):
        return tuple(found)
    order = list(component_names(groups))
    return tuple(sorted(found, key=lambda group: min(map(order.index, group.components))))


@dataclass(frozen=True, eq=False)
class GroupedFit:
    """A mixture with its groups, and the data that it is of."""

    prepared: Prepared
    mixture: Mixture
    groups: Groups

    def winners(self, partition: Partition, table_rows: Array) -> Array:
        rows = self.prepared.data.take(self.prepared.places(table_rows))
        return GroupedMixture(self.mixture.with_parameters(priors=None), partition).without_background().winners(rows)

    def on(self, prepared: Prepared) -> "GroupedFit | None":
        """The same groups for rows of a newer table, if the mixture can be applied to them."""
        transforms = self.prepared.transforms
        if prepared.table is self.prepared.table:
            return self
        if prepared.columns != self.prepared.columns or not _are_alike(prepared, self.prepared):
            return None
        if any(
            transform.needs_positive and np.nanmin(values) <= 0
            for transform, values in zip(transforms, prepared.data.recorded)
        ):
            return None
        return replace(self, prepared=prepared.rescaled(transforms))


def _are_alike(first: Prepared, second: Prepared) -> bool:
    """Whether a mixture for the roles of one suits those of the other."""
    return first.design.questions == second.design.questions and len(first.data.design) == len(second.data.design)


def named_by_anchors(groups: Groups, prepared: Prepared, mixture: Mixture) -> Groups:
    """Controls name their group, unless the user has."""
    anchors = prepared.conditions.anchors
    if not anchors or mixture.priors is None:
        return groups
    names = dict(zip(mixture.priors[-len(anchors) :].argmax(1).tolist(), anchors))
    return tuple(
        replace(
            group,
            name=group.name or " + ".join(names[component] for component in group.components if component in names),
        )
        for group in groups
    )


def inherited(old: GroupedFit, new: GroupedFit, keep_joins: bool) -> Groups:
    """The new groups, with the names, colours and order of the old ones that hold much the same rows.

    With `keep_joins`, components are joined as before if every one of them has its match.
    """
    is_unedited = old.groups == groups_of(Partition.one_each(old.mixture.k))
    if is_unedited or old.prepared.table is not new.prepared.table:
        return new.groups
    rows = new.prepared.rows[:: max(1, len(new.prepared.rows) // MATCHED_ROWS)]
    rows = rows[old.prepared.places(rows) >= 0]
    if not len(rows):
        return new.groups
    groups = new.groups
    if keep_joins and len(old.groups) < old.mixture.k == new.mixture.k:
        components = _matches(old, Partition.one_each(old.mixture.k), new, Partition.one_each(new.mixture.k), rows)
        if len(components) == new.mixture.k:
            groups = groups_of(
                Partition.in_component_order(
                    [components[component] for component in group.components] for group in old.groups
                )
            )
    matches = _matches(old, partition_of(old.groups), new, partition_of(groups), rows)
    named = {
        place: replace(groups[place], name=old.groups[before].name, colour=old.groups[before].colour)
        for before, place in matches.items()
    }
    was_reordered = partition_of(old.groups) != Partition.in_component_order(partition_of(old.groups))
    order = [*named, *(place for place in range(len(groups)) if place not in named)]
    return tuple(named.get(place, groups[place]) for place in (order if was_reordered else sorted(order)))


def _matches(old: GroupedFit, before: Partition, new: GroupedFit, after: Partition, rows: Array) -> dict[int, int]:
    """For each old group that has one, in order, the new group with much the same rows."""
    table = cross_table(old.winners(before, rows), new.winners(after, rows), (len(before), len(after)), None)
    either = table.sum(1, keepdims=True) + table.sum(0) - table
    return {i: j for i, j in matched_pairs(table) if table[i, j] > SAME_GROUP * either[i, j]}
