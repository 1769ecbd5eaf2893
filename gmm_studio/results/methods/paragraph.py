"""A methods paragraph, ready to paste into a paper. Each sentence comes from the run's record of what happened."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gmm_studio import __version__
from gmm_studio.messages import listed, mark, percent, tr
from gmm_studio.mixture import BEST_OF_MANY, PROPORTIONAL, Ending, Family, Rule, Scale, Transform
from gmm_studio.results.facts import value_notes
from gmm_studio.results.methods.sentences import (
    conditions_sentences,
    finding_sentences,
    predictor_sentences,
    question_sentences,
    role_sentences,
)
from gmm_studio.results.series import series_summary
from gmm_studio.results.tables import failed_resamples
from gmm_studio.results.verdicts import holds_in_test, joined_by_hand, p_text
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.diagnoses.fits import collapsed_components
from gmm_studio.study.preparation.prepared import wanted_rows
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.study.recipe.options import Recipe, all_options
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions
from gmm_studio.study.runs.groups import component_names
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series

MOST_DESCRIBED = 4  # fits of a series
START_PHRASES = {
    "best": mark("K-Means on the scaled variables"),
    "kmeans++": mark("k-means++"),
    "kmeans": mark("K-Means"),
    "random": mark("random observations"),
}

SCALE_SENTENCES = {  # the sentence, and each column's part of it
    Scale.BOX_COX: (
        mark(
            "A power transformation (Box and Cox 1964), {how} and rescaled to keep the geometric mean, was applied to "
            "{columns}."
        ),
        mark("{name} (λ = {value:z.3f})"),
    ),
    Scale.YEO_JOHNSON: (
        mark("A power transformation (Yeo and Johnson 2000), {how}, was applied to {columns}."),
        mark("{name} (λ = {value:z.3f}, about {centre:.4g} and in units of {width:.4g})"),
    ),
    Scale.ASINH: (
        mark("The transformation asinh(x / c), with the cofactor c {how}, was applied to {columns}."),
        mark("{name} (c = {value:.4g})"),
    ),
}


def methods(run: Run, questions: Questions = NO_QUESTIONS) -> str:
    if run.origin.applied:
        return tr(
            "Each observation was assigned to the group with the highest posterior probability under a mixture model "
            "that had been fitted earlier ({name}), in GMM Studio {version}.",
            name=run.origin.applied,
            version=__version__,
        )
    decisions = Decisions(run.prepared.table, run.prepared.choice, questions.columns)
    of_the_cells = partial(_cells, decisions=decisions)
    of_the_data = _model, role_sentences, conditions_sentences, _rows, of_the_cells, _intervals, _scales
    of_the_fit = _comparison, _starts, _holds, _outcome, _scores, _labels, _analyses
    sentences = [sentence for part in (*of_the_data, *of_the_fit) for sentence in part(run)]
    return " ".join(
        filter(None, [*sentences, *question_sentences(run, questions), *predictor_sentences(run, questions)])
    )


def series_methods(series: Series, questions: Questions) -> list[str]:
    """A paragraph on the whole, and one on each fit; or on the first alone, if there are many."""
    described = series.fitted if len(series.fitted) <= MOST_DESCRIBED else series.fitted[:1]
    opening = " ".join(series_summary(series))
    if described != series.fitted:
        opening += " " + tr("The first fit is described as an example.")
    return [opening, *(tr("{name}: {text}", name=slot.title, text=methods(run, questions)) for slot, run in described)]


def _model(run: Run) -> Iterator[str]:
    model = run.fit.model
    words = {
        "k": model.k,
        "code": model.family.code,
        "shape": _constraints(model.family, run.mixture.d),
        "columns": listed(run.prepared.by_row.columns),
        "n": run.prepared.data.total,
        "version": __version__,
    }
    if not run.mixture.d:
        yield tr(
            "We fitted {model} with K = {k} to {names} (n = {n:,.0f}), using the EM "
            "algorithm (Dempster, Laird and Rubin 1977) in GMM Studio {version}.",
            model=tr("a latent class model (Goodman 1974)") if run.prepared.design.answers else tr("a finite mixture"),
            names=listed(name for _, name in run.prepared.choice.roles),
            **words,
        )
        return
    mixture = tr("a mixture of Student t distributions") if model.heavy_tails else tr("a Gaussian mixture")
    components = tr("one component") if model.k == 1 else tr("{k} components", k=model.k)
    if model.family is PROPORTIONAL:
        words["rule"] = tr("SDs in proportion to the means")
    else:
        words["rule"] = tr("{shape}; model {code} of Celeux and Govaert 1995", **words)
    yield tr(
        "We fitted {mixture} with {components} ({rule}) to "
        "{columns} (n = {n:,.0f}), using the EM algorithm (Dempster, Laird and Rubin 1977) in GMM Studio {version}.",
        mixture=mixture,
        components=components,
        **words,
    )
    if model.heavy_tails:
        yield tr(
            "The components shared {tails:.3g} degrees of freedom (Peel and McLachlan 2000).", tails=run.mixture.tails
        )
    if model.background:
        yield tr(
            "A further component, uniform over the range of the data, took {share} of the observations as "
            "background (Banfield and Raftery 1993).",
            share=percent(run.mixture.background),
        )
        if run.mixture.strays and not run.mixture.strays.is_even:
            yield from _blend(run)


def _constraints(family: Family, d: int) -> str:
    """In the terms that papers use for mclust's letters."""
    if d <= 1:
        return tr("unequal variances") if family.own_volume else tr("equal variances")
    words = {Rule.EQUAL: tr("equal"), Rule.VARIES: tr("varying")}
    volume, shape, orientation = (words.get(rule) for rule in (family.volume, family.shape, family.orientation))
    if not shape:
        return tr("spherical covariances of {volume} volume", volume=volume)
    if not orientation:
        return tr("diagonal covariances of {volume} volume and {shape} shape", volume=volume, shape=shape)
    if family.code in ("EEE", "VVV"):
        return tr("a common covariance matrix") if family.is_shared else tr("unconstrained covariances")
    return tr(
        "covariances of {volume} volume, {shape} shape and {orientation} orientation",
        volume=volume,
        shape=shape,
        orientation=orientation,
    )


def _blend(run: Run) -> Iterator[str]:
    if any(run.prepared.transforms):
        yield tr("It was a fitted blend of two such densities, one on the fitted scale and one in the recorded units.")
    if run.prepared.data.has_open_ends.any():
        yield tr("The part of it that lay beyond each limit was estimated, up to as much as lay within the limits.")


def _rows(run: Run) -> Iterator[str]:
    """Accounts for every row of data that was not fitted, and every column."""
    prepared = run.prepared.by_row
    table = prepared.table
    choice = prepared.choice
    eligible = wanted_rows(table, replace(choice, left_out=RowSet()))
    by_hand = int(eligible[choice.left_out.rows].sum())
    eligible[choice.left_out.rows] = False
    uncounted = int((eligible & ~(table.numbers(choice.amounts) > 0)).sum()) if choice.amounts else 0
    empty = int(eligible.sum()) - uncounted - prepared.data.rows - sum(len(group.rows) for group in prepared.apart)
    if prepared.data.rows < table.data_rows:
        yield tr("Of {rows:,} observations, {used:,} were analysed.", rows=table.data_rows, used=prepared.data.rows)
    if choice.filters:
        yield tr(
            "Only observations in which {conditions} were used.",
            conditions=tr(" and ").join(choice.filters.descriptions),
        )
    if by_hand:
        yield tr("{count:,} observations were excluded manually before fitting.", count=by_hand)
    if uncounted:
        yield tr("{count:,} observations were dropped for a zero or missing count or weight.", count=uncounted)
    if empty and (choice.adjust or choice.subject or choice.exposure):
        yield tr("{count:,} observations were dropped for lack of a covariate or of any value.", count=empty)
    elif empty:
        yield tr("{count:,} observations were dropped for lack of any value.", count=empty)
    for notice in prepared.notices:
        if notice.code == "text_cells":
            yield tr(
                "Non-numeric entries of {name}, such as “{example}”, were treated as missing (n = {count:,}).",
                **notice.message.arguments,
            )
    if not prepared.data.complete:
        yield tr(
            "Incomplete observations (n = {count:,}) were kept, and their missing values treated as missing at random.",
            count=int(np.isnan(prepared.data.values).any(0).sum()),
        )
    if idle := [name for name in choice.columns if name not in prepared.columns]:
        yield tr("Variables that were empty, constant or redundant were omitted ({names}).", names=", ".join(idle))


def _intervals(run: Run) -> Iterator[str]:
    prepared = run.prepared
    data = prepared.data
    if "compensated" in prepared.table.found:
        yield tr("The fluorescence channels were compensated with the spillover matrix in the FCS file.")
    if "uncompensated" in prepared.table.found:
        yield tr("The fluorescence channels were not compensated.")
    if not data.most_intervals:
        return
    yield tr("Censored values and classes entered the likelihood as the probabilities of their intervals.")
    if data.most_intervals > 1 and not run.family.is_upright:
        yield tr(
            "Where an observation had several (n = {count:,}), that was approximated (Mendell and Elston 1974).",
            count=int((data.is_interval.sum(0) > 1).sum()),
        )


def _cells(run: Run, decisions: Decisions) -> Iterator[str]:
    """What the program decided, with its evidence, and then what the user said."""
    prepared = run.prepared.by_row
    yield from (str(notice.message) for notice in decisions.notices if notice.is_done)
    choice = replace(decisions.by_hand, columns=prepared.columns)
    rules = choice.rules.for_columns([*prepared.choice.read, *decisions.others])
    recipe = Recipe(replace(choice, rules=rules, **choice.scale_fields({})), run.settings)
    yield from (option.said(option.value_in(recipe)) for option in all_options())
    yield from value_notes(prepared.table, choice, prepared.columns)


def _scales(run: Run) -> Iterator[str]:
    """One sentence for all the columns that were treated alike."""
    alike: dict[tuple[Scale, bool], dict[str, Transform]] = {}
    for column, (name, transform) in enumerate(zip(run.prepared.columns, run.prepared.transforms)):
        alike.setdefault((transform.kind, column in run.fit.model.scales), {})[name] = transform
    for (kind, is_fitted), columns in alike.items():
        how = tr("estimated with the mixture") if is_fitted else tr("fixed beforehand")
        if kind in SCALE_SENTENCES:
            sentence, item = SCALE_SENTENCES[kind]
            items = (
                tr(item, name=name, value=transform.parameter, centre=transform.centre, width=transform.width)
                for name, transform in columns.items()
            )
            yield tr(sentence, how=how, columns=listed(items))


def _comparison(run: Run) -> Iterator[str]:
    if not (sweep := run.sweep):
        return
    if sweep.groupings:
        yield from finding_sentences(run, sweep)
        return
    least, most = sweep.tried
    words = {"count": len(sweep.optima), "low": least, "high": most, "seed": sweep.settings.seed}
    if least == most:
        yield tr("We compared {count} models with K = {low} by BIC (Schwarz 1978; seed {seed}).", **words)
    else:
        yield tr(
            "We compared {count} models with {low} to {high} components by BIC (Schwarz 1978; seed {seed}).", **words
        )
    if len(families := {optimum.model.family for optimum in sweep.optima}) > 1:
        yield tr("They spanned {count} covariance models.", count=len(families))
    yield tr("Models that fell far behind were not run to convergence.")
    if degenerate := sum(optimum.degenerate for optimum in sweep.optima):
        yield tr("Models with a degenerate component ({count}) were ranked last.", count=degenerate)
    if not sweep.complete:
        yield tr("The comparison was stopped before its end.")
    if run.origin.picked:
        yield tr("We selected the reported model from among them.")
    else:
        yield tr("The model with the lowest BIC was refitted from further starts, and is reported.")


def _starts(run: Run) -> Iterator[str]:
    settings = run.settings
    found = run.fit.search
    if settings.given:
        yield tr("EM was started from manually chosen parameters.")
    if not found or run.origin.grouping:
        return
    kind = tr(START_PHRASES[settings.start])
    if run.mixture.k == 1 or found.starts == 1:
        yield tr("EM was run from one start ({kind}; seed {seed}).", kind=kind, seed=settings.seed)
        return
    kind = tr("of varied kinds") if settings.start == BEST_OF_MANY else kind
    count = tr("several") if found.starts is None else f"{found.starts:,}"
    yield tr(
        "EM was run from {count} starts ({kind}; seed {seed}), of which the more promising were continued.",
        count=count,
        kind=kind,
        seed=settings.seed,
    )
    if found.moves:
        yield tr(
            "Another {count:,} starts were made by splitting and merging components of the best fits.",
            count=found.moves,
        )
    if found.sample_rows:
        yield tr(
            "That search used {count:,} of the observations, and the final run all of them.", count=found.sample_rows
        )
    if found.starts and run.prepared.data.has_rare_pattern.any():
        yield tr("Missing values could be imputed during that search, but not in the final run.")
    if run.origin.picked and not run.sweep:
        yield tr("We selected the reported solution from among those found.")
    elif run.fit.is_the_best_found and not collapsed_components(run):
        yield tr("The non-degenerate solution with the highest likelihood was kept.")


def _holds(run: Run) -> Iterator[str]:
    holds = run.fit.model.holds
    names = component_names(run.groups)
    by_part = {
        mark("the share of component {name}"): holds.weights,
        mark("the mean of component {name}"): holds.means,
        mark("the SD of component {name}"): holds.spreads,
    }
    held = [
        tr(template, name=names[component])
        for template, components in by_part.items()
        for component in sorted(components)
    ]
    if holds.tails:
        held.append(tr("the degrees of freedom"))
    if holds.background:
        held.append(tr("the share of the background"))
    if held:
        yield tr("These were held at their starting values: {parameters}.", parameters="; ".join(held))


def _outcome(run: Run) -> Iterator[str]:
    stopping = run.settings.stopping
    count = run.steps.last.iteration
    if run.fit.ending is Ending.LIKELIHOOD:
        yield tr(
            "EM converged after {count} iterations, with the log-likelihood within an estimated {tolerance:.2g} of its "
            "limit.",
            count=count,
            tolerance=stopping.enough(run.prepared.data),
        )
    elif run.fit.ending is Ending.PARAMETERS:
        yield tr(
            "EM converged after {count} iterations, when no parameter changed by {tolerance:.2g} or more.",
            count=count,
            tolerance=stopping.tolerance,
        )
    else:
        yield tr("EM was stopped at iteration {count}, without meeting a rule for convergence.", count=count)
    if components := collapsed_components(run):
        yield tr(
            "The solution is degenerate: component {name} collapsed onto tied values or too few points, so its "
            "likelihood is inflated.",
            name=component_names(run.groups)[components[0]],
        )


def _scores(run: Run) -> Iterator[str]:
    """A reader who standardises the columns gets other figures, so those are given too."""
    data = run.prepared.data
    log_likelihood = run.fit.log_likelihood
    yield tr(
        "For the values as recorded, the log-likelihood was {value:.2f} and BIC {bic:.2f} (−2 log L + {count} ln n).",
        value=run.fit.log_likelihood_original,
        bic=run.original_criteria.bic,
        count=run.fit.free_parameters,
    )
    if data.stats.standardized:
        shift = float(data.exact_cells @ np.log(data.stats.unit))
        yield tr(
            "For the standardised values, they were {value:.2f} and {bic:.2f}.",
            value=log_likelihood + shift,
            bic=run.criteria.bic - 2 * shift,
        )


def _labels(run: Run) -> Iterator[str]:
    if joined_by_hand(run):
        yield tr("We merged the components into {count} groups.", count=len(run.groups))
    elif run.grouped.has_joins:
        yield tr(
            "The components were merged into {count} groups, as in that partition.",
            count=len(run.groups),
        )
    if run.fit.model.background:
        yield tr(
            "Each observation was assigned to the group, or the background, with the highest posterior probability."
        )
    elif len(run.groups) > 1:
        yield tr("Each observation was assigned to the group with the highest posterior probability.")
    if run.summary.cutoffs:
        yield tr("Cut-offs are the values at which the most probable group changes.")


def _analyses(run: Run) -> Iterator[str]:
    if intervals := run.bootstrap:
        yield tr(
            "95% intervals are percentiles of {count} nonparametric bootstrap resamples (Efron 1979), each fitted "
            "from the reported solution.",
            count=intervals.resamples,
        )
        yield failed_resamples(intervals)
    elif run.summary.intervals:
        yield tr(
            "95% intervals are from the observed information, on the log scale for SDs and rates and the logit "
            "scale for proportions."
        )
        if run.prepared.data.stats.weighted:
            yield tr("They allowed for the weights by a sandwich estimate.")
    if tests := run.analyses.k_tests:
        yield tr(
            "Models were tested against the same with one component fewer by a parametric bootstrap likelihood-ratio "
            "test (McLachlan 1987), on {count} simulated data sets each.",
            count=min(test.test.simulations for test in tests),
        )
    if test := run.analyses.test:
        yield tr(
            "A parametric bootstrap likelihood-ratio test (McLachlan 1987) of {k} against {more} components, on "
            "{count} simulated data sets, gave {p}.",
            k=test.k,
            more=test.k + 1,
            count=test.simulations,
            p=p_text(test),
        )
        yield holds_in_test(run)
