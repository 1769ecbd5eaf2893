"""One step of EM, as a climb on its lower bound."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Bound
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.insights.common import Size, beside_the_components, only_words, sample_note, sample_of
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Annotation, Curve, Figure, Fill, Item, Key, Points, Scene, pairs
from gmm_studio.study.runs.run import Run

BOUND_COLOUR = "#8566d1"
BOUND_DASH = (5.0, 2.0)
CREEPING = 3  # steps to the top of the log-likelihood
_climb = lru_cache(maxsize=8)(Bound.of)


def _step_at(run: Run, position: float) -> tuple[int, float]:
    """The step that is under way or has just ended, and how much of it is done."""
    place = int(np.clip(math.ceil(position) - 1, 0, max(len(run.steps) - 2, 0)))
    return place, min(position - place, 1)


def _items(climb: Bound, risen: float, moved: float, depth: float) -> Iterator[Item]:
    """Heights count from the log-likelihood before the step. The bound has `risen`, and the point has `moved`."""
    places = climb.places
    base = climb.at(0, climb.log_likelihood)
    curve = climb.log_likelihood - base
    final = climb.bound - base
    earlier = final - depth if climb.earlier_bound is None else climb.earlier_bound - base
    bound = np.maximum(earlier + (final - earlier) * risen, -50 * depth)  # far below, it need not be drawn
    top, landing = climb.at(1, final), climb.at(1, curve)
    yield Fill(np.vstack([pairs(places, bound), pairs(places[[-1, 0]], -50 * depth)]), BOUND_COLOUR, 0.1)
    yield Curve(pairs(places, curve), "ink", 2.2, name="log-likelihood")
    yield Curve(pairs(places, bound), BOUND_COLOUR, 2.2, BOUND_DASH, name="bound")
    yield Points(pairs(0, 0), "ink", 7)
    if risen == 1:
        yield Annotation(0, 0, tr("E: it touches"), side=(-1, 1))
    if moved == 1:
        yield Curve(pairs(1, np.array([top, landing])), "accent", 1.5, (1, 2), name="rise")
        yield Points(pairs(1, top), BOUND_COLOUR, 7, name="top")
        yield Annotation(1, top, tr("M: its top") if _has_its_top(climb) else tr("M-step"), BOUND_COLOUR, (0, -1.6))
    yield Points(pairs(moved, landing if moved == 1 else climb.at(moved, final)), "accent", 11, name="playhead")


def _has_its_top(climb: Bound) -> bool:
    return bool(climb.places[climb.bound.argmax()] == 1)


def _story(climb: Bound, is_expecting: bool) -> Iterator[str]:
    if not _has_its_top(climb):
        yield tr(
            "The start breaks the Shape's rule, or a group is at its narrowest, so this step misses the bound's top."
        )
    elif is_expecting:
        yield tr("The E-step raises the bound until it touches the log-likelihood. It is never above it.")
    else:
        yield tr("The M-step goes to the bound's top. The log-likelihood is at least as high there, so it cannot fall.")
        if climb.places[climb.log_likelihood.argmax()] >= CREEPING:
            yield tr("The bound is far narrower than the curve, as it is where groups overlap: EM creeps.")


def _heights(gains: Array, top: float) -> Axis:
    high = max(float(gains.max()), abs(top))
    return Axis(tr("Gain in log-likelihood"), min(-0.75 * high, 1.2 * top), 1.2 * high)


def climb(request: PlotRequest, run: Run, size: Size) -> Figure:
    place, done = _step_at(run, request.place)
    scales = run.fit.scales_at(place)
    data = request.at_rest.on_scales(scales).prepared.data
    earlier = run.fit.step_on(place - 1, scales).mixture if place else None
    found = _climb(sample_of(data), run.fit.model, run.steps[place].mixture, earlier)
    if not found:
        scene = only_words(tr("EM has stopped moving.")).scenes[0]
        assert scene
        return beside_the_components(scene, request, size)
    risen, moved = (min(2 * done, 1), max(2 * done - 1, 0)) if request.view.half_steps else (1, done)
    base = found.at(0, found.log_likelihood)
    y = _heights(found.log_likelihood - base, found.at(1, found.bound) - base)
    x = Axis(tr("Along this step (1 is where it ends)"), float(found.places[0]), float(found.places[-1]))
    sentences = [*_story(found, not moved), sample_note(sample_of(data), data)]
    if run.fit.model.heavy_tails or run.fit.scales_move:
        sentences.append(tr("The tails and the scales are held along the line."))
    keys = Key(tr("Log-likelihood")), Key(tr("EM's lower bound"), BOUND_COLOUR, dash=BOUND_DASH)
    title = tr("The climb in iteration {number}", number=run.steps[place].iteration + 1)
    items = tuple(_items(found, risen, moved, -0.6 * y.low))
    return beside_the_components(Scene(x, y, items, keys, title, " ".join(filter(None, sentences))), request, size)
