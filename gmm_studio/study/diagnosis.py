"""Reasons not to trust a fit, in plain words, each with its fix."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from gmm_studio.messages import Message, Work, finish, number, percent
from gmm_studio.mixture.collapse import collapsed
from gmm_studio.mixture.density import label
from gmm_studio.mixture.em import Ending
from gmm_studio.mixture.model import Mixture
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.run import Run
from gmm_studio.study.skew import skewed_columns
from gmm_studio.study.strays import stray_rows

SURE = 0.8
MANY_GUESSES = 0.2
TWIN_DISTANCE = 0.03  # Bhattacharyya; two equal spreads half a spread apart


def diagnose(run: Run) -> Work[tuple[Notice, ...]]:
    found = []
    for check in CHECKS:
        if notice := check(run):
            found.append(notice)
        yield None
    return tuple(found)


def _outlier(run: Run) -> Notice | None:
    prepared = run.prepared
    places = stray_rows(prepared.data, run.fit, run.labelled)
    if not len(places) or _is_long_tail(run, places):
        return None
    rows = prepared.rows[places]
    values = prepared.data.values
    offsets = np.abs(values[:, places[0]] - prepared.data.scales.centre) / prepared.data.scales.spread
    name = prepared.columns[int(np.nanargmax(offsets))]
    message = Message(
        "Stray rows ({count}) lie far from all the others and distort the fit, such as row {row}, "
        "where {name} is {value}.",
        count=len(rows),
        row=prepared.table.first_row + int(rows[0]),
        name=name,
        value=prepared.table.text(name)[int(rows[0])].strip(),
    )
    leave = Fix(Message("Leave them out"), choice={"left_out": prepared.choice.left_out.plus(rows)})
    return Notice("outlier", message, (Fix(Message("Show the rows"), show=rows), leave))


def _is_long_tail(run: Run, places: np.ndarray) -> bool:
    """The top values of a skewed column are far out on its own scale, but ordinary on the log scale."""
    values = run.prepared.data.values
    sample = values[:, :: max(1, values.shape[1] // 20_000)]
    for column, odd, low in zip(sample, values[:, places], run.prepared.limits[:, 0]):
        if low > 0 and (odd > np.nanquantile(column, 0.98)).all():
            logs = np.log(column[~np.isnan(column)])
            bottom, middle, top = np.quantile(logs, [0.16, 0.5, 0.84])
            if top - bottom > 1 and 0.7 < (top - middle) / (middle - bottom or 1e-300) < 1.4:
                return bool(np.log(odd.max()) < middle + 2.6 * (top - bottom))
    return False


def _skewed(run: Run) -> Notice | None:
    prepared = run.prepared
    plain = [place for place, logged in enumerate(prepared.logged) if not logged]
    columns = skewed_columns(prepared.data, run.fit, run.free_parameters, plain) if run.fit.k > 1 else []
    if not columns or not run.converged:
        return None
    message = Message(
        "One skewed population explains the data as well as these {k} groups do, so the groups may not be real. "
        "The long tail is in {names}.",
        k=run.fit.k,
        names=", ".join(prepared.columns[place] for place in columns),
    )
    positive = {prepared.columns[place] for place in columns if prepared.limits[place, 0] > 0}
    fix = Fix(Message("Fit the logarithm"), choice={"logs": prepared.choice.logs | positive})
    return Notice("skewed", message, (fix if positive else Fix(Message("Fit one group"), settings={"k": 1}),))


def _collapsed(run: Run) -> Notice | None:
    flagged = np.flatnonzero(collapsed(run.fit[None], run.family, run.prepared.data)[0]).tolist()
    found = [k for k in flagged if k not in run.settings.holds.spreads or run.sizes[k] == 0]
    if not found:
        return None
    if run.sizes[found[0]] == 0:
        message = Message("Component {name} is empty: no row belongs to it.", name=run.names[found[0]])
    else:
        message = Message(
            "Component {name} has collapsed onto tied values or too few rows ({count:,.0f}), so it is not a real "
            "group and the likelihood is too high.",
            name=run.names[found[0]],
            count=run.sizes[found[0]],
        )
    return Notice("collapsed", message, _simpler(run))


def _few_rows(run: Run) -> Notice | None:
    """With barely more rows than columns, a full covariance fits any split of the rows well."""
    d = run.fit.d
    smallest = int(run.sizes.argmin())
    if d < 4 or run.fit.k == 1 or run.family.code[2] != "V" or not d + 1 < run.sizes[smallest] < 3 * (d + 1):
        return None
    upright = replace(run.fit, covariances=run.fit.covariances * np.eye(d))
    own, plain = (finish(label(one, run.prepared.data.values)).winners == smallest for one in (run.fit, upright))
    if np.array_equal(own, plain):
        return None  # the group owes none of its rows to its tilt
    message = Message(
        "Component {name} has only {count:,.0f} rows for a shape in {columns} columns, so the grouping may be chance.",
        name=run.names[smallest],
        count=run.sizes[smallest],
        columns=d,
    )
    return Notice("few_rows", message, (Fix(Message("Use a simpler shape"), settings={"covariance": "VVI"}),))


def _simpler(run: Run) -> tuple[Fix, ...]:
    fewer = Fix(Message("Use fewer components"), settings={"k": run.fit.k - 1})
    shared = Fix(Message("Use a simpler shape"), settings={"covariance": "EEE"})
    return (fewer, shared) if "V" in run.family.code else (fewer,)


def _bhattacharyya(pair: Mixture) -> float:
    middle = pair.covariances.mean(0)
    gap = pair.means[0] - pair.means[1]
    volumes = np.linalg.slogdet(middle)[1] - np.linalg.slogdet(pair.covariances)[1].mean()
    return gap @ np.linalg.solve(middle, gap) / 8 + volumes / 2


def _twins(run: Run) -> Notice | None:
    for i, j in combinations(range(run.fit.k), 2):
        if _bhattacharyya(run.fit[[i, j]]) < TWIN_DISTANCE:
            message = Message("Components {one} and {other} are nearly the same.", one=run.names[i], other=run.names[j])
            return Notice("duplicate", message, _simpler(run))
    return None


def _not_converged(run: Run) -> Notice | None:
    last = run.steps.last
    if run.ending not in (Ending.CAP, Ending.STOPPED) or (last.iteration and last.change < 1e-9):
        return None
    stopping = run.settings.stopping
    further = replace(stopping, cap=max(stopping.cap, last.iteration + 10_000))
    message = Message("The fit was still changing when it stopped at iteration {count}.", count=last.iteration)
    return Notice("not_converged", message, (Fix(Message("Continue"), settings={"stopping": further}, resume=True),))


def _second_crossing(run: Run) -> Notice | None:
    cuts = run.cutoffs
    winners = [cut.below for cut in cuts[:1]] + [cut.above for cut in cuts]
    twice = [k for k in winners if winners.count(k) > 1]
    if not twice:
        return None
    wide = max(twice, key=lambda k: run.fit.spreads[k, 0])
    far = max(
        (cut for cut in cuts if wide in (cut.below, cut.above)), key=lambda cut: abs(cut.value - run.fit.means[wide, 0])
    )
    message = Message(
        "Component {name} is so wide that it wins on both sides of a narrower one. The second cut-off, at {value}, "
        "is usually an effect of the bell shapes and not a real threshold.",
        name=run.names[wide],
        value=number(run.prepared.original(far.value)),
    )
    return Notice("second_crossing", message, (Fix(Message("Use equal spreads"), settings={"covariance": "EEE"}),))


def _scales(run: Run) -> Notice | None:
    scales = run.prepared.data.scales
    variances = (scales.spread / scales.unit) ** 2
    if run.kmeans is None or run.fit.d == 1 or variances.max() < 0.98 * variances.sum():
        return None
    name = run.prepared.columns[int(variances.argmax())]
    message = Message("K-Means sees little but {name}, whose numbers vary far more than the other columns'.", name=name)
    return Notice("scales", message, (Fix(Message("Standardise"), choice={"standardize": True}),))


def _overlap(run: Run) -> Notice | None:
    data = run.prepared.data
    unsure = run.labelled.certainty < SURE
    share = data.weights[unsure].sum() / data.total
    if share < MANY_GUESSES:
        return None
    message = Message(
        "The groups overlap: {share} of the rows are less than {sure} sure of their label.",
        share=percent(share),
        sure=percent(SURE),
    )
    return Notice("overlap", message, (Fix(Message("Show the rows"), show=run.prepared.rows[unsure]),))


CHECKS: list[Callable[[Run], Notice | None]] = [
    _outlier,
    _not_converged,
    _collapsed,
    _few_rows,
    _skewed,
    _twins,
    _second_crossing,
    _scales,
    _overlap,
]
