"""The sentences of the methods paragraph on how Find chose the number of groups."""

from collections.abc import Iterator

from gmm_studio.messages import mark, tr
from gmm_studio.mixture import Confidence, Stability, shows_in_the_values
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep


def finding_sentences(run: Run, sweep: Sweep) -> Iterator[str]:
    first = sweep.groupings[0]
    counts = [grouping.count for grouping in sweep.by_count]
    words = {"low": counts[0], "high": counts[-1], "seed": sweep.settings.seed}
    if not sweep.complete or not first.stability:
        yield tr("The number of groups was chosen among mixtures by BIC (Schwarz 1978; seed {seed}).", **words)
    else:
        yield from _method(sweep, words)
        yield tr(
            "This procedure selected {count} groups, and rated that answer as {rating}.",
            count=first.count,
            rating=tr(RATINGS[sweep.confidence or Confidence.UNCLEAR]),
        )
    if not run.origin.grouping:
        yield tr("We selected the reported model from among those that were tried.")
    elif run.origin.grouping is not first:
        yield tr("We report the partition into {count} groups instead.", count=run.origin.grouping.count)
    if run.grouping and run.grouping.stability and run.grouping.count > 1:
        yield tr("The stability of the reported partition was {value:.2f}.", value=run.grouping.stability.overall)
    if run.origin.grouping and (found := run.fit.search) and run.mixture.k > 1:
        yield tr(
            "Its model was refitted by maximum likelihood. In short runs, {reached} of {starts} new starts gave the "
            "same solution.",
            starts=found.starts,
            reached=found.optima[0].reached,
        )


def _method(sweep: Sweep, words: dict[str, int]) -> Iterator[str]:
    data = sweep.prepared.data
    if shows_in_the_values(data):
        yield tr(
            "To choose the number of groups, we took for each number from {low} to {high} the partition that agreed "
            "best across several mixture models (seed {seed}).",
            **words,
        )
        yield tr(
            "These were fitted with regularised covariances (Fraley and Raftery 2007), and overlapping components "
            "could be merged (Hennig 2010)."
        )
        yield tr(
            "Partitions were ranked by a score, calibrated on data with known groups, that combines the dip in density "
            "between groups, their gain over a single population, their sizes and BIC (Schwarz 1978)."
        )
    else:
        yield tr(
            "Models with {low} to {high} groups were compared by BIC, after a brief search of each (Schwarz 1978; "
            "seed {seed}).",
            **words,
        )
        if data.d:
            yield tr("A model was passed over if one population fitted a pair of its groups better.")
    yield tr(
        "A partition's stability was its mean adjusted Rand index (Hubert and Arabie 1985) with those of any other "
        "models and of {count} bootstrap refits.",
        count=Stability.RESAMPLES,
    )
    if sweep.groupings[0].is_like_a_trait:
        yield tr("A model with one continuous latent trait (Bock 1972) had a better BIC than any of these.")


RATINGS = {Confidence.CLEAR: mark("clear"), Confidence.LIKELY: mark("likely"), Confidence.UNCLEAR: mark("unclear")}
