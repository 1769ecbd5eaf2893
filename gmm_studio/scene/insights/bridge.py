"""The run made again from its start, with as much of K-Means in it as is asked for."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture import Concessions, Family, Mixture, Observations, Step
from gmm_studio.scene.insights.common import Size, only_words, sample_note
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.runs.run import Run

SAMPLE_CELLS = 6_000


@lru_cache(maxsize=1)
def _complete_sample(data: Observations) -> Observations:
    whole = data if data.complete else data.take(np.flatnonzero(~np.isnan(data.values).any(0)))
    return whole.thinned(max(SAMPLE_CELLS // data.d, 500))


@lru_cache(maxsize=32)
def _steps(data: Observations, start: Mixture, family: Family, concessions: Concessions) -> list[Mixture]:
    return concessions.run(_complete_sample(data), start, family)


def _verdict(concessions: Concessions) -> str:
    if concessions.is_kmeans:
        return tr("This is K-Means, from EM's first means.")
    if concessions == Concessions():
        return tr("This is EM. Give up its three freedoms, and it becomes K-Means.")
    if concessions.round_shapes:
        return tr("With round and equal shapes, every border is straight.")
    return tr("This lies between EM and K-Means.")


def rerun(request: PlotRequest, run: Run) -> tuple[PlotRequest, int] | None:
    """With the run made again as the draft, and its iterations. If those are more, the timeline stands for all."""
    data = run.prepared.data
    if _complete_sample(data).rows <= run.mixture.k:
        return None
    steps = _steps(data, run.fit.step_on(0, run.prepared.transforms).mixture, run.family, request.view.concessions)
    last = len(steps) - 1
    position = min(request.place * max(last / max(len(run.steps) - 1, 1), 1), last)
    place = last if request.place >= len(run.steps) - 1 else math.floor(position + 1e-9)
    mixture = steps[place].towards(steps[min(place + 1, last)], max(position - place, 0))
    view = replace(request.view, overlay=False)
    return replace(request, view=view, draft=Step(place, mixture, math.nan), box=None, selected_component=None), last


def bridge(request: PlotRequest, run: Run, size: Size) -> Figure:
    data = run.prepared.data
    concessions = request.view.concessions
    if not (again := rerun(request, run)):
        return only_words(tr("Too few rows have every cell filled."))
    drawn, last = again
    assert drawn.draft
    scene = compose(replace(drawn.context(size), hardness=concessions.hardness))
    sentences = [_verdict(concessions), sample_note(_complete_sample(data), data)]
    model = run.fit.model
    if model.added_parts or model.holds or data.strata or data.most_intervals:
        sentences.append(tr("Here the groups are normal and free, and every row is a plain value of one table."))
    title = tr("Run again from the start: its iteration {i} of {total}", i=drawn.draft.iteration, total=last)
    title = "" if concessions == Concessions() else title
    return Figure((replace(scene, title=title, caption=" ".join(filter(None, [*sentences, scene.caption]))),))
