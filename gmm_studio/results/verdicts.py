"""Results as sentences."""

import math

from gmm_studio.messages import mark, percent, tr
from gmm_studio.mixture import (
    CLOSE,
    Basis,
    GroupedMixture,
    GroupTest,
    ModelOptimum,
    Reading,
    Variant,
    skewed_groups,
)
from gmm_studio.results.cells import apart_notes
from gmm_studio.study.jobs.fitting import first_partition, found_partition
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.study.wording import family_title, parts_title

MOST_RIVALS = 3
VISIBLY_HEAVY = 30  # degrees of freedom; a t component with more looks normal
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


def model_name(optimum: ModelOptimum, sweep: Sweep) -> str:
    """Find's models count components, since it may join them."""
    model = optimum.model
    shape = family_title(model.family, sweep.prepared.data.d)
    if sweep.plan.is_find:
        name = tr("one bell") if model.k == 1 else tr("{k} bells, “{shape}”", k=model.k, shape=shape)
    else:
        name = tr("one group") if model.k == 1 else tr("{k} groups, “{shape}”", k=model.k, shape=shape)
    parts = parts_title(Variant.of(model))
    return tr("{model} with {parts}", model=name, parts=parts) if parts else name


def scored_name(optimum: ModelOptimum, score: float, sweep: Sweep, criterion: str) -> str:
    return f"{model_name(optimum, sweep)}: {criterion.upper()} {score:.1f}"


def verdict(sweep: Sweep, criterion: str = "bic") -> str:
    return " ".join(filter(None, verdict_sentences(sweep, criterion)))


def verdict_sentences(sweep: Sweep, criterion: str = "bic") -> list[str]:
    """The answer, and then what should temper it."""
    order = sweep.ranked(criterion)
    if not sweep.complete:
        so_far = sweep.readings and tr("So far: {answer}", answer=description(sweep.readings[0]))
        return [so_far or "", tr("The comparison is not finished.")]
    if not order:
        return [tr("Every model collapsed, so none can be chosen.")]
    if sweep.plan.is_find and criterion == "bic":
        best = sweep.readings[0].optimum
        sentences = [description(sweep.readings[0]), _certainty(sweep.readings[0]), _other_readings(sweep)]
    else:
        best = order[0]
        sentences = [
            tr("{criterion} chooses {model}.", criterion=criterion.upper(), model=model_name(best, sweep)),
            _rivals(sweep, order, criterion),
            tr("This counts bells: a skewed or curved group can take several.") if best.k > 1 else "",
        ]
    return [*sentences, *apart_notes(sweep.prepared), _set_aside(sweep, best, criterion), _edge(sweep, best)]


def brief_verdict(sweep: Sweep) -> list[str]:
    """For beside the thumbnails, which show the other readings themselves."""
    return [sentence for sentence in verdict_sentences(sweep) if sentence != _other_readings(sweep)]


def _rivals(sweep: Sweep, order: list[ModelOptimum], criterion: str) -> str:
    best = order[0]
    by_k = {one.k: one for one in reversed(order) if one.k != best.k}
    gaps = {one: one.score(criterion) - best.score(criterion) for one in order if by_k.get(one.k) is one}
    close = [
        tr("{model} ({gap:.1f} behind)", model=model_name(one, sweep), gap=gap)
        for one, gap in gaps.items()
        if gap < CLOSE
    ]
    if close:
        return tr("Too close to rule out: {rivals}.", rivals="; ".join(close[:MOST_RIVALS]))
    if gaps:
        return tr("The best fit with another number is {gap:.0f} points behind.", gap=min(gaps.values()) // 1)
    return ""


def _set_aside(sweep: Sweep, best: ModelOptimum, criterion: str) -> str:
    better = [one for one in sweep.optima if one.degenerate and one.score(criterion) < best.score(criterion)]
    if not better:
        return ""
    return tr(
        "Models that scored better ({count}) were set aside, because a bell in each had collapsed onto tied values "
        "or too few rows.",
        count=len(better),
    )


def _edge(sweep: Sweep, best: ModelOptimum) -> str:
    least, most = sweep.tried
    if least == most:
        return ""
    if best.k == most:
        return tr("It has the most bells that were tried ({k}), so there may be more.", k=most)
    if best.k == least > 1:
        return tr("It has the fewest bells that were tried ({k}), so there may be fewer.", k=least)
    if not any(one.k > best.k for one in sweep.ranked()):
        return tr("Every model with more bells collapsed, so more groups are not ruled out.")
    return ""


def description(reading: Reading) -> str:
    """Such as "Two groups, both skewed, and about 6% background."."""
    mixture = reading.optimum.final
    count = reading.count
    parts = [tr(NUMBERS[count - 1]) if count <= len(NUMBERS) else tr("{count} groups", count=count)]
    skewed = int(skewed_groups(GroupedMixture(mixture, reading.partition), reading.optimum.transforms).sum())
    if count < mixture.k and mixture.d > 1:
        skewed = 0  # a curved group is skewed in some column, but that is not what one would say of it
    if 0 < skewed < count:
        parts.append(tr("{count} of them skewed", count=skewed))
    elif skewed:
        parts.append({1: tr("skewed"), 2: tr("both skewed")}.get(count, tr("all skewed")))
    if mixture.tails is not None and mixture.tails < VISIBLY_HEAVY:
        parts.append(tr("with heavy tails"))
    if count < mixture.k:
        parts.append(tr("made of {k} bells", k=mixture.k))
    if mixture.background is not None:
        # This is the search's share. The run that is played from it can differ in the decimal.
        share = f"{mixture.background:.0%}" if mixture.background >= 0.01 else percent(mixture.background)
        parts.append(tr("and about {share} background", share=share))
    return tr("{clauses}.", clauses=tr(", ").join(parts))


def reading_title(reading: Reading) -> str:
    """A few words, for under a thumbnail."""
    count = reading.count
    if reading.basis is Basis.HILLS:
        return tr("1 hill") if count == 1 else tr("{count} hills", count=count)
    if count < reading.optimum.k:
        return tr("{count} groups", count=count)
    if count == 1:
        return tr("1 bell")
    if reading.hills < count:
        return tr("{count} overlapping bells", count=count)
    return tr("{count} separate bells", count=count)


def _certainty(reading: Reading) -> str:
    if reading.hills < reading.count:
        return tr("This number is not certain: it rests on the bells' shape, as the rows do not prove every valley.")
    return tr("A clear valley parts each from the others.") if reading.count > 1 else ""


def _other_readings(sweep: Sweep) -> str:
    others = [reading_title(reading) for reading in sweep.readings[1:]]
    return tr("Other readings: {readings}.", readings="; ".join(others)) if others else ""


def reading_of(run: Run) -> Reading | None:
    """The one of Find's readings that the run is, if it is any."""
    found = run.sweep.readings if run.sweep else ()
    return next(
        (one for one in found if one.optimum.model == run.fit.model and found_partition(run, one) == run.partition),
        None,
    )


def finding(run: Run) -> str:
    """Find's sentence for this run; empty if it was fitted or grouped otherwise, or stopped short of it."""
    reading = reading_of(run) if run.fit.converged else None
    return description(reading) if reading else ""


def doubt(run: Run) -> str:
    """What must be said beside Find's sentence, if its number may be wrong."""
    reading = reading_of(run) if run.fit.converged else None
    return _certainty(reading) if reading and reading.hills < reading.count else ""


def choice_of_model(run: Run) -> list[str]:
    """How the run came by its number of groups. Where the user overruled a verdict, that is said first."""
    sweep = run.sweep
    count = len(run.groups)
    if sweep:
        sentences = [*filter(None, verdict_sentences(sweep))]
    else:
        sentences = [tr("The number of components, {k}, was set by hand.", k=run.mixture.k)]
    if sweep and run.origin.picked:
        sentences.insert(
            0, tr("The fit shown here, with K = {k}, was picked by hand from a comparison of models.", k=run.mixture.k)
        )
    if joined_by_hand(run):
        sentences.insert(0, tr("The bells were grouped by hand, into {count}.", count=count))
    return sentences


def joined_by_hand(run: Run) -> bool:
    """Whether the components are grouped otherwise than the program left them."""
    return run.partition != first_partition(run)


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
            "{more} bells fit better than {k} by more than chance explains ({p}, from {count} simulated "
            "tables). That can mean another group, or a group that is not bell-shaped.",
            **words,
        )
    else:
        sentence = tr(
            "The data give no good evidence for {more} bells over {k} ({p}, from {count} simulated tables). "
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
        sentence = tr(
            "It fits, as far as single columns show: all of them stay within the band of {count} simulated tables.",
            count=check.simulations,
        )
    else:
        names = [name for name, outside in zip(run.prepared.columns, check.outside) if outside.any()]
        sentence = tr(
            "It does not quite fit: the values of {names} leave the band of {count} simulated tables, as happens by "
            "chance 1 time in 20.",
            names=", ".join(names[:8]),
            count=check.simulations,
        )
    if check.rows < round(run.prepared.data.total):
        sentence += " " + tr("A random {count:,} rows were checked.", count=check.rows)
    return sentence
