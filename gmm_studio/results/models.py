"""The choice of model, as latent profile papers report it."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture import GroupTest, Model, ModelRow
from gmm_studio.results.blocks import Listing
from gmm_studio.results.precision import as_shares
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import shape_title

SCORES = "AIC", "BIC", "SABIC", "ICL"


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
