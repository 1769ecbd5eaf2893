"""The sentences of the methods paragraph on how Find chose the number of groups."""

from collections.abc import Iterator

from gmm_studio.messages import mark, tr
from gmm_studio.mixture import STABILITY_RESAMPLES, Confidence
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep


def finding_sentences(run: Run, sweep: Sweep) -> Iterator[str]:
    first = sweep.groupings[0]
    counts = [one.count for one in sweep.by_count]
    words = {"low": counts[0], "high": counts[-1], "seed": sweep.settings.seed}
    if not sweep.complete or not first.stability:
        yield tr("The number of groups was chosen among mixtures by BIC (Schwarz 1978; seed {seed}).", **words)
    else:
        yield tr(
            "For each number of groups from {low} to {high}, we took the partition that agreed best with those of "
            "several mixture models, fitted to a sample of the rows with regularised covariances (Fraley and Raftery "
            "2007; seed {seed}), either directly or by merging the components most often confused (Hennig 2010).",
            **words,
        )
        yield tr(
            "Its stability was its mean adjusted Rand index (Hubert and Arabie 1985) with the other models' partitions "
            "and with {count} bootstrap refits.",
            count=STABILITY_RESAMPLES,
        )
        yield tr(
            "The chance that all groups of a partition are distinct was scored from their number, its stability, its "
            "gain in BIC (Schwarz 1978), its overlap, its smallest group, and its fit against one skewed, flat or "
            "curved population, with weights calibrated on tables of known groups."
        )
        yield tr(
            "The number most likely to be the finest such partition was {count}, and that answer was rated {rating}.",
            count=first.count,
            rating=tr(RATINGS[sweep.confidence or Confidence.UNCLEAR]),
        )
    if not run.origin.grouping:
        yield tr("The model reported here was selected by the authors from among those that were tried.")
    elif run.origin.grouping is not first:
        yield tr("The authors chose the partition into {count} instead.", count=run.origin.grouping.count)
    if run.grouping and run.grouping.stability and run.grouping.count > 1:
        yield tr("The stability of the reported partition was {value:.2f}.", value=run.grouping.stability.overall)
    if run.origin.grouping and (found := run.fit.search) and run.mixture.k > 1:
        yield tr(
            "Its model was refitted by maximum likelihood; of {starts} fresh starts, {reached} reached the same fit.",
            starts=found.starts,
            reached=found.optima[0].reached,
        )


RATINGS = {Confidence.CLEAR: mark("clear"), Confidence.LIKELY: mark("likely"), Confidence.UNCLEAR: mark("unclear")}
