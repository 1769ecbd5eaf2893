"""Reasons not to trust a fit. A check sees the groups in component order, and names components with NameOf."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np

from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Kind
from gmm_studio.messages import Message, mark, percent
from gmm_studio.mixture import (
    DIAGONAL,
    MOST_BACKGROUND,
    PROPORTIONAL,
    TIED,
    Diagnostics,
    Outliers,
    Part,
    Separation,
    second_opinion,
)
from gmm_studio.stats import cross_table
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.notice import Fix, NameOf, Notice
from gmm_studio.study.preparation.prepared import scales_of
from gmm_studio.study.recipe.choice import Filters
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.summary import NEARLY_ALL
from gmm_studio.work import Work, finish

SURE = 0.8
MANY_GUESSES = 0.2
TWIN_DISTANCE = 0.03  # Bhattacharyya; two equal spreads half a spread apart
ROWS_FOR_A_TILT = 3  # for each of D + 1
FURTHER_ITERATIONS = 10_000
REPEATS = 0.95  # of the rows, whose group follows from a column
MOST_REPEATED = 50  # levels
ROWS_PER_LEVEL = 10
JUDGED_ROWS = 20_000
CUT_OFF = 0.02  # of a fitted group; the true one then lost about twice as much, and its mean moved by a tenth of an SD


def diagnose(run: Run) -> Work[tuple[Notice, ...]]:
    run = replace(run, groups=groups_of(run.partition))
    found = []
    for check in CHECKS:
        if notice := check(run):
            found.append(notice)
        yield None
    codes = {own.code for own in found} | {
        decision.code for decision in Decisions(run.prepared.table, run.prepared.choice).open
    }
    if codes & {
        "local_optimum",
        "collapsed",
        "not_converged",
        "pile",
        "missing_code",
        "circular",
        "categories",
    }:  # to be mended first
        return tuple(found)
    if "outlier" in codes and not _outliers(run).end_a_long_tail:
        return tuple(found)
    # The first advice for a long tail must be a scale, and not to leave its end out.
    found.sort(key=lambda notice: notice.code == "outlier")
    notice = None if "skewed" in codes else (yield from _another_part(run))
    return (notice, *found) if notice else tuple(found)


def _outliers(run: Run) -> Outliers:
    return Outliers.of(run.prepared.data, run.mixture, run.labels)


def _is_plain(run: Run) -> bool:
    """Whether each group is one normal component, and every row is meant to belong to one."""
    return run.mixture.is_plain and not run.grouped.has_joins and not run.fit.data.roles


def _was_found(run: Run) -> bool:
    return run.origin.grouping is not None


def _outlier(run: Run) -> Notice | None:
    prepared = run.prepared
    data = prepared.data
    if not _is_plain(run) or not len(places := _outliers(run).places):
        return None
    rows = prepared.rows[places]
    offsets = np.abs(data.values[:, places[0]] - data.stats.centre) / data.stats.spread
    name = prepared.columns[int(np.nanargmax(offsets))]
    message = Message(
        "Stray rows ({count}) lie far from all the others and distort the fit, such as row {row}, "
        "where {name} is {value}.",
        count=len(rows),
        row=prepared.table.first_row + int(rows[0]),
        name=name,
        value=prepared.table.cell(name, int(rows[0])).strip(),
    )
    leave = Fix(Message("Leave them out"), choice={"left_out": prepared.choice.left_out.plus(rows)})
    return Notice("outlier", message, (Fix(Message("Show the rows"), show=rows), leave))


def _skewed(run: Run) -> Notice | None:
    prepared = run.prepared
    if len(run.groups) == 1 or not run.fit.converged or not _is_plain(run) or prepared.data.most_intervals:
        return None
    as_recorded = [column for column, transform in enumerate(prepared.transforms) if not transform]
    columns = Diagnostics(run.fit).skewed_columns(as_recorded)
    if not columns:
        return None
    message = Message(
        "One skewed population explains the data as well as these {k} groups do, so the groups may not be real. "
        "The long tail is in {names}.",
        k=run.mixture.k,
        names=", ".join(prepared.columns[column] for column in columns),
    )
    logs = {prepared.columns[column]: "log" for column in columns if prepared.range_of(column)[0] > 0}
    if logs:
        return Notice(
            "skewed", message, (Fix(Message("Fit the logarithm"), choice=prepared.choice.scale_fields(logs)),)
        )
    powers = prepared.choice.scale_fields({prepared.columns[column]: "power" for column in columns})
    return Notice("skewed", message, (Fix(Message("Fit one skewed group"), choice=powers, settings={"k": 1}),))


def _rows_of(run: Run, component: int) -> float:
    """Those that it wins; or, as it wins none by itself in a joined group, those that its weight stands for."""
    group = run.grouped.group_of(component)
    is_alone = len(run.groups[group].components) == 1
    return run.summary.sizes[group] if is_alone else round(run.mixture.weights[component] * run.prepared.data.total)


def collapsed_components(run: Run) -> list[int]:
    """A spread that is held is the user's word that the component is narrow."""
    flagged = run.fit.collapsed
    return [
        component
        for component in flagged
        if component not in run.fit.model.holds.spreads or _rows_of(run, component) == 0
    ]


def _collapsed(run: Run) -> Notice | None:
    if not (components := collapsed_components(run)):
        return None
    count = _rows_of(run, components[0])
    if count == 0:
        message = Message("Group {name} is empty: no row belongs to it.", name=NameOf(components[0]))
    else:
        message = Message(
            "Group {name} has collapsed onto tied values or too few rows ({count:,.0f}), so it is not real "
            "and the likelihood is too high.",
            name=NameOf(components[0]),
            count=count,
        )
    return Notice("collapsed", message, _simpler(run))


def _few_rows(run: Run) -> Notice | None:
    """With barely more rows than columns, a full covariance fits any split of the rows well."""
    d = run.mixture.d
    smallest = int(run.summary.sizes[: len(run.groups)].argmin())
    too_few = d + 1 < run.summary.sizes[smallest] < ROWS_FOR_A_TILT * (d + 1)
    if d < 4 or len(run.groups) == 1 or not run.family.own_tilt or not too_few:
        return None
    upright = replace(run.mixture, covariances=run.mixture.covariances * np.eye(d))
    without_tilt = finish(replace(run.grouped, mixture=upright).classify(run.prepared.data)).winners
    if np.array_equal(run.labels.winners == smallest, without_tilt == smallest):
        return None  # the group owes none of its rows to its tilt
    message = Message(
        "Group {name} has only {count:,.0f} rows for a shape in {columns} columns, so the grouping may be chance.",
        name=NameOf(run.groups[smallest].components[0]),
        count=_rows_of(run, run.groups[smallest].components[0]),
        columns=d,
    )
    return Notice("few_rows", message, (Fix(Message("Use a simpler shape"), settings={"covariance": DIAGONAL.code}),))


def _past_a_limit(run: Run) -> Notice | None:
    for group, column in np.argwhere(run.summary.is_past_a_limit):
        message = Message(
            "Group {name} lies almost wholly past a limit of {column}, so its centre and SD there are not given.",
            name=NameOf(run.groups[group].components[0]),
            column=run.prepared.columns[column],
        )
        return Notice("past_limit", message)
    return None


def _unsettled_background(run: Run) -> Notice | None:
    if not run.fit.converged or not (shares := Diagnostics(run.fit).unsettled_background()):
        return None
    message = Message(
        "These rows cannot tell how large the background is on this scale: they allow both {low} and {high}, "
        "since stray rows that lie under the groups cannot be seen. So its share is not given.",
        low=percent(shares[0]),
        high=percent(shares[1]),
    )
    return Notice("background_unknown", message)


def _local_optimum(run: Run) -> Notice | None:
    search = run.fit.search
    if not (search and run.origin.picked and run.fit.converged) or run.sweep or run.fit.model.scales:
        return None
    if (gap := search.optima[0].log_likelihood - run.fit.log_likelihood) < 1:
        return None
    message = Message("This is a local optimum: another start reached a log-likelihood {gap:.0f} higher.", gap=gap)
    return Notice("local_optimum", message)


def _mostly_background(run: Run) -> Notice | None:
    if (share := run.mixture.background or 0) <= MOST_BACKGROUND:
        return None
    message = Message("{share} of the rows fit no group, which is too many to be strays.", share=percent(share))
    return Notice("mostly_background", message, (Fix(Message("Fit without it"), settings={"background": False}),))


def _simpler(run: Run) -> tuple[Fix, ...]:
    fixes = []
    if run.mixture.k > max(len(run.prepared.conditions.anchors), 1):
        fixes.append(Fix(Message("Use fewer groups"), settings={"k": run.mixture.k - 1}))
        if run.mixture.d and not run.family.is_shared:
            fixes.append(Fix(Message("Use a simpler shape"), settings={"covariance": TIED.code}))
    return tuple(fixes)


def _twins(run: Run) -> Notice | None:
    if not run.fit.data.roles.have_one_border:  # they may differ in their lines or their answers
        return None
    for i, j in combinations(range(run.mixture.k), 2):
        apart = run.grouped.group_of(i) != run.grouped.group_of(j)
        if apart and Separation(run.mixture).bhattacharyya(i, j) < TWIN_DISTANCE:
            message = Message("Groups {one} and {other} are nearly the same.", one=NameOf(i), other=NameOf(j))
            return Notice("duplicate", message, _simpler(run))
    return None


def _not_converged(run: Run) -> Notice | None:
    last = run.steps.last
    if run.fit.converged or (last.iteration and last.change < 1e-9):
        return None
    stopping = run.settings.stopping
    further = replace(stopping, cap=max(stopping.cap, last.iteration + FURTHER_ITERATIONS))
    message = Message("The fit was still changing when it stopped at iteration {count}.", count=last.iteration)
    return Notice("not_converged", message, (Fix(Message("Continue"), settings={"stopping": further}, resume=True),))


def _unidentified(run: Run) -> Notice | None:
    if run.summary.is_identified:
        return None
    message = Message(
        "These questions are too few to tell {k} groups apart, however many rows there are: quite different shares "
        "and probabilities fit equally well, so none are given.",
        k=run.mixture.k,
    )
    return Notice("unidentified", message, _simpler(run)[:1])


def _curved_trend(run: Run) -> Notice | None:
    if (place := Diagnostics(run.fit).curved_adjuster()) is None:
        return None
    names = [adjuster.name for adjuster in run.prepared.design.adjusters for _ in adjuster.centres]
    message = Message(
        "The values bend or fan out along {name}. One group that does so fits them better than this model of straight "
        "lines, so its slopes and any groups may mislead.",
        name=names[place],
    )
    return Notice("curved_trend", message)


def _dependent_answers(run: Run) -> Notice | None:
    design = run.prepared.design
    if not design.answers or not (pairs := Diagnostics(run.fit).dependent_pairs(design.answers)):
        return None
    one, other = (design.questions[place].name for place in pairs[0])
    message = Message(
        "The answers to {one} and {other} still go together within the groups, which the model does not allow for. "
        "Either a group is missing, or the two ask much the same thing.",
        one=one,
        other=other,
    )
    rest = tuple(name for name in run.prepared.choice.categories if name != other)
    fixes = (
        Fix(Message("Fit {count} groups", count=run.mixture.k + 1), settings={"k": run.mixture.k + 1}),
        Fix(
            Message("Leave out {name}", name=other),
            choice={"roles": run.prepared.choice.roles_with("categories", rest)},
        ),
    )
    return Notice("dependent_answers", message, fixes)


def _second_crossing(run: Run) -> Notice | None:
    """The false cut-offs are those at which the group with the lower centre wins above the line."""
    cuts = run.summary.cutoffs
    winners = [cut.below for cut in cuts[:1]] + [cut.above for cut in cuts]
    twice = [group for group in winners if winners.count(group) > 1]
    falling = [cut for cut in cuts if not cut.rising and (cut.below in twice or cut.above in twice)]
    if not falling:
        return None
    suspects = [group for cut in falling for group in (cut.below, cut.above) if group in twice]
    wide = max(suspects, key=lambda group: run.grouped.summary.spreads[group, 0])
    message = Message(
        "Group {name} is so wide that values on both sides of a narrower group get its label. The cut-off at "
        "{values} usually comes only from the shape of the normal curves, and is no real threshold.",
        name=NameOf(max(run.groups[wide].components, key=lambda component: run.mixture.spreads[component, 0])),
        values=", ".join(run.prepared.place_text(cut.value) for cut in falling if wide in (cut.below, cut.above)),
    )
    equal = Fix(Message("Use equal SDs"), settings={"covariance": TIED.code})
    return Notice("second_crossing", message, () if run.family.is_shared else (equal,))


def _overlap(run: Run) -> Notice | None:
    data = run.prepared.data
    unsure = run.labels.certainty < SURE
    share = data.row_counts[unsure].sum() / data.total
    if share < MANY_GUESSES or len(run.groups) == 1:
        return None
    message = Message(
        "The groups overlap: {share} of the rows are less than {sure} sure of their label.",
        share=percent(share),
        sure=percent(SURE),
    )
    return Notice(
        "overlap", message, (Fix(Message("Show the rows"), show=run.prepared.rows_of(np.flatnonzero(unsure))),)
    )


def _repeats_a_column(run: Run) -> Notice | None:
    """As where a long table has several analytes in one column of values."""
    prepared = run.prepared
    table = prepared.table
    sample = SAMPLES.get(table.sample or "")
    known = *prepared.choice.named, sample and sample.truth
    some = slice(None, None, max(prepared.data.rows // JUDGED_ROWS, 1))
    for column in (
        table.columns if len(run.groups) > 1 and run.summary.sizes.max() < NEARLY_ALL * run.summary.sizes.sum() else ()
    ):
        name = column.name
        if column.kind is not Kind.TEXT or name in known or table.count_different(name, JUDGED_ROWS) > MOST_REPEATED:
            continue
        if prepared.varies_within_subjects(name):
            continue
        levels, codes = table.levels(name)
        shape = len(levels) + 1, run.grouped.classes
        counts = cross_table(codes[prepared.rows[some]] + 1, run.labels.winners[some], shape, None)[1:]
        share = counts.max(1).sum() / len(prepared.rows[some])
        if share >= REPEATS and counts.sum() >= ROWS_PER_LEVEL * counts.any(1).sum():
            message = Message(
                "The groups only repeat the column {name}: it gives the group of {share} of the rows.",
                name=name,
                share=percent(share),
            )
            each = Fix(Message("Look for groups within its values"), choice={"by": name, "separately": True})
            is_barred = prepared.choice.by or obstacle(prepared.features, [Feature.EACH_LEVEL])
            return Notice("repeats", message, () if is_barred else (each,))
    return None


def _another_part(run: Run) -> Work[Notice | None]:
    """Whether tails, a scale or a background would change the story. Find has tried them already."""
    if (
        _was_found(run)
        or run.origin.member == "level"  # a part for one level alone would make the levels unlike
        or run.family is PROPORTIONAL
        or run.fit.model.holds
        or run.grouped.has_joins
        or not run.fit.data.roles.have_one_border
        or not (opinion := (yield from second_opinion(run.fit)))
    ):
        return None
    k = opinion.fit.model.k
    if k < len(run.prepared.conditions.anchors):
        return None
    settings = {"k": k, "heavy_tails": opinion.fit.model.heavy_tails, "background": opinion.fit.model.background}
    choice = run.prepared.choice.scale_fields(scales_of(run.prepared.columns, opinion.fit.rows.transforms))
    code, part, action = {
        Part.TAILS: ("heavy_tails", Message("With heavy tails"), Message("Use heavy tails")),
        Part.SCALES: ("scale", Message("On a fitted scale"), Message("Fit the scale")),
        Part.BACKGROUND: ("background", Message("With a background for stray rows"), Message("Add a background")),
    }[opinion.part]
    if k == run.mixture.k:
        template = mark("{part}, the fit is clearly better, and about {share} of the rows change label.")
    elif k == 1:
        template = mark("{part}, one group fits clearly better than these {before}.")
    else:
        template = mark("{part}, {k} groups fit clearly better than these {before}.")
    message = Message(template, part=part, k=k, before=run.mixture.k, share=percent(opinion.relabelled))
    return Notice(code, message, (Fix(action, choice=choice, settings=settings),))


def _cut_group(run: Run) -> Notice | None:
    prepared = run.prepared
    choice = prepared.choice
    for name, low, high in sorted(choice.filters.ranges):
        if name not in prepared.columns:
            continue
        column = prepared.columns.index(name)
        transform = prepared.transforms[column]
        values = choice.rules.numbers(prepared.table, name)[~choice.filters.of_column(name).mask(prepared.table)]
        for cut, is_upper in ((low, False), (high, True)):
            if not (values > cut if is_upper else values < cut).any() or (transform.needs_positive and cut <= 0):
                continue
            below = run.grouped.cdf(column, transform.forward(np.array([cut])))[: len(run.groups), 0]
            lost = 1 - below if is_upper else below
            if len(choice.filters.of_column(name).ranges) > 1:  # a group may lie wholly in another range
                lost = np.minimum(lost, 1 - lost)
            if lost.max() > CUT_OFF:
                message = Message(
                    "The filter on {column} cuts through group {name} at {cut:.12g}. That pushes its mean away from "
                    "the cut, and makes its SD and its share too small.",
                    column=name,
                    name=NameOf(run.groups[lost.argmax()].components[0]),
                    cut=cut,
                )
                fix = Fix(Message("Remove the filter"), choice=choice.filter_fields(name, Filters()))
                return Notice("cut_group", message, (fix,))
    return None


CHECKS: list[Callable[[Run], Notice | None]] = [
    _local_optimum,
    _mostly_background,
    _outlier,
    _repeats_a_column,
    _not_converged,
    _collapsed,
    _few_rows,
    _past_a_limit,
    _cut_group,
    _unsettled_background,
    _skewed,
    _twins,
    _unidentified,
    _dependent_answers,
    _curved_trend,
    _second_crossing,
    _overlap,
]
