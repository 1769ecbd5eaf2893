"""Results as sentences."""

from gmm_studio.messages import tr
from gmm_studio.mixture.families import title_of
from gmm_studio.mixture.resampling import GroupTest
from gmm_studio.mixture.selection import Candidate
from gmm_studio.study.run import Sweep, ranked

CLOSE = 6  # a smaller gap in BIC is less than strong evidence (Kass and Raftery, 1995)


def model_name(candidate: Candidate, d: int) -> str:
    if candidate.k == 1:
        return tr("one group")
    return tr("{k} groups, “{shape}”", k=candidate.k, shape=tr(title_of(candidate.family, d)))


def verdict(comparison: Sweep, criterion: str = "bic") -> str:
    order = ranked(comparison, criterion)
    d = comparison.prepared.data.d
    if not comparison.complete:
        return tr("The comparison is not finished.")
    if not order:
        return tr("Every model collapsed, so none can be chosen.")
    best = order[0]
    rivals = dict[int, tuple[Candidate, float]]()
    for one in order:
        if one.k != best.k:
            rivals.setdefault(one.k, (one, getattr(one.criteria, criterion) - getattr(best.criteria, criterion)))
    sentences = [tr("{criterion} chooses {model}.", criterion=criterion.upper(), model=model_name(best, d))]
    close = [
        tr("{model} ({gap:.1f} behind)", model=model_name(one, d), gap=gap)
        for one, gap in rivals.values()
        if gap < CLOSE
    ]
    if close:
        sentences.append(tr("Too close to rule out: {rivals}.", rivals="; ".join(close[:3])))
    elif rivals:
        sentences.append(
            tr(
                "Any other number of groups is at least {gap:.0f} points behind.",
                gap=next(iter(rivals.values()))[1] // 1,
            )
        )
    if best.k == comparison.ks[1] > comparison.ks[0]:
        sentences.append(tr("That is the most that was tried, so there may be more."))
    return " ".join(sentences)


def meaning(test: GroupTest) -> str:
    if test.p_value <= 0.05:
        return tr(
            "{more} components fit better than {k} by more than chance explains (p = {p:.3g}, from {count} simulated "
            "tables). That can mean another group, or a group that is not bell-shaped.",
            more=test.k + 1,
            k=test.k,
            p=test.p_value,
            count=test.simulations,
        )
    return tr(
        "The data give no good evidence for {more} components over {k} (p = {p:.3g}, from {count} simulated tables). "
        "That does not prove that there are only {k}.",
        more=test.k + 1,
        k=test.k,
        p=test.p_value,
        count=test.simulations,
    )
