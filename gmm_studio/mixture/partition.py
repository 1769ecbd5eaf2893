"""Which components make up each group."""

from collections.abc import Collection, Iterable


class Partition(tuple[tuple[int, ...], ...]):
    """The components of each group."""

    @staticmethod
    def one_each(k: int) -> "Partition":
        return Partition((component,) for component in range(k))

    @staticmethod
    def in_component_order(groups: Iterable[Iterable[int]]) -> "Partition":
        """The one spelling of a partition that does not depend on the order of its groups."""
        return Partition(sorted(tuple(sorted(components)) for components in groups))

    def joined(self, components: Collection[int]) -> "Partition":
        """With every group that holds one of these components made one, in component order."""
        touched = [group for group in self if set(group) & set(components)]
        rest = [group for group in self if group not in touched]
        return Partition.in_component_order([*rest, sum(touched, ())])

    def is_of(self, k: int) -> bool:
        """Whether it puts each of K components in one group, and has no empty group."""
        return all(self) and sorted(sum(self, ())) == list(range(k))
