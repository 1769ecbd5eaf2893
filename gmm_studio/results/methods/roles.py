"""The sentences of the methods paragraph on errors, adjusters, categories and predictors."""

from collections.abc import Iterator

from gmm_studio.messages import UserError, listed, mark, tr
from gmm_studio.mixture import Regression
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.questions import Questions
from gmm_studio.study.runs.predictors import prediction_of, reference_in
from gmm_studio.study.runs.run import Run

ERROR_PHRASES = {
    "sd": mark("one SD"),
    "2sd": mark("two SDs"),
    "percent": mark("one SD as a percentage of the value"),
    "variance": mark("a variance"),
}


def role_sentences(run: Run) -> Iterator[str]:
    prepared = run.prepared
    choice = prepared.choice
    errors = {name: source for name, source in sorted(choice.errors) if name in prepared.columns}
    if errors:
        yield tr(
            "Each value of {names} had a known, independent, normal measurement error ({sources}, given as {kind}), "
            "whose variance was added to that of its component (Bovy, Hogg and Roweis 2011).",
            names=listed(errors),
            sources=", ".join(dict.fromkeys(errors.values())),
            kind=tr(ERROR_PHRASES[choice.errors_are]),
        )
    if any(transform and name in errors for name, transform in zip(prepared.columns, prepared.transforms)):
        yield tr("The errors were carried to the transformed scale by the delta method.")
    if choice.adjust:
        own = mark("Each component had its own linear regression on {names} (DeSarbo and Cron 1988).")
        common = mark("The components' means depended linearly on {names}, with coefficients common to all.")
        yield tr(own if run.fit.model.own_slopes else common, names=listed(choice.adjust))
    if prepared.data.roles.move_the_shares:
        yield tr(
            "The shares depended on them too, by a multinomial logistic regression (Dayton and Macready 1988), since "
            "that lowered BIC."
        )
    for columns in prepared.design.terms:
        if run.mixture.d or not columns.levels:  # a latent class model has begun with its answers
            yield tr(ROLES[columns.role].sentence, names=listed(columns.names))
    if (term := prepared.design.answers) and not term.totals(prepared.data.roles.cells[term].T).all():
        yield tr("Missing answers were treated as missing at random.")


def predictor_sentences(run: Run, questions: Questions) -> Iterator[str]:
    if not questions.predictors:
        return
    try:
        prediction = prediction_of(run, questions)
    except UserError:
        return
    yield tr(
        "Group membership was regressed on {names} (n = {count:,.0f}) in a second step (Bakk and Kuha 2018): "
        "a multinomial logistic regression with the components held as fitted and group {reference} as the reference.",
        names=listed(covariate.name for covariate in prediction.covariates),
        count=prediction.counts.sum(),
        reference=run.names[reference_in(run, questions)],
    )
    yield tr(
        "Its Wald tests and intervals included the variance of the first step, from {count} bootstrap resamples.",
        count=Regression.FIRST_STEP_RESAMPLES,
    )
