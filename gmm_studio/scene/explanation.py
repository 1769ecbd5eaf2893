"""The formulas of each step with a run's numbers put in, and the arithmetic of one row."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import mark, number, tr
from gmm_studio.mixture.density import log_weighted, posterior
from gmm_studio.mixture.em import Ending
from gmm_studio.mixture.kmeans import centre_distances
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.request import PlotRequest

FLOW = {
    Phase.START: mark("1 Start"),
    Phase.EXPECT: mark("2 E-step"),
    Phase.MAXIMISE: mark("3 M-step"),
    Phase.REPEAT: mark("4 Repeat"),
    Phase.LABEL: mark("5 Label"),
}


@dataclass(frozen=True)
class Explanation:
    phase: Phase
    sentence: str
    formulas: tuple[str, ...]  # LaTeX; they hold numbers only, never users' text


@dataclass(frozen=True, eq=False)
class RowArithmetic:
    weights: Array
    log_terms: Array  # log πₖ N(x | μₖ, Σₖ)
    log_sum: float
    responsibilities: Array
    distances: Array | None  # to each K-Means centre


def arithmetic(request: PlotRequest, mixture: Mixture, place: int) -> RowArithmetic:
    data = request.projections.prepared.data
    snapshot = request.snapshot
    values = data.values[:, [place]]
    centres = snapshot.assigning if snapshot else None
    shares, density = posterior(mixture, values)
    distances = None if centres is None else np.sqrt(centre_distances(centres, values, data.scales.unit)[:, 0])
    return RowArithmetic(
        mixture.weights, log_weighted(mixture, values)[:, 0], float(density[0]), shares[:, 0], distances
    )


def from_log(value: float) -> str:
    """Four digits of exp(value), however small."""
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
    return int(request.run.labels.certainty[:5_000].argmin()) if request.run and request.run.labels else 0


def explain(request: PlotRequest, k: int) -> Explanation | None:
    if not (snapshot := request.snapshot):
        return None
    prepared = request.projections.prepared
    run = None if request.draft else request.run
    index = (
        min(
            math.ceil(request.place) if snapshot.phase is Phase.MAXIMISE else math.floor(request.place),
            len(run.steps) - 1,
        )
        if run
        else 0
    )
    step = run.steps[index] if run else snapshot.step
    mixture = step.mixture
    column = request.view.x % prepared.data.d
    place = example_row(request)
    k = min(k, mixture.k - 1)
    words = {
        "group": request.palette.names[k],
        "name": prepared.columns[column],
        "row": prepared.table.first_row + prepared.rows[place],
    }
    i = f"{{{k + 1}}}"
    total = prepared.data.total
    spread = mixture.spreads[k, column]
    sums = arithmetic(request, mixture, place)
    weight = mixture.weights[k]
    mean = mixture.means[k, column]
    variance = spread**2
    shown = f"{weight:.3f}", _tex(number(mean, spread)), _tex(number(variance))
    plain = f"\\pi_{i}={shown[0]},\\quad\\mu_{i}={shown[1]},\\quad\\sigma_{i}^2={shown[2]}"
    if snapshot.phase is Phase.START:
        sentence = tr(
            "Guess a weight, a mean and a spread for each group. These are group {group}'s, for {name}.", **words
        )
        return Explanation(snapshot.phase, sentence, (r"p(x)=\sum_k\pi_k\,N(x\mid\mu_k,\Sigma_k)", plain))
    if snapshot.phase is Phase.EXPECT:
        sentence = tr(
            "Share each row among the groups, by how well each explains it. "
            "This is group {group}'s share of row {row}.",
            **words,
        )
        term = _tex(from_log(sums.log_terms[k]))
        whole = _tex(from_log(sums.log_sum))
        density = _tex(from_log(sums.log_terms[k] - math.log(weight)))
        formula = (
            f"\\gamma_{{n{k + 1}}}="
            f"\\frac{{\\pi_{i}\\,N(x_n\\mid\\mu_{i},\\Sigma_{i})}}{{{{\\sum}}_j\\pi_j\\,N(x_n\\mid\\mu_j,\\Sigma_j)}}"
            f"=\\frac{{{shown[0]}\\times {density}}}{{{whole}}}=\\frac{{{term}}}{{{whole}}}="
            f"{sums.responsibilities[k]:.3f}"
        )
        return Explanation(snapshot.phase, sentence, (formula,))
    if snapshot.phase is Phase.MAXIMISE:
        assert run
        if run.settings.holds or run.family.code not in ("VVV", "VVI") or not prepared.data.complete:
            sentence = tr(
                "Refit each group to its shares, within the shape's rule and what is held. "
                "These are group {group}'s, for {name}.",
                **words,
            )
            return Explanation(
                snapshot.phase,
                sentence,
                (
                    r"\theta\leftarrow\arg\max\sum_n\sum_k\gamma_{nk}\log\left(\pi_k N(x_n\mid\mu_k,\Sigma_k)\right)",
                    plain,
                ),
            )
        size = _tex(number(weight * total))
        gamma = f"\\gamma_{{n{k + 1}}}"
        formulas = (
            f"\\pi_{i}=\\frac{{N_{i}}}{{N}}=\\frac{{{{\\sum}}_n{gamma}}}{{N}}=\\frac{{{size}}}{{{total:.0f}}}={shown[0]}",
            f"\\mu_{i}=\\frac{{{{\\sum}}_n{gamma}\\,x_n}}{{N_{i}}}="
            f"\\frac{{{_tex(number(mean * weight * total))}}}{{{size}}}={shown[1]}",
            f"\\sigma_{i}^2=\\frac{{{{\\sum}}_n{gamma}(x_n-\\mu_{i})^2}}{{N_{i}}}="
            f"\\frac{{{_tex(number(variance * weight * total))}}}{{{size}}}={shown[2]}",
        )
        return Explanation(
            snapshot.phase,
            tr("Refit each group to its shares. These are group {group}'s, for {name}.", **words),
            formulas,
        )
    if snapshot.phase is Phase.LABEL:
        shares = ",\\,".join(f"{share:.3f}" for share in sums.responsibilities[:8]) + ",\\ldots" * (mixture.k > 8)
        formula = f"z_n=\\arg\\max_k\\,\\gamma_{{nk}}=\\arg\\max({shares})={sums.responsibilities.argmax() + 1}"
        return Explanation(
            snapshot.phase,
            tr("Give each row to the group with its largest share. This is row {row}.", **words),
            (formula,),
        )
    assert run
    gain = step.log_likelihood - run.steps[max(index - 1, 0)].log_likelihood
    watched = (
        f"\\Delta\\theta={_tex(f'{step.change:.3g}')}"
        if run.settings.stopping.rule is Ending.PARAMETERS
        else f"\\Delta\\log L={_tex(f'{gain:.3g}')}"
    )
    sentence = tr(
        "Repeat until nothing changes. The likelihood never falls. "
        "Tick Half-steps to see the E-step and the M-step apart."
    )
    return Explanation(snapshot.phase, sentence, (f"\\log L=\\sum_n\\log p(x_n)={step.log_likelihood:.3f}", watched))
