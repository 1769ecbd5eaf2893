"""The formulas of each step with a run's numbers put in, and the arithmetic of one row."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark, number, tr
from gmm_studio.mixture import NEVER, Ending, GroupedMixture, Mixture, Step, centre_distances, posterior, row_terms
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.runs.groups import component_names, partition_of

FLOW = {
    Phase.START: mark("1 Start"),
    Phase.EXPECT: mark("2 E-step"),
    Phase.MAXIMISE: mark("3 M-step"),
    Phase.REPEAT: mark("4 Repeat"),
    Phase.LABEL: mark("5 Label"),
}


@dataclass(frozen=True)
class Explanation:
    """One step in a sentence and in formulas."""

    phase: Phase
    sentence: str
    formulas: tuple[str, ...]  # LaTeX; they hold numbers only, never users' text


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
    centres = snapshot.kmeans.assigning if snapshot and snapshot.kmeans else None
    distances = None if centres is None else np.sqrt(centre_distances(centres, row.values, row.stats.unit)[:, 0])
    responsibilities, log_sum = posterior(mixture, row)
    terms = row_terms(mixture, row)[:, 0]
    own = mixture.in_stratum(row.strata.codes[0]) if row.strata else mixture
    log_densities = row_terms(replace(mixture, priors=None), row)[:, 0] - np.log(mixture.class_weights)
    return RowArithmetic(own.class_weights, log_densities, terms, float(log_sum[0]), responsibilities[:, 0], distances)


def from_log(value: float) -> str:
    """Four digits of exp(value), however small."""
    if value < NEVER / 2:
        return "0"
    if -9 < value < 12:
        return f"{math.exp(value):.4g}"
    power = math.floor(value / math.log(10))
    return f"{10 ** (value / math.log(10) - power):.3f}e{power}"


def _tex(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


def example_row(request: PlotRequest) -> int:
    """The selected row, or else one that the final fit is unsure of."""
    if request.selected is not None and len(request.selected):
        return int(request.selected[0])
    return int(request.run.labels.certainty[:5_000].argmin()) if request.run and request.run.finished else 0


class _Example:
    """One component, one column and one row of a step: the numbers that go into the formulas."""

    def __init__(self, request: PlotRequest, step: Step, k: int) -> None:
        prepared = request.projections.prepared
        mixture = step.mixture
        column = request.view.x % prepared.data.d
        place = example_row(request)
        self.request = request
        self.step = step
        self.k = min(k, mixture.k - 1)
        self.i = f"{{{self.k + 1}}}"  # as a subscript
        self.words = {
            "group": component_names(request.groups)[self.k],
            "name": prepared.columns[column],
            "row": prepared.table.first_row + prepared.rows[place],
        }
        self.total = prepared.data.total
        self.sums = arithmetic(request, mixture, place)
        self.weight = mixture.weights[self.k]
        self.mean = mixture.means[self.k, column]
        self.variance = mixture.spreads[self.k, column] ** 2
        self.weight_text = f"{self.weight:.3f}"
        self.mean_text = _tex(number(self.mean, math.sqrt(self.variance)))
        self.variance_text = _tex(number(self.variance))
        self.component = "N" if mixture.tails is None else r"t_\nu"
        self.plus_background = "" if mixture.background is None else r"+\pi_0/V"

    @property
    def parameters(self) -> str:
        i = self.i
        text = f"\\pi_{i}={self.weight_text},\\quad\\mu_{i}={self.mean_text},\\quad\\sigma_{i}^2={self.variance_text}"
        tails = self.step.mixture.tails
        return text if tails is None else f"{text},\\quad\\nu={tails:.3g}"

    def density(self, x: str, k: str) -> str:
        return f"\\pi_{k}\\,{self.component}({x}\\mid\\mu_{k},\\Sigma_{k})"


Explained = tuple[str, tuple[str, ...]]


def _start(example: _Example) -> Explained:
    sentence = tr(
        "Guess a weight, a mean and a spread for each group. These are group {group}'s, for {name}.", **example.words
    )
    return sentence, (f"p(x)=\\sum_k{example.density('x', 'k')}{example.plus_background}", example.parameters)


def _expect(example: _Example) -> Explained:
    sentence = tr(
        "Share each row among the groups, by how well each explains it. This is group {group}'s share of row {row}.",
        **example.words,
    )
    sums = example.sums
    k = example.k
    term = _tex(from_log(sums.log_terms[k]))
    whole = _tex(from_log(sums.log_sum))
    density = _tex(from_log(sums.log_densities[k]))
    below = f"{{\\sum}}_j{example.density('x_n', 'j')}{example.plus_background}"
    formula = (
        f"\\gamma_{{n{k + 1}}}=\\frac{{{example.density('x_n', example.i)}}}{{{below}}}"
        f"=\\frac{{{sums.weights[k]:.3f}\\times {density}}}{{{whole}}}=\\frac{{{term}}}{{{whole}}}="
        f"{sums.responsibilities[k]:.3f}"
    )
    return sentence, (formula,)


def _maximise(example: _Example) -> Explained:
    """The textbook's three formulas where they are the whole truth, and otherwise what they are a case of."""
    run = example.request.run
    assert run
    model = run.fit.model
    if model.heavy_tails:
        sentence = tr(
            "Refit each group to its shares, with far rows counting for less. These are group {group}'s, for {name}.",
            **example.words,
        )
        return sentence, (r"u_{nk}=\frac{\nu+D}{\nu+d_{nk}^2}", example.parameters)
    data = run.prepared.data
    if run.fit.scales_move:
        sentence = tr(
            "Bend the scale if that helps, and refit each group to its shares. These are group {group}'s, for {name}.",
            **example.words,
        )
        goal = r"\log L=\sum_n\log p(f_\lambda(x_n))+\sum_n\log f_\lambda'(x_n)"
        return sentence, (goal, example.parameters)
    if model.holds or not model.family.is_unconstrained or not data.complete or data.most_intervals or data.strata:
        sentence = tr(
            "Refit each group to its shares, within the shape's rule and what is held. "
            "These are group {group}'s, for {name}.",
            **example.words,
        )
        goal = r"\theta\leftarrow\arg\max\sum_n\sum_k\gamma_{nk}\log\left(\pi_k N(x_n\mid\mu_k,\Sigma_k)\right)"
        return sentence, (goal, example.parameters)
    i = example.i
    size = example.weight * example.total
    size_text = _tex(number(size))
    gammas = f"{{\\sum}}_n\\gamma_{{n{example.k + 1}}}"
    formulas = (
        f"\\pi_{i}=\\frac{{N_{i}}}{{N}}=\\frac{{{gammas}}}{{N}}="
        f"\\frac{{{size_text}}}{{{example.total:.0f}}}={example.weight_text}",
        f"\\mu_{i}=\\frac{{{gammas}\\,x_n}}{{N_{i}}}="
        f"\\frac{{{_tex(number(example.mean * size))}}}{{{size_text}}}={example.mean_text}",
        f"\\sigma_{i}^2=\\frac{{{gammas}(x_n-\\mu_{i})^2}}{{N_{i}}}="
        f"\\frac{{{_tex(number(example.variance * size))}}}{{{size_text}}}={example.variance_text}",
    )
    return tr("Refit each group to its shares. These are group {group}'s, for {name}.", **example.words), formulas


def _repeat(example: _Example) -> Explained:
    run = example.request.run
    assert run
    step = example.step
    if run.settings.stopping.rule is Ending.PARAMETERS:
        watched = f"\\Delta\\theta={_tex(f'{step.change:.3g}')}"
    else:
        before = run.steps[max(min(math.floor(example.request.place), len(run.steps) - 1) - 1, 0)]
        watched = f"\\Delta\\log L={_tex(f'{step.log_likelihood - before.log_likelihood:.3g}')}"
    sentence = tr(
        "Repeat until nothing changes. The likelihood never falls. "
        "Tick Half-steps to see the E-step and the M-step apart."
    )
    return sentence, (f"\\log L=\\sum_n\\log p(x_n)={example.request.recorded_score(step):.3f}", watched)


def _label(example: _Example) -> Explained:
    request = example.request
    grouped = GroupedMixture(example.step.mixture, partition_of(request.groups))
    row = request.projections.prepared.data.take([example_row(request)])
    responsibilities = grouped.posterior(row)[0][:, 0]
    listed = [f"{value:.3f}" for value in responsibilities[:8]]
    if len(responsibilities) > 8:
        listed.append(r"\ldots")
    winner = (responsibilities.argmax() + 1) % (grouped.count + 1)  # the background is 0
    arguments = ",\\,".join(listed)
    formula = f"z_n=\\arg\\max_k\\,\\gamma_{{nk}}=\\arg\\max({arguments})={winner}"
    return tr("Give each row to the group with its largest share. This is row {row}.", **example.words), (formula,)


_EXPLAINERS = {
    Phase.START: _start,
    Phase.EXPECT: _expect,
    Phase.MAXIMISE: _maximise,
    Phase.REPEAT: _repeat,
    Phase.LABEL: _label,
}


def explain(request: PlotRequest, k: int) -> Explanation | None:
    """The step at the playhead, for component k."""
    if not (snapshot := request.snapshot):
        return None
    step = snapshot.step
    if snapshot.phase is Phase.MAXIMISE and request.run:  # during the glide it gives the numbers that it is heading for
        place = min(math.ceil(request.place), len(request.run.steps) - 1)
        step = request.run.fit.step_on(place, request.projections.prepared.transforms)
    return Explanation(snapshot.phase, *_EXPLAINERS[snapshot.phase](_Example(request, step, k)))
