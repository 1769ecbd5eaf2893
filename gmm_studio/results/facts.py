"""The data and the settings behind a run, in full and in one line."""

from gmm_studio.messages import number, tr
from gmm_studio.mixture import BEST_OF_MANY, Scale, Transform
from gmm_studio.results.blocks import Listing
from gmm_studio.results.tables import added_parts
from gmm_studio.study.decisions.decision import some_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.wording import START_TITLES, family_title

LISTED_LEFT_OUT = 50


def scale_text(transform: Transform) -> str:
    """A scale's name and parameter, such as "power 0.25"."""
    if transform.is_power:
        return tr("power {value:z.2f}", value=transform.parameter)
    if transform.kind is Scale.ASINH:
        return tr("asinh, cofactor {value}", value=number(transform.parameter))
    return tr("log") if transform else ""


def facts(run: Run) -> Listing:
    """The data and the settings behind a run."""
    prepared = run.prepared
    table = prepared.table
    choice = prepared.choice
    left_out = ", ".join(str(table.first_row + row) for row in choice.left_out.rows[:LISTED_LEFT_OUT].tolist())
    if len(choice.left_out) > LISTED_LEFT_OUT:
        left_out += " …"
    was_fitted = not run.origin.applied
    found = {
        tr("Table"): table.name,
        tr("Rows fitted") if was_fitted else tr("Rows labelled"): tr(
            "{used:,} of {rows:,}", used=prepared.by_row.data.rows, rows=table.data_rows
        ),
        tr("Rows left out by hand"): left_out and f"{len(choice.left_out):,}: {left_out}",
        tr("Only rows in which"): "; ".join(choice.all_filters.descriptions),
        tr("Columns"): ", ".join(prepared.by_row.columns),
        tr("Subjects"): choice.subject and f"{choice.subject} ({prepared.data.rows:,})",
        tr("Time"): choice.time,
        tr("Events"): ", ".join(choice.columns_with("events")),
        tr("Exposure"): choice.exposure,
        tr("Categories"): ", ".join(choice.categories),
        tr("Known errors"): ", ".join(source for _, source in sorted(choice.errors)),
        tr("Adjusted for"): ", ".join(choice.adjust),
        tr("Split by"): choice.by,
        tr("Controls"): choice.anchor,
        tr("Logarithms"): ", ".join(name for name in prepared.columns if name in choice.logs),
        tr("Standardised"): choice.standardize and tr("yes"),
        tr("Counts"): choice.counts and f"{choice.counts} ({prepared.data.total:,.0f})",
        tr("Weights"): choice.weights and f"{choice.weights} (n = {prepared.data.total:,.1f})",
        tr("Components"): str(run.mixture.k),
        tr("Shape"): run.mixture.d and f"{family_title(run.family, run.mixture.d)}, {run.family.code}",
        **added_parts(run),
        tr("Start"): was_fitted and _start_text(run),
        tr("Outcome"): run.outcome,
        tr("Log-likelihood"): f"{run.fit.log_likelihood_original:.3f}",
        "BIC": was_fitted
        and tr("{bic:.2f}, with {count} free parameters", bic=run.original_criteria.bic, count=run.fit.free_parameters),
    }
    return Listing([], [[name, value] for name, value in found.items() if isinstance(value, str) and value])


def _start_text(run: Run) -> str:
    settings = run.settings
    if settings.given:
        return tr(START_TITLES["given"])
    if run.sweep:
        start = tr("From the comparison of models")
    elif run.fit.search and run.fit.search.starts == 1 and settings.start == BEST_OF_MANY:
        start = tr("A single start")
    elif run.origin.picked:
        start = tr("Picked from the search's fits")
    else:
        start = tr(START_TITLES[settings.start])
    return tr("{start}, seed {seed}", start=start, seed=settings.seed)


def series_title(series: Series, place: int) -> str:
    """For the list of runs. Its log-likelihood is that of the recorded values, so a logged fit can be compared."""
    if not series.is_single:
        slots = some_of([slot.title for slot, _ in series.fitted], 4)
        return tr("Run {n}: a fit each for {names}", n=place + 1, names=slots)
    (run,) = series.runs
    prepared = run.prepared
    choice = prepared.choice
    columns = [
        f"{name} ({scale_text(transform)})" if transform else name
        for name, transform in zip(prepared.columns, prepared.transforms)
    ] + [name for _, name in choice.roles]
    parts = [
        tr("Run {n}: K = {k}, log L {score:.2f}", n=place + 1, k=run.mixture.k, score=run.fit.log_likelihood_original),
        "" if run.origin.applied else f"BIC {run.original_criteria.bic:.0f}",
        ", ".join(columns[:4]) + (f" +{len(columns) - 4}" if len(columns) > 4 else ""),
        *choice.all_filters.descriptions,
        tr("known errors") if choice.errors else "",
        tr("adjusted for {names}", names=", ".join(choice.adjust)) if choice.adjust else "",
        tr("a line for each group") if run.fit.model.own_slopes else "",
        tr("split by {name}", name=choice.by) if choice.by else "",
        tr("controls from {name}", name=choice.anchor) if choice.anchor else "",
        run.origin.applied,
        tr("{count:,} left out", count=len(choice.left_out)) if len(choice.left_out) else "",
        tr("counts from {name}", name=choice.counts) if choice.counts else "",
        tr("weights from {name}", name=choice.weights) if choice.weights else "",
        tr("limits or special values") if choice.rules.for_columns(choice.read) else "",
        tr("heavy tails") if run.fit.model.heavy_tails else "",
        tr("background") if run.fit.model.background else "",
    ]
    return " · ".join(filter(None, parts))
