"""Results as small tables of text, for the window, the terminal, the workbook and the report alike."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import number, percent, tr
from gmm_studio.mixture.cutoffs import Cutoff, costs, grey_zone
from gmm_studio.mixture.families import title_of
from gmm_studio.mixture.model import Array
from gmm_studio.study.run import Run
from gmm_studio.study.settings import START_TITLES
from gmm_studio.study.study import against, known_groups

LISTED_ROWS = 15
NO_BREAK = "\u00a0"


@dataclass(frozen=True)
class Listing:
    headings: list[str]
    rows: list[list[str]]


def _with_interval(text: str, limits: list[str]) -> str:
    span = tr("{low} to {high}", low=limits[0], high=limits[1])
    return f"{text} ({span.replace(' ', NO_BREAK)})"


def mean_text(run: Run, value: float, k: int, column: int) -> str:
    """For a logged column this is the geometric mean."""
    shown = run.prepared.original(value, column)
    spread = run.fit.spreads[k, column]
    return number(shown, spread * shown if run.prepared.logged[column] else spread)


def parameters(run: Run) -> Listing:
    """One column for each component."""
    fit = run.fit
    intervals = run.intervals
    prepared = run.prepared
    ks = range(run.fit.k)
    weights = [percent(fit.weights[k]) for k in ks]
    if intervals:
        weights = [_with_interval(weights[k], [percent(v) for v in intervals.weights[k]]) for k in ks]
    rows = [[tr("Weight"), *weights], [tr("Rows"), *(f"{size:,.0f}" for size in run.sizes)]]
    for column, name in enumerate(prepared.columns):
        means = [mean_text(run, fit.means[k, column], k, column) for k in ks]
        spreads = [number(fit.spreads[k, column], fit.spreads[k, column]) for k in ks]
        if intervals:
            means = [
                _with_interval(means[k], [mean_text(run, v, k, column) for v in intervals.means[k, column]]) for k in ks
            ]
            spreads = [
                _with_interval(spreads[k], [number(v, fit.spreads[k, column]) for v in intervals.spreads[k, column]])
                for k in ks
            ]
        if prepared.logged[column]:
            rows += [
                [tr("Geometric mean of {name}", name=name), *means],
                [tr("Spread of log {name}", name=name), *spreads],
            ]
        else:
            rows += [[tr("Mean of {name}", name=name), *means], [tr("Spread of {name}", name=name), *spreads]]
    return Listing([tr("Group"), *run.names], rows)


def place_text(run: Run, value: float) -> str:
    prepared = run.prepared
    return number(prepared.original(value), None if prepared.logged[0] else prepared.data.scales.spread[0])


def cutoff_listing(run: Run, certainty: float, threshold: float | None = None) -> Listing:
    def rates(cut: Cutoff, value: float) -> list[str]:
        found = costs(run.fit, cut, value)
        return [f"{rate:.1%}" for rate in (found.sensitivity, found.specificity, found.error_rate)]

    rows = []
    for place, cut in enumerate(run.cutoffs):
        value = place_text(run, cut.value)
        if run.intervals:
            value = _with_interval(value, [place_text(run, limit) for limit in run.intervals.cutoffs[place]])
        low, high = (place_text(run, edge) for edge in grey_zone(run.fit, cut, certainty, *run.prepared.limits[0]))
        between = f"{run.names[cut.below]} | {run.names[cut.above]}"
        # In a far tail the upper group wins below the line, so "above is positive" has no meaning there.
        ordinary = run.fit.means[cut.below, 0] < run.fit.means[cut.above, 0]
        rows.append(
            [between, value, tr("{low} to {high}", low=low, high=high), *(rates(cut, cut.value) if ordinary else "–––")]
        )
    if threshold is not None and run.cutoffs:
        nearest = min(run.cutoffs, key=lambda cut: abs(cut.value - threshold))
        rows.append([tr("Your threshold"), place_text(run, threshold), "", *rates(nearest, threshold)])
    zone = tr("Under {certainty:.0%} sure", certainty=certainty)
    return Listing([tr("Between"), tr("Cut-off"), zone, tr("Sensitivity"), tr("Specificity"), tr("Error rate")], rows)


def interval_note(run: Run) -> str:
    if not run.intervals:
        return ""
    found = run.intervals
    kept = run.intervals.resamples - run.intervals.failed
    note = tr(
        "Brackets give 95% intervals from {count} bootstrap resamples, of which {failed} failed and were left out.",
        count=found.resamples,
        failed=found.failed,
    )
    if len(found.cutoffs_found) and found.cutoffs_found.min() < kept:
        note += " " + tr("A cut-off did not exist in {count} of them.", count=kept - int(found.cutoffs_found.min()))
    return note


def crossed(run: Run, name: str, labels: Array) -> Listing:
    table = against(run.prepared, name, labels, run.fit.k).table
    levels = known_groups(run.prepared.table, name)[0]
    return Listing(
        [name, *run.names],
        [[level, *(f"{count:,.0f}" for count in row)] for level, row in zip(levels, table) if row.any()],
    )


def lowest(values: Array) -> Array:
    count = min(LISTED_ROWS, len(values) - 1)
    places = np.argpartition(values, count)[: count + 1]
    return places[np.argsort(values[places], kind="stable")][:LISTED_ROWS]


def row_listing(run: Run, places: Array, row_names: str | None) -> Listing:
    table = run.prepared.table
    labels = run.labelled
    shown = [*filter(None, [row_names]), *run.prepared.columns[:4]]
    rows = [
        [
            str(table.first_row + row),
            *(table.text(name)[row] or "" for name in shown),
            run.names[labels.winners[place]],
            f"{labels.certainty[place]:.1%}",
        ]
        for place, row in zip(places, run.prepared.rows[places].tolist())
    ]
    return Listing([tr("Row"), *shown, tr("Group"), tr("Probability")], rows)


def facts(run: Run) -> Listing:
    """The data and the settings behind a run."""
    prepared = run.prepared
    settings = run.settings
    table = prepared.table
    choice = prepared.choice
    left_out = ", ".join(str(table.first_row + row) for row in choice.left_out.rows[:50].tolist())
    found = {
        tr("Table"): table.name,
        tr("Rows fitted"): tr("{used:,} of {rows:,}", used=prepared.data.rows, rows=table.data_rows),
        tr("Rows left out by hand"): left_out
        and f"{len(choice.left_out):,}: {left_out}{' …' * (len(choice.left_out) > 50)}",
        tr("Only rows with"): choice.only and " = ".join(choice.only),
        tr("Columns"): ", ".join(prepared.columns),
        tr("Logarithms"): ", ".join(sorted(choice.logs)),
        tr("Standardised"): choice.standardize and tr("yes"),
        tr("Counts"): choice.counts and f"{choice.counts} ({prepared.data.total:,.0f})",
        tr("Components"): str(run.fit.k),
        tr("Shape"): f"{tr(title_of(run.family, run.fit.d))}, {run.family.code}",
        tr("Start"): tr("{start}, seed {seed}", start=tr(START_TITLES[settings.start]), seed=settings.seed),
        tr("Outcome"): run.outcome,
        tr("Log-likelihood"): f"{run.steps.last.log_likelihood:.3f}",
        "BIC": tr("{bic:.2f}, with {count} free parameters", bic=run.criteria.bic, count=run.free_parameters),
    }
    return Listing([], [[name, value] for name, value in found.items() if value])


def method_comparison(run: Run, truth: str | None) -> Listing:
    """EM set against K-Means, with this run's figures."""
    assert run.kmeans
    moves = run.kmeans.steps
    last = run.steps.last
    rows = [
        [tr("Assumes"), tr("Each group is a bell with its own weight"), tr("Groups are round and alike in size")],
        [
            tr("Assignment"),
            tr("Soft: each row is shared by probability"),
            tr("Hard: each row goes to the nearest centre"),
        ],
        [
            tr("Update"),
            tr("Weights, means, covariances ({count} numbers)", count=run.free_parameters),
            tr("Centres only ({count} numbers)", count=moves[-1].centres.size),
        ],
        [
            tr("Optimises"),
            tr("Log-likelihood, up to {value:.2f}", value=last.log_likelihood),
            tr("Squared distance, down to {value}", value=number(moves[-1].inertia)),
        ],
        [tr("Cluster shape"), tr(title_of(run.family, run.fit.d)), tr("Round, with straight borders")],
        [tr("Stops"), run.outcome, tr("When no centre moves: at iteration {count}.", count=len(moves) - 1)],
    ]
    if truth and run.labels:
        scores = [against(run.prepared, truth, labels, run.fit.k) for labels in (run.labels.winners, run.kmeans.labels)]
        cells = [tr("{accuracy:.1%} right, ARI {ari:z.2f}", accuracy=one.accuracy, ari=one.ari) for one in scores]
        rows.append([tr("Against “{name}”", name=truth), *cells])
    return Listing(["", tr("EM"), tr("K-Means")], rows)
