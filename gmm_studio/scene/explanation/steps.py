"""Each of EM's five steps, in a sentence and in formulas."""

import math
from dataclasses import dataclass

from gmm_studio.messages import mark, number, tr
from gmm_studio.mixture import Ending, GroupedMixture
from gmm_studio.scene.explanation.example import Example, example_row, from_log, tex
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.runs.groups import partition_of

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
