"""A methods paragraph, ready to paste into a paper."""

from gmm_studio import __version__
from gmm_studio.messages import tr
from gmm_studio.mixture.families import title_of
from gmm_studio.study.run import Run
from gmm_studio.study.settings import START_TITLES


def methods(run: Run) -> str:
    prepared = run.prepared
    settings = run.settings
    comparison = run.comparison
    data = prepared.data
    choice = prepared.choice
    sentences = [
        tr(
            "We fitted a Gaussian mixture with {k} components (covariance model {code}, “{shape}”) to {columns} "
            "(n = {n:,.0f}) by maximum likelihood, using the EM algorithm in GMM Studio {version}.",
            k=run.fit.k,
            code=run.family.code,
            shape=tr(title_of(run.family, data.d)),
            columns=", ".join(prepared.columns),
            n=data.total,
            version=__version__,
        )
    ]
    if choice.only:
        sentences.append(
            tr("Only rows in which {name} is {value} were used.", name=choice.only[0], value=choice.only[1])
        )
    if len(choice.left_out):
        sentences.append(tr("Rows were excluded by hand before fitting ({count:,}).", count=len(choice.left_out)))
    if choice.logs:
        sentences.append(tr("Natural logarithms were taken of {columns}.", columns=", ".join(sorted(choice.logs))))
    if choice.standardize:
        sentences.append(tr("Columns were standardised to unit variance."))
    if not data.complete:
        sentences.append(tr("Rows with some missing values were kept, and treated within EM as missing at random."))
    if comparison:
        sentences.append(
            tr(
                "We compared {count} models with {low} to {high} components by BIC.",
                count=len(comparison.candidates),
                low=comparison.ks[0],
                high=comparison.ks[1],
            )
        )
    if run.picked:
        sentences.append(tr("The fit reported here was selected by the authors from those that the search found."))
    elif settings.start == "best":
        sentences.append(
            tr("The best non-degenerate solution from many starts was kept (seed {seed}).", seed=settings.seed)
        )
    else:
        sentences.append(
            tr("The start was “{start}” (seed {seed}).", start=tr(START_TITLES[settings.start]), seed=settings.seed)
        )
    if settings.holds:
        sentences.append(tr("Some parameters were held at their starting values."))
    sentences += [
        run.outcome,
        tr(
            "The log-likelihood was {value:.2f} and BIC {bic:.2f}.",
            value=run.steps.last.log_likelihood,
            bic=run.criteria.bic,
        ),
        tr("Each row was assigned to the component with the highest posterior probability."),
    ]
    if run.cutoffs:
        sentences.append(tr("Cut-offs are the values at which the most probable component changes."))
    if run.intervals:
        sentences.append(
            tr(
                "95% intervals are percentiles of {count} nonparametric bootstrap resamples.",
                count=run.intervals.resamples - run.intervals.failed,
            )
        )
    if run.test:
        sentences.append(
            tr(
                "A parametric bootstrap likelihood-ratio test of {k} against {more} components gave p = {p:.3g}.",
                k=run.test.k,
                more=run.test.k + 1,
                p=run.test.p_value,
            )
        )
    return " ".join(sentences)
