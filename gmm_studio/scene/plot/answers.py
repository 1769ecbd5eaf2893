"""Each group's probabilities of the answers, as bars. The last answer fills a bar from the left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Answers, Mixture
from gmm_studio.scene.palette import UNLABELLED
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.projection import Chart
from gmm_studio.scene.primitives import Annotation, Axis, Fill, Item, pairs

WIDTH = 0.9  # of a bar, against the room for a group
HEIGHT = 0.74
PALEST, DEEPEST = 0.1, 0.7
LETTER = 7.2, 15  # a character's width and height in screen points, roughly
LONGEST_NAME = 26  # characters; a survey's columns are often named by the whole question
LEAST_DRAGGED = 0.01


def shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


@dataclass(frozen=True, eq=False)
class AnswerChart(Chart):
    """A line of bars for each question, and a column of them for each group."""

    headings: tuple[str, ...] = ("",)

    @property
    def kind(self) -> str:
        return "answers"

    @cached_property
    def places(self) -> list[Array]:
        return [np.full(self.prepared.data.rows, np.nan)] * 2

    @cached_property
    def axes(self) -> list[Axis]:
        names = tuple(shortened(question.name) for question in reversed(self.prepared.design.questions))
        answers = {question.levels for question in self.prepared.design.questions}
        is_yes_or_no = len(answers) == 1 and len(levels := answers.pop()) == 2
        title = tr("Each bar is the probability of “{answer}”", answer=levels[1]) if is_yes_or_no else ""
        groups = tuple(tr("Group {name}", name=name) if name.isdigit() else name for name in self.headings)
        across = Axis(
            title or tr("Each bar has the probabilities of the answers"), -0.5, len(groups) - 0.5, names=groups
        )
        return [across, Axis("", -0.6, len(names) - 0.4, names=names)]


def _term(context: PlotContext) -> Answers:
    term = context.projection.prepared.design.answers
    assert term
    return term


def _probabilities(context: PlotContext) -> Array:
    """(G, F); before a fit, those of all the rows."""
    term = _term(context)
    if context.em:
        return context.grouped(context.em.curves).summary[term][: len(context.groups)]
    return term.estimate(context.data.roles.cells[term] @ context.data.row_counts)[None]


def _edges(group: int, probabilities: Array) -> Array:
    """(answers + 1), from the left."""
    return group + WIDTH * (np.append(0, np.cumsum(probabilities[::-1])) - 0.5)


def _label(texts: tuple[str, str], ends: Sequence[float] | Array, y: float, zoom: float) -> Iterator[Annotation]:
    """The first that there is room for."""
    left, right = ends
    letters = (right - left) * zoom / LETTER[0] - 2
    if fitting := [text for text in texts if len(re.sub(r"\d+%$", "00%", text)) <= letters]:
        yield Annotation((left + right) / 2, y, fitting[0], name="answer")


def bars(context: PlotContext) -> Iterator[Item]:
    questions = context.projection.prepared.design.questions
    points = np.array(context.size) / (context.x.high - context.x.low, context.y.high - context.y.low)
    has_room = not context.small and points[1] >= LETTER[1]
    are_alike = len({question.levels for question in questions}) == 1  # and the axis then names the answer
    colours = context.palette.colours if context.em else (UNLABELLED,)
    for group, (own, colour) in enumerate(zip(_probabilities(context), colours)):
        for place, (question, span) in enumerate(zip(questions, _term(context).spans)):
            y = len(questions) - 1 - place
            edges = _edges(group, own[span])
            depths = np.linspace(DEEPEST, PALEST, len(question.levels))
            for left, right, depth, level in zip(edges, edges[1:], depths, reversed(question.levels)):
                corners = pairs(np.array([left, right, right, left]), y + HEIGHT * np.array([-0.5, -0.5, 0.5, 0.5]))
                yield Fill(corners, colour, depth, "answer")
                if has_room and len(question.levels) != 2:
                    yield from _label((f"{level}: {(right - left) / WIDTH:.0%}", level), (left, right), y, points[0])
            if has_room and len(question.levels) == 2:
                share = f"{own[span][1]:.0%}"
                texts = share if are_alike else f"{question.levels[1]}: {share}", share
                within = list(_label(texts, edges[:2], y, points[0]))
                beside = [replace(label, x=edges[1], side=(1, 0)) for label in _label(texts, edges[1:], y, points[0])]
                yield from max(within, beside, key=lambda labels: sum(len(label.text) for label in labels))


def grips(context: PlotContext) -> Iterator[tuple[int, int, Array]]:
    """A component, one of the F answers, and the place at which that one meets the answer before it."""
    if not context.em or context.grouped(context.em.curves).has_joins:
        return
    spans = _term(context).spans
    for group, own in enumerate(_probabilities(context)):
        for place, span in enumerate(spans):
            for answer, x in zip(range(span.stop - 1, span.start, -1), _edges(group, own[span])[1:]):
                yield context.groups[group].components[0], answer, np.array([x, len(spans) - 1 - place])


def with_grip_at(context: PlotContext, k: int, answer: int, shift: float) -> Mixture:
    """The two answers that meet there trade their probability."""
    assert context.em
    mixture = context.em.curves
    term = _term(context)
    probabilities = mixture[term].copy()
    both = probabilities[k, answer - 1 : answer + 1].sum()
    own = np.clip(probabilities[k, answer] + shift / WIDTH, LEAST_DRAGGED * both, (1 - LEAST_DRAGGED) * both)
    probabilities[k, answer - 1 : answer + 1] = both - own, own
    return term.with_own(mixture, probabilities)
