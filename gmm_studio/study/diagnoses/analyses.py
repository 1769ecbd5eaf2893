"""What can mislead in K-Means, the intervals, a filter, and the labels that a saved model gives."""

from collections import Counter
from collections.abc import Iterator

from gmm_studio.messages import Message
from gmm_studio.mixture import Intervals, Mixture, NewRows
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.preparation.covariates import MOST_LEVELS
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.choice import Filters

DOMINANT = 0.98  # of the total variance
LEAST_FOR_95 = 39  # with fewer, not even the extremes make a 95% interval
STEADY_RESAMPLES = 100  # with fewer, each limit rests on the two or three most extreme
MOST_NAMED = 6


def kmeans_scales(prepared: Prepared) -> Notice | None:
    stats = prepared.for_kmeans.stats
    variances = (stats.spread / stats.unit) ** 2
    if len(variances) == 1 or variances.max() < DOMINANT * variances.sum():
        return None
    if not prepared.columns:
        return None
    name = prepared.columns[int(variances.argmax())]
    message = Message("K-Means sees little but {name}, whose numbers vary far more than the other columns'.", name=name)
    return Notice("scales", message, (Fix(Message("Standardise"), choice={"standardize": True}),))


def few_resamples(intervals: Intervals | None) -> Notice | None:
    if not intervals:
        return None
    usable = intervals.resamples - intervals.failed
    if usable < LEAST_FOR_95:
        message = Message(
            "{count} usable resamples are too few for 95% intervals, so these are too narrow. Use 500 or more.",
            count=usable,
        )
    elif intervals.resamples < STEADY_RESAMPLES:
        message = Message(
            "{count} resamples give only rough 95% intervals. Use 500 or more.", count=intervals.resamples
        )
    else:
        return None
    return Notice("few_resamples", message)


def subset(prepared: Prepared) -> Notice | None:
    """A level in which one group is rare has too few of its rows to place its component, and splits the other."""
    choice = prepared.choice
    kept = Counter(name for name, _ in choice.all_filters.keep)
    names = [
        name for name, count in sorted(kept.items()) if count == 1 and name not in (*choice.columns, choice.anchor)
    ]
    if choice.by or not names or not 1 < prepared.table.count_different(names[0], 100_000) <= MOST_LEVELS:
        return None
    message = Message(
        "Only the rows in which {filter} were fitted. If the same groups occur elsewhere, split by {name} instead: all "
        "the rows then define the groups, and a rare group's share is far more reliable.",
        filter=choice.all_filters.description(names[0]),
        name=names[0],
    )
    changes = choice.filter_fields(names[0], Filters()) | {"by": names[0], "separately": False}
    return Notice("subset", message, (Fix(Message("Split by {name}", name=names[0]), choice=changes),))


def applied_notices(prepared: Prepared, mixture: Mixture, found: NewRows) -> Iterator[Notice]:
    if found.unlike_columns:
        message = Message(
            "These rows do not resemble the model's: within the groups, {names} is higher, lower or spread otherwise. "
            "The labels and the shares may be wrong.",
            names=", ".join(prepared.columns[column] for column in found.unlike_columns[:MOST_NAMED]),
        )
        yield Notice("unlike", message)
    elif found.is_unlike:
        message = Message(
            "These rows do not resemble the model's: they lie nearer to the groups' centres, or farther from them. "
            "The labels and the shares may be wrong."
        )
        yield Notice("unlike", message)
    levels = prepared.conditions.levels
    if unseen := [name for place, name in enumerate(levels) if (mixture.priors[place] == mixture.class_weights).all()]:
        message = Message(
            "The model has no shares for {levels} in {name}, so those rows were labelled with its overall shares.",
            levels=", ".join(unseen[:MOST_NAMED]),
            name=prepared.choice.by,
        )
        yield Notice("unseen_level", message)
