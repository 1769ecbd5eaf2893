"""Whole plots of a study: the main one, all pairs, thumbnails and a strip of iterations."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import GroupedMixture, Grouping, Mixture, Partition, Separation, Step
from gmm_studio.scene.page import styled
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.playhead import Snapshot, last_position, scales_at, snapshot_at, where
from gmm_studio.scene.plot.answers import AnswerChart
from gmm_studio.scene.plot.context import MOST_MARKED, PlotContext
from gmm_studio.scene.plot.ellipses import with_room_for_ellipses
from gmm_studio.scene.plot.layers import LAYERS, Layer, compose
from gmm_studio.scene.plot.one_column import density_axis, with_room_for, with_room_for_piles
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.primitives import Axis, Figure, Scene
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions
from gmm_studio.study.runs.groups import Groups, groups_of, names_of
from gmm_studio.study.runs.questions import usable_threshold
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.tour import Guess
from gmm_studio.study.view import Page, View

MOST_MATRIX_COLUMNS = 6
Box = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class PlotRequest:
    """What is on show, before anything is known of the surface that it is drawn on."""

    at_rest: Projections  # on the scales of the draft, or of the run's last step
    view: View = View()
    run: Run | None = None
    position: float = math.inf
    draft: Step | None = None  # a start set by hand, shown in place of the run
    box: Box | None = None  # where the user has panned or zoomed to
    selected: Array | None = None
    source: Mixture | None = None
    selected_component: int | None = None
    exact: bool = True
    waits: bool = True  # for what takes seconds; the window asks for that as a job
    ghosts: tuple[Run, ...] = ()  # other runs on the same rows
    page: Page | None = None  # if it is drawn for export
    questions: Questions = NO_QUESTIONS
    series: Series | None = None  # that the run is a member of
    style: Page = Page()  # what a chart shows, on the screen as well
    iterations: tuple[int, ...] = ()  # those chosen for a strip
    truth: str | None = None  # the column of known groups
    lit: str = ""  # the symbol that is pointed at: pi, mu, sigma or gamma
    guess: Guess | None = None
    draft_groups: Groups = ()  # if the draft is not to have the run's

    @property
    def grey(self) -> bool:
        return bool(self.page and self.page.grey)

    @property
    def disagree_widely(self) -> bool:
        run = self.run
        return bool(run and run.finished and run.kmeans and run.disagreements > MOST_MARKED * run.prepared.data.total)

    @property
    def place(self) -> float:
        return min(self.position, last_position(self.run, True, self.view.half_steps)) if self.run else 0

    @cached_property
    def projections(self) -> Projections:
        return self._on_scales.for_goal(self.goal)

    @cached_property
    def _on_scales(self) -> Projections:
        """Those at the playhead. K-Means knows only the last, so beside it the axes hold still."""
        if self.draft or not self.run or not self.run.fit.scales_move or self.view.shows_kmeans:
            return self.at_rest
        return self.at_rest.on_scales(scales_at(self.run, self.place, self.view.half_steps))

    @property
    def is_on_other_scales(self) -> bool:
        """Whether the components on show were fitted on other scales than the axes have."""
        if self.draft or not self.run or not self.view.shows_kmeans:
            return False
        return scales_at(self.run, self.place, self.view.half_steps) != self.run.prepared.transforms

    @cached_property
    def snapshot(self) -> Snapshot | None:
        if self.draft:
            return Snapshot(self.draft, self.draft.mixture, self.draft.mixture)
        if not (run := self.run):
            return None
        snapshot = snapshot_at(run, self.place, self.view.half_steps, self.projections.prepared.transforms)
        if run.analyses.new_rows:  # rows that a saved model has labelled have shares of their own
            return replace(snapshot, counted=run.grouped.with_shares(run.summary.share_values))
        return snapshot

    @property
    def groups(self) -> Groups:
        if self.draft and not (self.run and self.run.mixture.k == self.draft.mixture.k):
            return self.draft_groups or groups_of(Partition.one_each(self.draft.mixture.k))
        return self.run.groups if self.run else ()

    def recorded_score(self, step: Step) -> float:
        """The log-likelihood of the values as recorded, which is the one that users are shown."""
        return step.log_likelihood + self.at_rest.prepared.data.log_jacobian

    @property
    def palette(self) -> Palette:
        mixture = self.draft.mixture if self.draft else self.run.mixture if self.run else None
        has_background = mixture is not None and mixture.background is not None
        return Palette.of(self.groups, has_background, "shapes" in self.view.toggled, self.grey)

    @property
    def goal(self) -> Mixture | None:
        """What decides the axes of a view that follows the fit. It stays the same while the run plays."""
        if self.draft and self.draft_groups:
            return self.draft.mixture
        if not self.run or self.run.prepared.transforms != self.at_rest.prepared.transforms:
            return None
        goal = self.run.mixture if self.run.settings.given and self.run.finished else self.run.fit.goal
        return goal.on_scales(self.run.prepared.transforms, self._on_scales.prepared.transforms)

    @staticmethod
    def of(study: Study, view: View) -> "PlotRequest":
        """Of the end of the study's run."""
        assert study.run
        return PlotRequest(
            Projections(study.run.prepared),
            view,
            study.run,
            questions=study.questions,
            series=study.several,
            truth=study.truth,
        )

    @staticmethod
    def of_grouping(projections: Projections, view: View, grouping: Grouping) -> "PlotRequest":
        """Of Find's likeliest so far, before there is a run to play."""
        optimum = grouping.optimum
        draft = Step(0, optimum.final, optimum.log_likelihood)
        groups = groups_of(grouping.partition, grouping.shades)
        return PlotRequest(projections.on_scales(optimum.transforms), view, draft=draft, draft_groups=groups)

    @property
    def threshold(self) -> float | None:
        """Its place on the scale at the playhead."""
        found = None if self.draft else usable_threshold(self.run, self.questions)
        return (
            float(self.projections.prepared.transforms[0].forward(found.value))
            if found and found.place is not None
            else None
        )

    @property
    def insight(self) -> str | None:
        return self.view.insight_for(self.at_rest.prepared)

    @property
    def can_have_panels(self) -> bool:
        return bool(self.series or self.at_rest.prepared.conditions.levels)

    @property
    def has_panels(self) -> bool:
        """A start is set by hand on the single plot."""
        view = self.view
        has_rows = view.projection_for(self.at_rest.prepared) != "answers"  # the levels share their probabilities
        return self.can_have_panels and has_rows and view.panels and not (view.compare or self.insight or self.draft)

    @property
    def is_matrix(self) -> bool:
        return self.view.projection_for(self.at_rest.prepared) == "matrix" and not self.view.compare

    @property
    def projection(self) -> Projection:
        return self.projections.of_view(self.view, self.goal, tuple(names_of(self.groups)))

    @property
    def layers(self) -> list[Layer]:
        """Those that could draw something in this view."""
        return [layer for layer in LAYERS if layer.applies(self.projection, self.source is not None, bool(self.truth))]

    def context(
        self, size: tuple[int, int], projection: Projection | None = None, method: str = "em", small: bool = False
    ) -> PlotContext:
        """On the view's own projection, zoomed as the user left it, unless another is given."""
        box = None if projection else self.box
        projection = projection or self.projection
        size = max(size[0], 10), max(size[1], 10)
        is_about_kmeans = self.view.shows_kmeans or self.view.insight == "bridge"
        x, *rest = projection.axes if small else projection.home(size[0] / size[1], is_about_kmeans)
        if not rest:
            x = with_room_for_piles(x, projection)
        y = (
            rest[0]
            if rest
            else density_axis(projection, View() if small else self.view, bool(self.page and self.page.counts))
        )
        if not rest and not small and (goal := self.goal):
            as_seen = GroupedMixture.of(goal).blurred(projection.prepared.data)
            y = with_room_for(y, as_seen.marginal(projection.column).mixture)
        if self.page and projection.kind == "plane" and not small and (goal := self.goal):
            x, y = with_room_for_ellipses((x, y), projection.show(goal))
        if box:
            x = replace(x, low=box[0], high=box[1])
            y = replace(y, low=box[2], high=box[3]) if rest else y
        return PlotContext(
            projection=projection,
            x=styled(x, self.page),
            y=styled(y, self.page),
            size=size,
            view=self.view,
            groups=self.groups,
            palette=self.palette,
            snapshot=self.snapshot,
            method=method,
            selected=self.selected,
            source=self.source,
            selected_component=None if small else self.selected_component,
            exact=self.exact,
            small=small,
            is_on_other_scales=self.is_on_other_scales,
            disagree_widely=self.disagree_widely,
            page=self.page,
            threshold=self.threshold,
            truth=self.truth,
            lit=self.lit,
            guess=self.guess,
        )


def matrix_columns(request: PlotRequest) -> list[int]:
    """Of many columns, those that separate the groups best."""
    d = request.projections.prepared.data.d
    if d <= MOST_MATRIX_COLUMNS or not request.goal:
        return list(range(min(d, MOST_MATRIX_COLUMNS)))
    return sorted(np.argsort(-Separation(request.goal).variance_between)[:MOST_MATRIX_COLUMNS].tolist())


def matrix(request: PlotRequest, size: tuple[int, int]) -> Figure:
    columns = matrix_columns(request)
    count = len(columns)
    scenes = list[Scene | None]()
    hidden = {"regions", "boundaries", "trails", "disagreement", *([] if request.exact else ["means", "sum"])}
    plain = replace(
        request, view=replace(request.view, toggled=request.view.toggled - {"uncertainty", "contours"} | hidden)
    )
    painted: dict[bytes, Array] | None = None if request.exact else {}  # every row's colour would be too much to keep
    for row, up in enumerate(columns):
        for place, across in enumerate(columns):
            if place > row:
                scenes.append(None)
                continue
            projection = request.projections.of_columns(*([across] if place == row else [across, up]))
            context = plain.context((size[0] // count, size[1] // count), projection, small=True)
            scene = compose(replace(context, painted=painted), with_words=(row, place) == (1, 0))
            x = scene.x if row == count - 1 else bare(scene.x)
            y = (
                replace(scene.y, title=scene.x.title, bare=True, key="")
                if row == 0
                else bare(scene.y)
                if place
                else scene.y
            )
            scenes.append(replace(scene, x=x, y=y))
    caption = next(scene.caption for scene in scenes[count:] if scene)
    if count < request.projections.prepared.data.d:
        caption += " " + tr(
            "{count} of the {total} columns are shown.", count=count, total=request.projections.prepared.data.d
        )
    return Figure(tuple(scene and replace(scene, caption=caption.strip()) for scene in scenes), count)


def bare(axis: Axis) -> Axis:
    return replace(axis, title="", bare=True)


def thumbnail(projection: Projection, grouped: GroupedMixture, size: tuple[int, int]) -> Figure:
    view = View(toggled=frozenset({"boundaries", "regions", "means"}))
    draft = Step(0, grouped.mixture, 0.0)
    groups = groups_of(grouped.partition)
    request = PlotRequest(Projections(projection.prepared), view, draft=draft, exact=False, draft_groups=groups)
    if projection.kind == "answers":
        projection = request.projections.of_chart(AnswerChart, headings=tuple(names_of(groups)))
    scene = compose(request.context(size, projection, small=True))
    return Figure((Scene(bare(scene.x), bare(scene.y), scene.items),))


def key_positions(run: Run, count: int) -> list[int]:
    """Steps that tell the story: close together at first, where most happens."""
    last = len(run.steps) - 1
    if last < count:
        return list(range(last + 1))
    spaced = np.geomspace(1, last + 1, count).round().astype(int) - 1
    return np.maximum(spaced, np.arange(count)).tolist()


def strip(request: PlotRequest, positions: list[int], size: tuple[int, int]) -> Figure:
    assert request.run
    columns = len(positions) if len(positions) <= 3 else math.ceil(math.sqrt(len(positions)))
    cell = size[0] // columns, size[1] // math.ceil(len(positions) / columns)
    view = replace(request.view, half_steps=False)
    scenes = []
    for place, position in enumerate(positions):
        at = math.inf if position >= len(request.run.steps) - 1 else position
        scene = compose(replace(request, view=view, position=at, draft=None).context(cell, small=True))
        x = scene.x if place >= len(positions) - columns else bare(scene.x)
        scenes.append(
            replace(
                scene, x=x, y=bare(scene.y) if place % columns else scene.y, title=where(request.run, position, False)
            )
        )
    return Figure(tuple(scenes), columns)


def em_alone(request: PlotRequest, size: tuple[int, int]) -> PlotContext:
    return replace(request.context(size), view=replace(request.view, overlay=False))


def kmeans_alone(request: PlotRequest, size: tuple[int, int]) -> PlotContext:
    return request.context(size, method="kmeans")


def side_by_side(request: PlotRequest, size: tuple[int, int]) -> Figure:
    request = replace(request, view=replace(request.view, compare=True))
    half = size[0] // 2, size[1]
    em = em_alone(request, half)
    kmeans = kmeans_alone(request, half)
    return Figure((replace(compose(em), title=tr("EM")), replace(compose(kmeans), title=tr("K-Means"))), 2)
