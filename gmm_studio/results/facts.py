"""The data and the settings behind a run, in full and in one line."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.data.kinds import reason_for
from gmm_studio.data.reading import how_read
from gmm_studio.data.stacking import stacked_if_evident
from gmm_studio.data.table import Table
from gmm_studio.messages import mark, number, percent, tr
from gmm_studio.mixture import BEST_OF_MANY, Scale, Transform
from gmm_studio.results.blocks import Listing
from gmm_studio.results.tables import added_parts
from gmm_studio.study.decisions.decision import some_of
from gmm_studio.study.decisions.listing import Decisions, first_choice
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.options import Recipe, all_options
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.wording import START_TITLES, family_title

MOST_PREVIEWED = 5
MOST_LEFT_OUT = 12
WORD_NOTES = {
    "below": mark("In {name}, “{word}” is a value below {limit:.12g}."),
    "above": mark("In {name}, “{word}” is a value above {limit:.12g}."),
    "missing": mark("In {name}, “{word}” is a missing value."),
}
LISTED_LEFT_OUT = 50


def reading_line(table: Table, choice: Choice, taken: Collection[str | None] = ()) -> str:
    """How the file was read, what its cells are taken to mean, and which columns that are not `taken` are left out."""
    return " ".join(filter(None, [how_read(table), *cell_notes(table, choice), _left_out(table, choice, taken)]))


def _left_out(table: Table, choice: Choice, taken: Collection[str | None]) -> str:
    used = {*choice.named, *choice.rules.sources, *taken}
    reasons = [
        f"{column.name} ({reason_for(column)})"
        for column in table.columns
        if reason_for(column) and column.name not in used
    ]
    return tr("Not fitted: {names}.", names=some_of(reasons, MOST_LEFT_OUT)) if reasons else ""


def reading_preview(table: Table) -> list[str]:
    """What would be fitted at first, what would not and why, and how the cells are taken."""
    table = stacked_if_evident(table)
    choice = first_choice(table)
    numbers = {name: choice.rules.numbers(table, name) for name in choice.columns[: MOST_PREVIEWED + 1]}
    ranges = [f"{name} {number(np.nanmin(own))} … {number(np.nanmax(own))}" for name, own in numbers.items()]
    done = [str(notice.message) for notice in Decisions(table, choice).notices if notice.is_done]
    return [
        tr("To fit: {ranges}", ranges=some_of(ranges, MOST_PREVIEWED)) if ranges else "",
        _left_out(table, choice, ()),
        " ".join([*done, *filter(None, cell_notes(table, choice))][:MOST_PREVIEWED]),
    ]


def cell_notes(table: Table, choice: Choice) -> Iterator[str]:
    """But for what the decisions say."""
    yield _skipped_note(table, choice)
    choice = Decisions(table, choice).by_hand
    yield from value_notes(table, choice, choice.columns)
    recipe = Recipe(replace(choice, rules=choice.rules.for_columns(choice.read)))
    for option in all_options():
        if option.field.startswith(("choice.rules.", "choice.weights")):
            yield option.said(option.value_in(recipe))


def _skipped_note(table: Table, choice: Choice) -> str:
    is_empty = table.is_data & bool(choice.columns and not choice.roles)
    for name in choice.columns:
        if is_empty.any():
            is_empty &= np.isnan(choice.rules.numbers(table, name)) & np.isnan(table.numbers(name))
    if not is_empty.any():
        return ""
    row = table.first_row + int(is_empty.argmax())
    return tr("Rows with no number to fit ({count:,}) are skipped, such as row {row}.", count=is_empty.sum(), row=row)


def value_notes(table: Table, choice: Choice, names: Sequence[str]) -> Iterator[str]:
    """Whatever in these columns was not read as a plain number."""
    for name in names:
        column = table.column(name)
        if column.example is not None:
            cell = table.cell(name, column.example).strip()
            amount = f"{table.numbers(name)[column.example]:.5g} {column.unit}".strip()
            yield tr("In {name}, “{cell}” is read as {value}.", name=name, cell=cell, value=amount)
        if (ratio := choice.rules.step_of(name)) != 1:
            value = float(np.nanmax(table.numbers(name)))
            low, high = sorted([value, value * ratio])
            yield tr(
                "{name} is a dilution series: {value:g} is some value from {low:g} to {high:g}.",
                name=name,
                value=value,
                low=low,
                high=high,
            )
        for word, meaning in choice.rules.meanings(table, name).items():
            yield tr(WORD_NOTES[meaning], name=name, word=word, limit=choice.rules.limits_of(name).get(meaning, np.nan))
    if choice.amounts and table.column(choice.amounts).reason == "cumulative":
        yield tr("{name} is a running total, so each class has what it gained there.", name=choice.amounts)
    yield from _interval_notes(table, names)


def _interval_notes(table: Table, names: Sequence[str]) -> Iterator[str]:
    """Each with an example from the column itself."""
    for name in names:
        bounds = table.column(name).bounds
        if bounds is None:
            continue
        rows = np.flatnonzero(~np.isnan(bounds[0]))
        row = int(rows[np.isfinite(bounds[:, rows]).all(0).argmax()])
        low, high = bounds[:, row]
        if np.isinf(low):
            span = tr("below {value:.12g}", value=high)
        elif np.isinf(high):
            span = tr("above {value:.12g}", value=low)
        else:
            span = tr("from {low:.12g} to {high:.12g}", low=low, high=high)
        yield tr(
            "{name} has cells that are intervals ({count:,}): “{example}” is a value {span}.",
            name=name,
            count=len(rows),
            example=table.cell(name, row).strip(),
            span=span,
        )


def apart_notes(prepared: Prepared) -> list[str]:
    return [
        tr(
            "Rows with {name} ({share} of all) are a further group.",
            name=group.name,
            share=percent(size / prepared.whole),
        )
        for group, size in zip(prepared.apart, prepared.apart_sizes)
    ]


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
