"""Each of EM's five steps, in a sentence and in formulas with one row's numbers put in."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark, number, tr
from gmm_studio.mixture import NEVER, Ending, GroupedMixture, Mixture, Step
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.events import EventChart
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.groups import component_names, partition_of
from gmm_studio.study.runs.run import Run

MOST_CELLS = 10
FLOW = {
    Phase.START: mark("1 Start"),
    Phase.EXPECT: mark("2 E-step"),
    Phase.MAXIMISE: mark("3 M-step"),
    Phase.REPEAT: mark("4 Repeat"),
    Phase.LABEL: mark("5 Label"),
}


@dataclass(frozen=True, eq=False)
class RowArithmetic:
    """The E-step for one row. Each array has an entry for each component, and then for the background."""

    weights: Array  # those of the row's own level
    log_densities: Array
    log_terms: Array  # log πₖ p(x | k)
    log_sum: float
    responsibilities: Array
    distances: Array | None  # (G): to each K-Means centre


def arithmetic(request: PlotRequest, mixture: Mixture, place: int) -> RowArithmetic:
    row = request.projections.prepared.data.take([place])
    snapshot = request.snapshot
    kmeans = snapshot.kmeans.assigning if snapshot and snapshot.kmeans else None
    distances = None
    if kmeans:
        seen = request.projections.prepared.for_kmeans
        distances = np.sqrt(kmeans.squared_distances(seen.values[:, [place]], seen.stats.unit)[:, 0])
    responsibilities, log_sum = GroupedMixture.of(mixture).posterior(row)
    terms = GroupedMixture.of(mixture).log_joint(row)[:, 0]
    own = mixture.in_stratum(row.strata.codes[0]) if row.strata else mixture
    overall = GroupedMixture.of(mixture.with_parameters(priors=None))
    log_densities = overall.log_joint(row)[:, 0] - np.log(mixture.class_weights)
    return RowArithmetic(own.class_weights, log_densities, terms, float(log_sum[0]), responsibilities[:, 0], distances)


def from_log(value: float) -> str:
    """Four digits of exp(value), however small."""
    if value < NEVER / 2:
        return "0"
    if -9 < value < 12:
        return f"{math.exp(value):.4g}"
    power = math.floor(value / math.log(10))
    return f"{10 ** (value / math.log(10) - power):.3f}e{power}"


def tex(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


def example_row(run: Run | None, selected: Array | None = None) -> int:
    """The selected row, or else one that the final fit is unsure of."""
    if selected is not None and len(selected):
        return int(selected[0])
    return int(run.labels.certainty[:5_000].argmin()) if run and run.finished else 0


def row_words(prepared: Prepared, place: int) -> dict[str, object]:
    """Its number in Table, and its cells."""
    row = int(prepared.rows[place])
    cells = "; ".join(prepared.table.cell(name, row) or "–" for name in prepared.choice.modelled[:MOST_CELLS])
    return {"row": prepared.table.first_row + row, "cells": cells}


class Example:
    """One component, one row, and one column or question of a step."""

    def __init__(self, request: PlotRequest, step: Step, k: int) -> None:
        self.request = request
        self.prepared = prepared = request.projections.prepared
        self.step = step
        self.k = min(k, step.mixture.k - 1)
        self.i = f"{{{self.k + 1}}}"  # as a subscript
        self.column = request.view.columns(prepared.data.d)[0]
        kind = request.view.projection_for(prepared)
        self.is_of_answers = kind == "answers"
        self.bars = request.projection.bars if isinstance(request.projection, EventChart) else None
        place = example_row(request.run, request.selected)
        self.sums = arithmetic(request, step.mixture, place)
        self.weight = step.mixture.weights[self.k]
        self.words = {
            "group": component_names(request.groups)[self.k],
            "name": self._name,
            **row_words(prepared, place),
        }

    @property
    def _name(self) -> str:
        if self.bars:
            return self.bars.name
        if not self.is_of_answers:
            return self.prepared.columns[self.column]
        question = self.prepared.design.questions[0]
        return f"{question.name} = {question.levels[-1]}"

    @property
    def size(self) -> float:
        return self.weight * self.prepared.data.total

    @property
    def mean(self) -> float:
        return self.step.mixture.means[self.k, self.column]

    @property
    def variance(self) -> float:
        return self.step.mixture.spreads[self.k, self.column] ** 2

    @property
    def mean_text(self) -> str:
        spread = self.prepared.data.stats.spread[self.column]
        return tex(number(self.mean, max(math.sqrt(self.variance), spread / 1000)))

    @property
    def probability(self) -> float:
        """Of the first question's last answer."""
        term = self.prepared.design.answers
        assert term
        return self.step.mixture[term][self.k, term.spans[0].stop - 1]

    @property
    def parameters(self) -> str:
        i = self.i
        mixture = self.step.mixture
        parts = [f"\\pi_{i}={self.weight:.3f}"]
        if self.is_of_answers:
            parts.append(f"p_{i}={self.probability:.3f}")
        elif self.bars:
            rate, *dispersion = mixture[self.bars.term][self.k, self.bars.column :: self.bars.term.columns]
            parts += [f"\\lambda_{i}={tex(number(rate))}", *(f"d={tex(number(own))}" for own in dispersion)]
        else:
            parts.append(f"\\mu_{i}={self.mean_text}")
            if mixture.slopes is not None:
                parts.append(f"b_{i}={tex(number(mixture.slopes[self.k, self.column, 0]))}")
            parts.append(f"\\sigma_{i}^2={tex(number(self.variance))}")
        if mixture.tails is not None:
            parts.append(f"\\nu={mixture.tails:.3g}")
        return ",\\quad".join(f" {part}" for part in parts)

    def density(self, row: str, k: str) -> str:
        """A component's weight times its density. `row` is a subscript, or empty."""
        mixture = self.step.mixture
        roles = self.prepared.data.roles
        text = f"\\pi_{k}" + (f"(z{row})" if roles.move_the_shares else "\\,")
        if self.prepared.visits:
            return text + f"N(y{row}\\mid X{row}\\mu_{k},X{row}\\Sigma_{k} X{row}^T+s^2I)"
        if mixture.d:
            centre = f"\\mu_{k}" + (f"+b_{k}z{row}" if roles.adjusters is not None else "")
            spread = f"\\Sigma_{k}" + (f"+e{row}^2" if roles.errors is not None else "")
            family = "N" if mixture.tails is None else r"t_\nu"
            text += f"{family}(x{row}\\mid{centre},{spread})"
        if self.prepared.design.events:
            text += f"\\,P(y{row}\\mid\\lambda_{k} t{row})"
        return text + (f"{{\\prod}}_q\\,p_{k}(a_{{{row[1:]}q}})" if self.prepared.design.answers else "")

    @property
    def plus_background(self) -> str:
        return "" if self.step.mixture.background is None else r"+\pi_0/V"


@dataclass(frozen=True)
class Explanation:
    """One step in a sentence and in formulas."""

    phase: Phase
    sentence: str
    formulas: tuple[str, ...]  # LaTeX; they hold numbers only, never users' text


Explained = tuple[str, tuple[str, ...]]


def _start(example: Example) -> Explained:
    if example.is_of_answers:
        guess = tr("Guess each component's share, and its probability p of each answer a.")
    elif example.bars:
        guess = tr(
            "Guess each component's share, and its rate λ. A row's count y is expected to be λ times its exposure t."
        )
    elif example.prepared.visits:
        guess = tr("Guess each component's share, mean and SD. A subject's rows y scatter by s about its own curve.")
    elif example.prepared.design.adjusters:
        guess = tr("Guess each component's share, its SD, and its line, with the slope b along the adjuster z.")
    elif example.prepared.choice.errors:
        guess = tr("Guess each component's share, mean and SD. A row's own error e widens the SD for it.")
    else:
        guess = tr("Guess each component's share, mean and SD.")
    whole = f"p(x)=\\sum_k{example.density('', 'k')}{example.plus_background}"
    return f"{guess} {_whose(example)}", (whole, example.parameters)


def _whose(example: Example) -> str:
    return tr("These are component {group}'s, for {name}.", **example.words)


def _expect(example: Example) -> Explained:
    sentence = tr(
        "Work out each row's responsibilities: the probability that each component made it. This is component "
        "{group}'s, for row {row} ({cells}).",
        **example.words,
    )
    sums = example.sums
    k = example.k
    term = tex(from_log(sums.log_terms[k]))
    whole = tex(from_log(sums.log_sum))
    density = tex(from_log(sums.log_densities[k]))
    below = f"{{\\sum}}_j{example.density('_n', 'j')}{example.plus_background}"
    formula = (
        f"\\gamma_{{n{k + 1}}}=\\frac{{{example.density('_n', example.i)}}}{{{below}}}"
        f"=\\frac{{{sums.weights[k]:.3f}\\times {density}}}{{{whole}}}=\\frac{{{term}}}{{{whole}}}="
        f"{sums.responsibilities[k]:.3f}"
    )
    return sentence, (formula,)


def _maximise(example: Example) -> Explained:
    refit = tr("Refit each component, with each row weighted by its responsibility.")
    remark, formulas = _refitted(example)
    return " ".join(filter(None, [refit, remark, _whose(example)])), formulas


def _refitted(example: Example) -> Explained:
    """The textbook's formulas where they are the whole truth, and otherwise what they are a case of."""
    run = example.request.run
    assert run
    model = run.fit.model
    data = run.prepared.data
    parameters = example.parameters
    if example.is_of_answers:
        return tr("A probability is the weighted fraction that gave the answer."), _of_an_answer(example)
    if example.bars:
        rate = r"\lambda_k=\frac{{\sum}_n\gamma_{nk}w_{nk}y_n}{{\sum}_n\gamma_{nk}w_{nk}t_n}"
        weight = "w_{nk}=1" if example.bars.term.is_poisson else r"w_{nk}=\frac{1}{1+d\lambda_k t_n}"
        return tr("A rate is the weighted events over the weighted exposure."), (rate, weight, parameters)
    if model.heavy_tails:
        return tr("Far rows count for less."), (r"u_{nk}=\frac{\nu+D}{\nu+d_{nk}^2}", parameters)
    if run.fit.scales_move:
        goal = r"\log L=\sum_n\log p(f_\lambda(x_n))+\sum_n\log f_\lambda'(x_n)"
        return tr("The scale bends too, if that helps."), (goal, parameters)
    is_free = not model.holds and data.complete and not data.most_intervals
    if run.prepared.choice.errors and data.roles.adjusters is None and data.d == 1:
        mean = r"\mu_k=\frac{{\sum}_n\gamma_{nk}w_{nk}x_n}{{\sum}_n\gamma_{nk}w_{nk}}"
        return tr("Imprecise rows count for less."), (r"w_{nk}=\frac{1}{\sigma_k^2+e_n^2}", mean, parameters)
    if data.roles.adjusters is not None and data.roles.errors is None and is_free and data.d == 1:
        own = r"(\mu_k,b_k)\leftarrow\arg\min\,{\sum}_n\gamma_{nk}(x_n-\mu_k-b_kz_n)^2"
        common = r"(\mu,b)\leftarrow\arg\min\,{\sum}_k{\sum}_n\gamma_{nk}(x_n-\mu_k-bz_n)^2/\sigma_k^2"
        return tr("A line is a weighted least-squares fit."), (own if model.own_slopes else common, parameters)
    if not is_free or not model.family.is_unconstrained or data.strata or data.roles.move_the_values:
        goal = (
            f"\\theta\\leftarrow\\arg\\max\\sum_n\\sum_k\\gamma_{{nk}}\\log\\left({example.density('_n', 'k')}\\right)"
        )
        return tr("The shape's rule is kept, and so is anything held."), (goal, parameters)
    return "", _of_the_textbook(example)


def _gammas(example: Example) -> str:
    return f"{{\\sum}}_n\\gamma_{{n{example.k + 1}}}"


def _of_the_weight(example: Example) -> str:
    i = example.i
    return (
        f"\\pi_{i}=\\frac{{N_{i}}}{{N}}=\\frac{{{_gammas(example)}}}{{N}}="
        f"\\frac{{{tex(number(example.size))}}}{{{example.prepared.data.total:.0f}}}={example.weight:.3f}"
    )


def _of_the_textbook(example: Example) -> tuple[str, ...]:
    i = example.i
    gammas = _gammas(example)
    size = tex(number(example.size))
    return (
        _of_the_weight(example),
        f"\\mu_{i}=\\frac{{{gammas}\\,x_n}}{{N_{i}}}="
        f"\\frac{{{tex(number(example.mean * example.size))}}}{{{size}}}={example.mean_text}",
        _of_the_spread(example),
    )


def _of_the_spread(example: Example) -> str:
    """With several columns, the matrix of the two on show."""
    i = example.i
    gammas = _gammas(example)
    mixture = example.step.mixture
    if mixture.d == 1:
        sums = f"\\frac{{{tex(number(example.variance * example.size))}}}{{{tex(number(example.size))}}}"
        return f"\\sigma_{i}^2=\\frac{{{gammas}(x_n-\\mu_{i})^2}}{{N_{i}}}={sums}={tex(number(example.variance))}"
    block = mixture.marginal(list(example.request.view.columns(mixture.d))).covariances[example.k]
    matrix = "\\\\".join("&".join(tex(number(entry)) for entry in line) for line in block)
    sums = f"\\frac{{{gammas}(x_n-\\mu_{i})(x_n-\\mu_{i})^T}}{{N_{i}}}"
    return f"\\Sigma_{i}={sums}=\\begin{{pmatrix}}{matrix}\\end{{pmatrix}}"


def _of_an_answer(example: Example) -> tuple[str, ...]:
    """The sums are given where they are over all the rows, and so follow from the weight."""
    run = example.request.run
    term = example.prepared.design.answers
    assert run and term
    data = example.prepared.data
    gammas = _gammas(example)
    formula = f"p_{example.i}=\\frac{{{gammas}\\,[a_n=a]}}{{{gammas}}}="
    if data.strata or run.fit.model.holds or not data.roles.cells[term][term.spans[0]].any(0).all():
        return (f"{formula}{example.probability:.3f}",)
    sums = f"\\frac{{{tex(number(example.probability * example.size, 10))}}}{{{tex(number(example.size, 10))}}}"
    return _of_the_weight(example), f"{formula}{sums}={example.probability:.3f}"


def _repeat(example: Example) -> Explained:
    run = example.request.run
    assert run
    step = example.step
    if run.settings.stopping.rule is Ending.PARAMETERS:
        watched = f"\\Delta\\theta={tex(f'{step.change:.3g}')}"
    else:
        before = run.steps[max(min(math.floor(example.request.place), len(run.steps) - 1) - 1, 0)]
        watched = f"\\Delta\\log L={tex(f'{step.log_likelihood - before.log_likelihood:.3g}')}"
    sentence = tr("Repeat until the gain still to come is under the tolerance ε. The likelihood never falls.")
    tolerance = run.settings.stopping.enough(run.fit.data)
    if run.settings.stopping.rule is Ending.PARAMETERS:
        sentence = tr("Repeat until no parameter moves by the tolerance ε. The likelihood never falls.")
        tolerance = run.settings.stopping.tolerance
    score = f"\\log L=\\sum_n\\log p(x_n)={example.request.recorded_score(step):.3f}"
    halves = "" if example.request.view.half_steps else tr("Tick Half-steps to see the E-step and the M-step apart.")
    return f"{sentence} {halves}".strip(), (score, watched, f"\\varepsilon={tex(f'{tolerance:.3g}')}")


def _label(example: Example) -> Explained:
    request = example.request
    grouped = GroupedMixture(example.step.mixture, partition_of(request.groups))
    row = request.projections.prepared.data.take([example_row(request.run, request.selected)])
    responsibilities = grouped.posterior(row)[0][:, 0]
    listed = [f"{value:.3f}" for value in responsibilities[:8]]
    if len(responsibilities) > 8:
        listed.append(r"\ldots")
    winner = (responsibilities.argmax() + 1) % (grouped.count + 1)  # the background is 0
    arguments = ",\\,".join(listed)
    formula = f"z_n=\\arg\\max_k\\,\\gamma_{{nk}}=\\arg\\max({arguments})={winner}"
    return tr(
        "Give each row to the group with the highest responsibility. This is row {row} ({cells}).", **example.words
    ), (formula,)


_EXPLAINERS = {
    Phase.START: _start,
    Phase.EXPECT: _expect,
    Phase.MAXIMISE: _maximise,
    Phase.REPEAT: _repeat,
    Phase.LABEL: _label,
}


def explain(request: PlotRequest, k: int, repeats: bool = False) -> Explanation | None:
    """The step at the playhead, for component k; or if it `repeats`, the test that follows that M-step."""
    if not (snapshot := request.snapshot):
        return None
    step = snapshot.step
    if snapshot.phase is Phase.MAXIMISE and request.run:  # during the glide it gives the numbers that it is heading for
        place = min(math.ceil(request.place), len(request.run.steps) - 1)
        step = request.run.fit.step_on(place, request.projections.prepared.transforms)
    phase = Phase.REPEAT if repeats else snapshot.phase
    sentence, formulas = _EXPLAINERS[phase](Example(request, step, k))
    return Explanation(phase, sentence, tuple(part for own in formulas for part in own.split(",\\quad")))
