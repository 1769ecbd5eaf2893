"""The names that users see for the engine's families, starts, scales and tasks."""

from gmm_studio.messages import Message, Progress, UserError, mark, tr
from gmm_studio.mixture import FAMILIES, FULL, PROPORTIONAL, TIED, Family, Model, Status, Task
from gmm_studio.work import T, Work, mapped

FAMILY_TITLES = {
    "VVV": mark("Any shape (full)"),
    "EEE": mark("One shared shape (tied)"),
    "VVI": mark("Upright (diagonal)"),
    "VII": mark("Round (spherical)"),
    "EII": mark("Round, same size"),
    "EEI": mark("Upright, all alike"),
    "VEI": mark("Upright, same shape"),
    "EVI": mark("Upright, same size"),
    "VEE": mark("Same shape and tilt"),
    "EVE": mark("Same size and tilt"),
    "VVE": mark("Same tilt"),
    "EEV": mark("Same size and shape"),
    "VEV": mark("Same shape"),
    "EVV": mark("Same size"),
}
START_TITLES = {
    "best": mark("Best of many"),
    "kmeans++": mark("k-means++"),
    "kmeans": mark("K-Means"),
    "random": mark("Random"),
    "given": mark("Set by hand"),
}
SCALE_TITLES = {"none": mark("As recorded"), "log": mark("Log"), "power": mark("Power"), "asinh": mark("asinh")}
TASKS = {
    Task.STARTS: mark("Trying {number} starts"),
    Task.MOVES: mark("Splitting and merging the best fits"),
    Task.SCALES: mark("Fitting the scales"),
    Task.SWEEP: mark("Fitting {number} groups"),
    Task.STABILITY: mark("Measuring how stable each grouping is"),
    Task.VARIANTS: mark("Trying tails, scales and a background"),
    Task.LEADERS: mark("Checking the leading models"),
    Task.RESAMPLE: mark("Resample {number} of {total}"),
    Task.SIMULATE: mark("Simulated table {number} of {total}"),
}


def family_title(family: Family, d: int) -> str:
    if family is PROPORTIONAL:
        return tr("SD ∝ mean")
    if d == 1:
        return tr("Own SD") if family.own_volume else tr("Equal SD")
    return tr(FAMILY_TITLES.get(family.code, family.code))


def family_named(name: str) -> Family:
    """By scikit-learn's name or mclust's code, of which V and E are those for one column."""
    known = {"V": FULL, "E": TIED, "CV": PROPORTIONAL, **FAMILIES}
    known |= {family.alias.upper(): family for family in known.values() if family.alias}
    if name.upper() not in known:
        raise UserError(
            "There is no covariance shape called {name}. Use full, tied, diag, spherical, "
            "proportional, auto or one of {codes}.",
            name=name,
            codes=", ".join(FAMILIES),
        )
    return known[name.upper()]


def narrated(work: Work[T]) -> Work[T]:
    """The engine's work, with each Status put into words."""

    def worded(item: object) -> object:
        if not isinstance(item, Status):
            return item
        return Progress(Message(TASKS[item.task], number=item.number, total=item.total), item.fraction)

    return mapped(work, worded)


def parts_title(model: Model) -> str:
    """What is added to normal components of the recorded values; empty if nothing is."""
    parts = {
        tr("heavy tails"): model.heavy_tails,
        tr("fitted scales"): model.scales,
        tr("logarithms"): model.logs,
        tr("background"): model.background,
    }
    return " + ".join(title for title, present in parts.items() if present)
