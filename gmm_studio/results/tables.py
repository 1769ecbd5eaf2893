"""Results as small tables of text, for the window, the terminal, the workbook and the report alike."""

from functools import partial
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark, number, tr
from gmm_studio.mixture import FEW_ROWS, Cutoff, Estimates, Information, Intervals, Obstacle, Scale
from gmm_studio.results.blocks import Listing, as_places, estimate, estimates, span
from gmm_studio.stats import Agreement
from gmm_studio.study.preparation.covariates import coded
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import against
from gmm_studio.study.view import shape_title

LISTED_ROWS = 8
OBSTACLES = {
    Obstacle.UNFINISHED: mark("There are no standard errors, since the fit has not converged."),
    Obstacle.COLLAPSED: mark("There are no standard errors, since a group has collapsed."),
    Obstacle.FLAT: mark("There are no standard errors: quite different parameters fit these rows almost equally well."),
    Obstacle.LARGE: mark("With over {most} parameters, standard errors are worked out only on request."),
}
NO_RATES = ["–"] * 3


def cutoff_listing(run: Run, certainty: float, threshold: float | None = None) -> Listing:
    prepared = run.prepared

    def rates(cut: Cutoff, value: float, limits: Any = (None, None)) -> list[str]:
        if not (found := cut.costs(value)):
            return NO_RATES
        figures = found.sensitivity, found.specificity, found.error_rate
        return [*map(partial(estimate, "{:.1%}".format), figures, [*limits, None])]

    rows = []
    places = run.summary.cutoff_values
    show = as_places(prepared, 0, places.values, prepared.data.stats.spread[0])
    for place, (cut, value) in enumerate(zip(run.summary.cutoffs, estimates(show, places))):
        low, high = cut.grey_zone(certainty, *prepared.range_of())
        between = f"{run.names[cut.below]} | {run.names[cut.above]}"
        limits = (None, None) if run.summary.rate_limits is None else run.summary.rate_limits[place]
        rows.append([between, value, span(show(low), show(high)), *rates(cut, cut.value, limits)])
    if threshold is not None and run.summary.cutoffs:
        nearest = run.summary.nearest_cutoff(threshold)
        rows.append([tr("Your threshold"), show(threshold), "", *rates(nearest, threshold)])
    zone = tr("Under {certainty:.0%} sure", certainty=certainty)
    return Listing([tr("Between"), tr("Cut-off"), zone, tr("Sensitivity"), tr("Specificity"), tr("Error rate")], rows)


def rates_note(run: Run) -> str:
    note = tr("The rates are what the model expects if values above the line are called positive.")
    if run.prepared.conditions.levels:
        note += " " + tr(
            "This cut-off is for the overall shares. Each level's labels follow its own, under Shares by level."
        )
    return f"{note} {tr('They leave the background out.')}" if run.fit.model.background else note


def failed_resamples(intervals: Intervals) -> str:
    if not intervals.failed:
        return ""
    if intervals.weights_use_all:
        return tr(
            "Resamples that collapsed or did not converge ({failed}) were used for the shares only.",
            failed=intervals.failed,
        )
    return tr("Resamples that collapsed or did not converge ({failed}) were left out.", failed=intervals.failed)


def interval_note(run: Run) -> str:
    if run.origin.applied:
        return tr(
            "The shares and the counts are this table's own, and the rest is the saved model's. Brackets give 95% "
            "intervals, which take the saved groups as exact."
        )
    information = run.analyses.information
    if not (intervals := run.summary.intervals):
        return (
            tr(OBSTACLES[information.obstacle], most=Information.AT_ONCE)
            if information and information.obstacle
            else ""
        )
    sentences = [tr("Brackets give 95% intervals, from the standard errors.")]
    if run.bootstrap:
        usable = intervals.resamples - intervals.failed
        absent = usable - int(intervals.cutoffs_found.min(initial=usable))
        sentences = [
            tr("Brackets give 95% intervals from {count} bootstrap resamples.", count=intervals.resamples),
            failed_resamples(intervals),
            tr("A cut-off did not exist in {count} of them.", count=absent) if absent else "",
        ]
    if Estimates(run.fit, run.partition).is_small.any():
        sentences.append(tr("A group of under {rows} rows has one only for its share.", rows=FEW_ROWS))
    elif any(np.isnan(limits).any() for limits in (intervals.spreads, *intervals.terms.values())):
        sentences.append(tr("A figure at the edge of its range, such as a probability of 0, has none."))
    return " ".join(filter(None, sentences))


def labels_by_method(run: Run) -> list[tuple[str, Array]]:
    em = tr("EM"), run.labels.winners
    return [em, (tr("K-Means"), run.kmeans.labels)] if run.kmeans else [em]


def agreement_with(run: Run, name: str, labels: Array) -> Agreement:
    return against(run.prepared, name, labels, run.grouped.classes)


def agreement_text(scores: Agreement, known: bool) -> str:
    """Only known groups can be right or wrong. Any other column merely goes with the groups, or does not."""
    if scores.ari is None:
        return tr("no fitted row has a value to compare with")
    if known:
        return tr("{accuracy:.1%} right, ARI {ari:z.2f}", accuracy=scores.accuracy, ari=scores.ari)
    return tr("ARI {ari:z.2f}", ari=scores.ari)


def crossed(run: Run, name: str, known: bool) -> list[tuple[str, Listing]]:
    """Each method's labels counted against a column's values, with a heading."""
    levels = coded(run.prepared.table, name)[0]
    run.prepared.check_one_value_each(name)
    found = []
    for method, labels in labels_by_method(run):
        scores = agreement_with(run, name, labels)
        heading = tr(
            "{method} against {name}: {scores}", method=method, name=name, scores=agreement_text(scores, known)
        )
        found.append((heading, counts_listing([name, *run.class_names], levels, scores.table)))
    return found


def counts_listing(headings: list[str], names: list[str], counts: Array) -> Listing:
    """A cross-table (rows, columns) with its totals. A row with nothing in it is left out."""
    named = [(name, row) for name, row in zip(names, counts) if row.any()]
    if not named:
        return Listing([], [])
    named.append((tr("Total"), counts.sum(0)))
    rows = [[name, *(f"{count:,.0f}" for count in (*row, row.sum()))] for name, row in named]
    return Listing([*headings, tr("Total")], rows, strong=len(rows) - 1)


def lowest(values: Array) -> Array:
    """The places of the least values, least first."""
    count = min(LISTED_ROWS, len(values) - 1)
    places = np.argpartition(values, count)[: count + 1]
    return places[np.argsort(values[places], kind="stable")][:LISTED_ROWS]


def row_listing(run: Run, places: Array, row_names: str | None) -> Listing:
    table = run.prepared.table
    shown = [*filter(None, [row_names]), *run.prepared.choice.modelled[:4]]
    rows = [
        [
            str(table.first_row + row),
            *(table.cell(name, row) for name in shown),
            run.class_names[run.labels.winners[place]],
            f"{run.labels.certainty[place]:.1%}",
        ]
        for place, row in zip(places, run.prepared.rows[places].tolist())
    ]
    headings = [tr("Row"), *shown, tr("Group"), tr("Probability")]
    words = (0, len(shown) + 1, *([1] if row_names else []))
    return Listing(headings, rows, words, links=[f"row:{row}" for row in run.prepared.rows[places]])


def added_parts(run: Run) -> dict[str, str]:
    model = run.fit.model
    intervals = run.summary.intervals
    found = {}
    if model.heavy_tails:
        limits = intervals.tails if intervals else None
        found[tr("Degrees of freedom of the t distributions")] = estimate(
            "{:.3g}".format, run.mixture.tails, limits, model.holds.tails
        )
    if term := run.prepared.data.roles.subjects:
        variances = run.summary.of_term(term)[run.grouped.shares.argmax()]  # they are the same in every group
        for name, cell in zip(
            run.prepared.by_row.columns, estimates(lambda variance: number(variance**0.5), variances)
        ):
            found[tr("SD of {name} within a subject", name=name)] = cell
    for column, (name, transform) in enumerate(zip(run.prepared.columns, run.prepared.transforms)):
        if transform.kind in (Scale.NONE, Scale.LOG):
            continue
        limits = None
        if intervals and intervals.scales is not None and column in model.scales:
            limits = intervals.scales[model.scales.index(column)]
        if transform.is_power:
            found[tr("Power of {name}", name=name)] = estimate("{:z.2f}".format, transform.parameter, limits)
        else:
            found[tr("asinh cofactor of {name}", name=name)] = estimate(number, transform.parameter, limits)
    return found


def method_comparison(run: Run, truth: str | None) -> Listing:
    """EM set against K-Means, with this run's figures."""
    assert run.kmeans
    moves = run.kmeans.steps
    if run.grouped.has_joins:
        assumes = tr("Each group is one or more components, with their own shares")
    else:
        assumes = tr("Each group is a component with its own share")
    rows = [
        [tr("Assumes"), assumes, tr("Groups are round and alike in size")],
        [
            tr("Assignment"),
            tr("Soft: each row has a probability of each group"),
            tr("Hard: each row goes to the nearest centre"),
        ],
        [
            tr("Update"),
            tr("Shares, means, covariances ({count} numbers)", count=run.fit.free_parameters),
            tr("Centres only ({count} numbers)", count=moves[-1].centres.size),
        ],
        [
            tr("Optimises"),
            tr("Log-likelihood, up to {value:.2f}", value=run.fit.log_likelihood_original),
            tr("Squared distance, down to {value}", value=number(moves[-1].inertia)),
        ],
        [tr("Cluster shape"), shape_title(run.family, run.prepared), tr("Round, with straight borders")],
        [tr("Stops"), run.outcome, tr("When no centre moves: at iteration {count}.", count=len(moves) - 1)],
    ]
    if truth:
        cells = [agreement_text(agreement_with(run, truth, labels), known=True) for _, labels in labels_by_method(run)]
        rows.append([tr("Against “{name}”", name=truth), *cells])
    return Listing(["", tr("EM"), tr("K-Means")], rows, words=(0, 1, 2))
