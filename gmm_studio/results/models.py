"""The choice of model: Find's answer and its groupings, and the table that latent profile papers report."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.messages import mark, tr
from gmm_studio.mixture import (
    Confidence,
    Grouping,
    GroupTest,
    Model,
    ModelRow,
    finer_grouping,
    hiding_distance,
    two_fit_better,
)
from gmm_studio.results.blocks import Block, Listing, Paragraph, as_shares
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.run import Run, Sweep
from gmm_studio.study.view import shape_title

NUMBERS = [
    mark("One group"),
    mark("Two groups"),
    mark("Three groups"),
    mark("Four groups"),
    mark("Five groups"),
    mark("Six groups"),
    mark("Seven groups"),
    mark("Eight groups"),
    mark("Nine groups"),
]
SCORES = "AIC", "BIC", "SABIC", "ICL"


def groups_in_words(count: int) -> str:
    return tr(NUMBERS[count - 1]) if count <= len(NUMBERS) else tr("{count} groups", count=count)


def answer_of(sweep: Sweep) -> list[str]:
    """The number and how sure it is, and then what to make of that."""
    first, *others = sweep.groupings
    words = {"groups": groups_in_words(first.count), "other": others[0].count if others else first.count}
    if sweep.confidence is None:
        return [tr("{groups}.", **words), tr("Press Find again to learn how sure that is.")]
    if first.count == 1 and others:
        return [tr("No separate groups can be seen."), *_what_may_hide(sweep)]
    if first.is_like_a_trait:
        return [
            tr("{groups}, or levels of one trait.", **words),
            tr("A trait that varies smoothly from row to row, as an ability does, explains these answers better."),
        ]
    if sweep.confidence is Confidence.CLEAR:
        return [tr("{groups}.", **words), _at_an_edge(sweep) or _what_is_clear(sweep)]
    if sweep.confidence is Confidence.LIKELY or not others:
        return [tr("{groups}, probably.", **words), _at_an_edge(sweep) or _what_else_it_may_be(sweep)]
    is_two_or_one = (first.count, others[0].count) == (2, 1)
    lead = tr("Two groups, or one wide one.") if is_two_or_one else tr("{groups}, or perhaps {other}.", **words)
    return [lead, tr("These {rows:,.0f} rows cannot settle it.", rows=sweep.prepared.data.total)]


def next_to_see(sweep: Sweep) -> Grouping | None:
    """The other grouping that the answer speaks of."""
    if sweep.confidence is None or len(sweep.groupings) == 1:
        return None
    if sweep.groupings[0].count == 1:
        return sweep.by_count[1]
    return None if sweep.confidence is Confidence.CLEAR else finer_grouping(sweep.groupings) or sweep.groupings[1]


def _what_may_hide(sweep: Sweep) -> Iterator[str]:
    """Rows can show that there are groups, and never that there are none."""
    data = sweep.prepared.data
    if distance := hiding_distance(data):
        yield tr(
            "With {rows:,.0f} rows, two groups up to {distance:.1f} SDs apart could look like this.",
            rows=data.total,
            distance=distance,
        )
    else:
        yield tr("Groups that are much alike could look like this.")
    if two_fit_better(sweep.groupings):
        yield tr("Two groups fit these rows better, but may be only parts of one.")


def _what_is_clear(sweep: Sweep) -> str:
    if not sweep.prepared.data.d:
        return tr("The same groups come up when the rows are resampled.")
    return tr("The same groups come up with other models, and when the rows are resampled.")


def _what_else_it_may_be(sweep: Sweep) -> str:
    first, *others = sweep.groupings
    if finer := finer_grouping(sweep.groupings):
        return tr("A grouping into {count} is stable too, and fits better.", count=finer.count)
    if first.count > 1 and not first.is_stable:
        if not sweep.prepared.data.d:
            return tr("When the rows are resampled, many of them go to other groups.")
        return tr("Other models put many of the rows in other groups.")
    return tr("The next likeliest number is {count}.", count=others[0].count) if others else ""


def _at_an_edge(sweep: Sweep) -> str:
    count = sweep.groupings[0].count
    if count == sweep.plan.most:
        return tr("No more were tried, so there may be more.")
    if count == sweep.by_count[0].count > 1:
        return tr("No fewer were tried, so there may be fewer.")
    return ""


def grouping_hint(count: int, grouping: Grouping | None) -> str:
    groups = groups_in_words(count)
    if not grouping:
        return tr("{groups}: every such fit collapsed, or had a group of only a few rows.", groups=groups)
    if not grouping.stability or count == 1:
        return groups
    return tr("{groups}. The bar is its stability, {value:.2f}.", groups=groups, value=grouping.stability.overall)


def grouping_blocks(subject: Subject) -> Iterator[Block]:
    run = subject.run
    assert run.sweep
    groupings = run.sweep.by_count
    rows = [
        [
            str(grouping.count),
            f"{grouping.stability.overall:.2f}" if grouping.stability and grouping.count > 1 else "–",
            tr(", ").join(f"{share:.0%}" for share in grouping.grouped.shares[: grouping.count]),
        ]
        for grouping in groupings
    ]
    shown = groupings.index(run.grouping) if run.grouping else None
    links = [f"grouping:{grouping.count}" for grouping in groupings]
    yield Listing([tr("Groups"), tr("Stability"), tr("Shares")], rows, (0, 2), shown, links=links)
    notes = [
        tr(
            "Stability is how well the same grouping comes up again, from 0 to 1. More than one grouping can be true, "
            "as with species and the sexes within them."
        ),
        *(grouping_hint(count, None) for count, grouping in run.sweep.every_count.items() if not grouping),
    ]
    yield Paragraph(" ".join(notes), "note")


def _shape_code(model: Model, run: Run) -> str:
    """Answers and counts have no covariances."""
    if run.mixture.d:
        return model.family.code
    if not run.prepared.design.events:
        return "LCA"
    return "P" if run.prepared.choice.poisson else "NB"


def _model_text(model: Model, run: Run) -> str:
    parts = {
        "t": model.heavy_tails,
        tr("log"): model.logs,
        tr("scales"): model.scales,
        tr("background"): model.background,
    }
    return " + ".join([_shape_code(model, run), *(name for name, present in parts.items() if present)])


def model_listing(run: Run, rows: list[ModelRow]) -> Listing:
    tests = {test.model: test.test for test in run.analyses.k_tests}
    has_tests = any(row.model in tests for row in rows)
    show = as_shares([row.smallest for row in rows])
    lines = []
    for row in rows:
        scores = row.criteria.aic, row.criteria.bic, row.sabic, row.criteria.icl
        flag = " ‡" if row.degenerate else "" if row.settled else " †"
        line = [str(row.model.k), _model_text(row.model, run) + flag, f"{row.log_likelihood:.1f}", str(row.parameters)]
        line += [f"{score:.1f}" for score in scores]
        line += ["–" if row.entropy is None else f"{row.entropy:.3f}", show(row.smallest)]
        if has_tests:
            line.append(_p_cell(tests[row.model]) if row.model in tests else "–")
        lines.append(line)
    headings = ["K", tr("Model"), "log L", tr("Parameters"), *SCORES, tr("Entropy"), tr("Smallest"), *["p"] * has_tests]
    own = next((place for place, row in enumerate(rows) if row.model == run.fit.model), None)
    compared = [optimum.model for optimum in run.sweep.optima] if run.sweep and not run.sweep.plan.is_find else []
    links = [f"model:{compared.index(row.model)}" for row in rows] if compared else None
    return Listing(headings, lines, words=(0, 1), strong=own, links=links)


def _p_cell(test: GroupTest) -> str:
    """A bound is rounded up, so that it stays one."""
    return f"≤{np.ceil(round(test.p_value * 1000, 6)) / 1000:.3f}" if test.is_bound else f"{test.p_value:.3f}"


def model_notes(run: Run, rows: list[ModelRow]) -> Iterator[str]:
    d = run.mixture.d
    meanings = {_shape_code(row.model, run): shape_title(row.model.family, run.prepared) for row in rows}
    for name, meaning, is_used in (
        ("t", tr("heavy tails"), any(row.model.heavy_tails for row in rows)),
        (tr("log"), tr("logarithms"), any(row.model.logs for row in rows)),
        (tr("scales"), tr("fitted scales"), any(row.model.scales for row in rows)),
    ):
        if is_used:
            meanings[name] = meaning
    yield tr("{clauses}.", clauses="; ".join(f"{name}: {meaning}" for name, meaning in meanings.items()))
    if any(row.model == run.fit.model for row in rows) and len(rows) > 1:
        yield tr(
            "The other results are of the row in bold: {model}, K = {k}.",
            model=_model_text(run.fit.model, run),
            k=run.mixture.k,
        )
    if run.grouped.has_joins:
        yield tr("Its entropy, ICL and smallest share are those of its {count} groups.", count=len(run.groups))
    yield tr("Lower criteria are better. Smallest is the share of the rows that the rarest label has.")
    if any(row.model.scales for row in rows) or any(run.prepared.transforms):
        yield tr("The scores are of the values as recorded.")
    lowest = min((row for row in rows if not row.degenerate), key=lambda row: row.criteria.bic, default=None)
    if run.sweep and run.sweep.plan.is_find and lowest and lowest.model.k != run.mixture.k:
        yield tr(
            "K = {k} has the lowest BIC here, after a longer search than Find's. BIC also counts a group that is not "
            "normal as several.",
            k=lowest.model.k,
        )
    elif run.sweep and not run.sweep.plan.is_find:
        yield tr("The models in the table were fitted from more starts than the others in the chart.")
    if any(not row.settled and not row.degenerate for row in rows):
        yield tr("† Not run to convergence, so its scores may be a little too high.")
    if any(row.degenerate for row in rows):
        yield tr("‡ A component collapsed, so its scores mean nothing.")
    if tests := [test.test for test in run.analyses.k_tests if test.model in {row.model for row in rows}]:
        yield tr(
            "p is from a bootstrap test against the same model with one component fewer ({count} simulations).",
            count=min(test.simulations for test in tests),
        )
    if d > 1:
        yield tr(
            "The usual latent profile models are EEI (equal variances, no covariances), VVI (own variances, no "
            "covariances), EEE (equal variances and covariances) and VVV (own variances and covariances)."
        )


def posterior_listing(run: Run) -> Listing:
    """For the rows with each label, their mean probability of being in each group."""
    sums = run.labels.sums
    names = run.class_names[: run.grouped.classes]
    rows = [
        [name, f"{size:,.0f}", *("–" if np.isnan(mean) else f"{mean:.3f}" for mean in means)]
        for name, size, means in zip(names, sums.sizes, sums.average_posteriors)
    ]
    return Listing([tr("Label"), tr("Rows"), *names], rows)
