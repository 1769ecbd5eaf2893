"""Results as sentences."""

import math
from collections.abc import Iterator

from gmm_studio.messages import listed, number, percent, tr
from gmm_studio.mixture import Criteria, Family, GroupTest, ModelOptimum
from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.results.models import answer_of, groups_in_words
from gmm_studio.results.subject import Subject
from gmm_studio.study.runs.run import Run, Sweep
from gmm_studio.study.runs.series import Changes, Outline, estimates_of, outlines_of
from gmm_studio.study.runs.summary import CountBars
from gmm_studio.study.wording import family_title, parts_title

MOST_RIVALS = 3
MOST_NAMED = 8
MISFIT = 0.01  # the p-value under which counts do not fit
MANY_STARTS = 5


def model_name(optimum: ModelOptimum, sweep: Sweep) -> str:
    model = optimum.model
    name = tr("one group") if model.k == 1 else tr("{count} groups", count=model.k)
    if model.k > 1 and (d := sweep.prepared.data.d):
        name = tr("{k} groups, “{shape}”", k=model.k, shape=family_title(model.family, d))
    parts = parts_title(sweep.without_given_logs(model))
    return tr("{model} with {parts}", model=name, parts=parts) if parts else name


def scored_name(optimum: ModelOptimum, score: float, sweep: Sweep, criterion: str) -> str:
    return f"{model_name(optimum, sweep)}: {criterion.upper()} {score:.1f}"


def verdict(sweep: Sweep, criterion: str = "bic") -> str:
    return " ".join(filter(None, verdict_sentences(sweep, criterion)))


def verdict_sentences(sweep: Sweep, criterion: str = "bic") -> list[str]:
    """The answer, and then what should temper it."""
    order = sweep.ranked(criterion)
    if not sweep.complete:
        so_far = sweep.groupings and tr("{groups}, so far.", groups=groups_in_words(sweep.groupings[0].count))
        return [so_far or tr("The comparison is not finished.")]
    if sweep.groupings:
        return answer_of(sweep)
    if not order:
        return [tr("Every model collapsed, so none can be chosen.")]
    best = order[0]
    return [
        tr("{criterion} chooses {model}.", criterion=criterion.upper(), model=model_name(best, sweep)),
        _rivals(sweep, order, criterion),
        tr("A skewed or curved group can be counted as several.") if best.k > 1 and sweep.prepared.data.d else "",
        _set_aside(sweep, best, criterion),
        _edge(sweep, best),
    ]


def _rivals(sweep: Sweep, order: list[ModelOptimum], criterion: str) -> str:
    best = order[0]
    by_k = {optimum.k: optimum for optimum in reversed(order) if optimum.k != best.k}
    gaps = {
        optimum: optimum.score(criterion) - best.score(criterion) for optimum in order if by_k.get(optimum.k) is optimum
    }
    close = [
        tr("{model} ({gap:.1f} behind)", model=model_name(optimum, sweep), gap=gap)
        for optimum, gap in gaps.items()
        if gap < Criteria.CLOSE
    ]
    if close:
        return tr("Too close to rule out: {rivals}.", rivals="; ".join(close[:MOST_RIVALS]))
    if gaps:
        return tr("The best fit with another number is {gap:.0f} points behind.", gap=min(gaps.values()) // 1)
    return ""


def _set_aside(sweep: Sweep, best: ModelOptimum, criterion: str) -> str:
    better = [
        optimum for optimum in sweep.optima if optimum.degenerate and optimum.score(criterion) < best.score(criterion)
    ]
    if not better:
        return ""
    return tr(
        "Models that scored better ({count}) were set aside: in each, a group had shrunk onto tied values or a few "
        "rows.",
        count=len(better),
    )


def _edge(sweep: Sweep, best: ModelOptimum) -> str:
    least, most = sweep.tried
    if least == most:
        return ""
    if best.k == most:
        return tr("No more than {k} were tried, so there may be more.", k=most)
    if best.k == least > 1:
        return tr("No fewer than {k} were tried, so there may be fewer.", k=least)
    if not any(optimum.k > best.k for optimum in sweep.ranked()):
        return tr("Every model with more components collapsed, so more groups are not ruled out.")
    return ""


def choice_of_model(run: Run) -> list[str]:
    """How the run came by its number of groups. Where the user overruled a verdict, that is said first."""
    sweep = run.sweep
    groups = groups_in_words(len(run.groups))
    codes = {notice.code for notice in run.analyses.notices}
    is_the_programs_answer = sweep and not run.origin.picked
    if "mostly_background" in codes or ("collapsed" in codes and is_the_programs_answer):
        return [tr("This model does not describe these data.")]
    if joined_by_hand(run):
        lead = tr("{groups}, as you joined the components.", groups=groups)
    elif sweep and run.origin.picked:
        lead = tr("{groups}, as you chose.", groups=groups)
    elif sweep:
        return [*filter(None, verdict_sentences(sweep))]
    else:
        shares = run.summary.whole_shares.values[: len(run.groups)]
        lead = tr("{groups}.", groups=groups)
        if len(shares) > 1 and run.summary.is_identified:
            lead = tr("{groups}, with shares of {shares}.", groups=groups, shares=listed([*map(percent, shares)]))
        return [lead, tr("Their number was set by hand; Find would test it.")]
    if not sweep or not sweep.complete:
        return [lead]
    return [lead, tr("The program's own answer was: {answer}", answer=verdict_sentences(sweep)[0])]


def joined_by_hand(run: Run) -> bool:
    """Whether the components are grouped otherwise than the program left them."""
    return run.partition != run.first_partition


def p_text(test: GroupTest) -> str:
    """A p that no simulated table reached is only a bound. It is rounded up, so that it stays one."""
    if test.is_bound:
        digits = 2 - math.floor(math.log10(test.p_value))
        return f"p ≤ {math.ceil(round(test.p_value * 10**digits, 6)) / 10**digits:g}"
    return f"p = {test.p_value:.3g}"


def meaning(run: Run) -> str:
    """Of the test for one more group."""
    test = run.analyses.test
    assert test
    words = {"more": test.k + 1, "k": test.k, "p": p_text(test), "count": test.simulations}
    if test.p_value <= 0.05:
        sentence = tr(
            "{more} components fit better than {k} by more than chance explains ({p}, from {count} simulated "
            "tables). That can mean another group, or a group that is not normal.",
            **words,
        )
    else:
        sentence = tr(
            "The data give no good evidence for {more} components over {k} ({p}, from {count} simulated tables). "
            "That does not prove that there are only {k}.",
            **words,
        )
    return " ".join(filter(None, [sentence, holds_in_test(run)]))


def holds_in_test(run: Run) -> str:
    if not run.analyses.test or not run.fit.model.holds:
        return ""
    if run.analyses.test.kept_holds:
        return tr("The held parameters stayed held in both models.")
    return tr("The held parameters were let go in both models.")


def fit_verdict(run: Run) -> str:
    """Whether the data look like tables drawn from the fit."""
    check = run.analyses.check
    assert check
    if check.fits:
        sentence = tr("Yes, as far as single columns show: each is spread as the model predicts.")
    else:
        names = [name for name, outside in zip(run.prepared.columns, check.outside) if outside.any()]
        p = check.p_value
        sentence = tr(
            "Not fully. The values of {names} are not spread as the model predicts ({p}). Its means and shares may "
            "be off: try another scale, heavy tails or more groups.",
            names=listed(names[:MOST_NAMED] + [tr("others")] * (len(names) > MOST_NAMED)),
            p=f"p ≤ {p:.2g}" if p * (check.simulations + 1) < 1.5 else f"p = {p:.2g}",
        )
    if check.rows < round(run.prepared.data.total):
        sentence += " " + tr("A random {count:,} rows were checked.", count=check.rows)
    return sentence


def count_verdicts(run: Run) -> Iterator[tuple[bool, str]]:
    """For each column of counts with enough different values to test: whether it fails, and the sentence."""
    for bars in CountBars.all_of(run.prepared):
        if (p := bars.misfit(run.grouped)) is None:
            continue
        words = {"name": bars.name, "p": "p < 0.001" if p < 0.001 else f"p = {p:.2g}"}
        if p < MISFIT:
            yield True, tr("The counts in {name} differ from what the model expects (χ² test, {p}).", **words)
        else:
            yield False, tr("The counts in {name} are about what the model expects (χ² test, {p}).", **words)


def worst_news(run: Run) -> Iterator[str]:
    """What a reader of the verdict alone must not miss."""
    if run.analyses.check and not run.analyses.check.fits:
        yield f"{tr('Does it fit?')} {fit_verdict(run)}"
    yield from (sentence for fails, sentence in count_verdicts(run) if fails)
    search = run.fit.search
    if search and (search.starts or 0) >= MANY_STARTS and run.mixture.k > 1 and (run.grouping or not run.origin.picked):
        others = search.optima[0].reached - (not run.origin.grouping)
        if others <= 0:
            yield tr(
                "No other start reached this fit ({starts} were tried), so a better one may have been missed.",
                starts=search.starts,
            )


def change_blocks(subject: Subject) -> Iterator[Block]:
    changes = subject.changes
    assert changes
    table = subject.run.prepared.table
    yield Paragraph(
        tr(
            "The analysis was repeated on {name}, which has {now:,} rows where there were {before:,}. New rows: "
            "{added:,}. Gone: {removed:,}. An edited row counts as both.",
            name=table.name,
            now=table.data_rows,
            before=changes.rows_before,
            added=changes.added,
            removed=changes.removed,
        )
    )
    yield from _changed_models(subject, changes)
    before = {(estimate.where, estimate.group): estimate for estimate in changes.before}
    now = {(estimate.where, estimate.group): estimate for estimate in estimates_of(subject.fitted)}
    rows = []
    for key in now | before:
        pair = before.get(key), now.get(key)
        centres = [estimate.centre if estimate else None for estimate in pair]
        size = max((abs(centre) for centre in centres if centre), default=1) / 10
        shares = [f"{estimate.share:.1%}" if estimate else "–" for estimate in pair]
        rows.append([*key, *shares, *("" if centre is None else number(centre, size) for centre in centres)])
    headings = ["", tr("Group"), tr("Share before"), tr("Share now"), tr("Median before"), tr("Median now")]
    first = int(not any(row[0] for row in rows))
    yield Listing(headings[first:], [row[first:] for row in rows], tuple(range(2 - first)))
    if subject.run.mixture.d > 1:
        yield Paragraph(tr("The medians are of {name}.", name=subject.run.prepared.columns[0]), "note")


def _changed_models(subject: Subject, changes: Changes) -> Iterator[Paragraph]:
    earlier = {model.where: model for model in changes.models_before}
    d = subject.run.mixture.d
    for now in outlines_of(subject.fitted):
        if (before := earlier.get(now.where, now)) != now:
            text = tr(
                "The model has changed. It was {before}, and is now {now}.",
                before=_named(before, d),
                now=_named(now, d),
            )
            yield Paragraph(tr("{name}: {text}", name=now.where, text=text) if now.where else text, "warning")


def _named(model: Outline, d: int) -> str:
    clauses = [
        f"K = {model.k}",
        f"“{family_title(Family.of(model.covariance), d)}”" if d else "",
        tr("heavy tails") if model.heavy_tails else "",
        tr("background") if model.background else "",
        tr("another scale for {names}", names=tr(", ").join(model.scaled)) if model.scaled else "",
    ]
    return " + ".join(filter(None, clauses))
