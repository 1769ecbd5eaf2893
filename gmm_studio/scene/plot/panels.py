"""A panel for each level, for each column, or for each of both."""

import math
from dataclasses import dataclass, replace

from gmm_studio.messages import percent, tr
from gmm_studio.scene.page import styled
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.one_column import density_axis
from gmm_studio.scene.plot.request import PlotRequest, bare, matrix, side_by_side
from gmm_studio.scene.primitives import Annotation, Axis, Figure, Scene
from gmm_studio.study.runs.series import Slot
from gmm_studio.study.view import View

MOST_PANELS_IN_VIEW = 24
MOST_STACKED = 8  # panels of one column under one another
HEADROOM = 1.3  # over a histogram, for its name
MOST_WITH_TICKS = 5  # rows of histograms that each have room for a scale


@dataclass(frozen=True, eq=False)
class Cell:
    """One panel: a run, or before a fit the data, or one level of either."""

    slot: Slot  # of the member that it shows
    title: str
    request: PlotRequest
    level: int | None = None


def cells_of_request(request: PlotRequest) -> list[Cell]:
    """All of them, column by column."""
    if not request.series:
        members = [(Slot(), "", request)]
    else:
        assert request.run
        has_ended = request.place >= len(request.run.steps) - 1
        kind = request.view.projection_for(request.at_rest.prepared)
        projection = kind if kind in ("column", "trend", "courses") else "pair"
        view = replace(request.view, overlay=False, projection=projection)
        common = replace(request, view=view, position=math.inf if has_ended else request.position, selected=None)
        members = [
            (
                member.slot,
                " ?" * bool(member.doubts),
                replace(common, run=member.run, at_rest=request.at_rest.of_member(member.run.prepared)),
            )
            for member in request.series.members
            if member.run
        ]
    cells = []
    for slot, flag, own in members:
        levels = own.at_rest.prepared.conditions.levels
        cells += [Cell(slot, name + flag, own, place) for place, name in enumerate(levels)]
        if not levels:
            cells.append(Cell(slot, (slot.level or "") + flag, own))
    return cells


def arranged(request: PlotRequest) -> tuple[list[Cell | None], int]:
    """The page of cells that is in view, row by row, and how many there are across."""
    cells = cells_of_request(request)
    first = request.view.first_panel if request.view.first_panel < len(cells) else 0
    cells = cells[first : first + MOST_PANELS_IN_VIEW]
    by_column: dict[str | None, list[Cell]] = {}
    for cell in cells:
        by_column.setdefault(cell.slot.column, []).append(cell)
    stacks = list(by_column.values())
    is_line = request.view.projection_for(request.at_rest.prepared) == "column"
    if len(stacks) == 1 and is_line:
        height = math.ceil(len(cells) / math.ceil(len(cells) / MOST_STACKED))
        stacks = [cells[start : start + height] for start in range(0, len(cells), height)]
    elif len(stacks) in (1, len(cells)) or len(stacks) > MOST_STACKED or max(map(len, stacks)) > MOST_STACKED:
        across = math.ceil(math.sqrt(len(cells)))
        stacks = [cells[start::across] for start in range(across)]
    rows = range(max(map(len, stacks)))
    return [stack[row] if row < len(stack) else None for row in rows for stack in stacks], len(stacks)


def _context(cell: Cell, size: tuple[int, int]) -> PlotContext:
    context = replace(replace(cell.request, box=None).context(size, small=True), is_panel=True)
    if cell.level is None:
        return context
    projection = context.projection.of_level(cell.level)
    snapshot = context.snapshot and context.snapshot.in_level(cell.level)
    y = projection.axes[1] if projection.kind == "events" else context.y
    if projection.is_line:
        y = styled(density_axis(projection, View(), bool(context.page and context.page.counts)), context.page)
    return replace(context, projection=projection, snapshot=snapshot, y=y, selected=None)


def _title(cell: Cell, context: PlotContext) -> str:
    """With its n, and of two groups the second's share, which is the prevalence."""
    title = cell.title.strip()
    if title == "?":
        return title
    title = f"{title} (n = {context.data.unanchored.total:,.0f})"
    if not context.em or len(context.groups) != 2:
        return title
    mixture = context.em.quoted if cell.level is None else context.em.quoted.in_stratum(cell.level)
    share = percent(context.grouped(mixture).shares[1])
    group = context.groups[1].name or tr("in group 2")
    return f"{title}: {share} {group}"


def _spanning(axes: list[Axis]) -> Axis:
    return replace(axes[0], low=min(axis.low for axis in axes), high=max(axis.high for axis in axes))


def _on_common_axes(context: PlotContext, peers: list[PlotContext]) -> PlotContext:
    """Panels of the same column have the same axis."""
    x = _spanning([context.x, *(peer.x for peer in peers if peer.x.key == context.x.key)])
    if context.projection.is_line:
        return replace(context, x=x, y=replace(context.y, low=max(context.y.low, 0), high=HEADROOM * context.y.high))
    return replace(context, x=x, y=_spanning([context.y, *(peer.y for peer in peers if peer.y.key == context.y.key)]))


def panel_figure(request: PlotRequest, size: tuple[int, int]) -> Figure:
    cells, across = arranged(request)
    rows = len(cells) // across
    cell_size = size[0] // across, size[1] // rows
    contexts = [_context(cell, cell_size) if cell else None for cell in cells]
    peers = [context for context in contexts if context]
    scenes: list[Scene | None] = []
    for place, (cell, context) in enumerate(zip(cells, contexts)):
        if not cell or not context:
            scenes.append(None)
            continue
        scene = compose(_on_common_axes(context, peers))
        below = contexts[place + across] if place + across < len(cells) else None
        x = bare(scene.x) if below and below.x.key == context.x.key else scene.x
        y = bare(scene.y) if place % across and not context.projection.is_line else scene.y
        if context.projection.is_line:
            is_titled = place == rows // 2 * across
            title = y.title if rows == 1 or y.factor != 1 else tr("Density")  # a longer one would not fit a low panel
            y = replace(y, title=title if is_titled else "", bare=rows > MOST_WITH_TICKS)
        name = [Annotation(x.low, y.high, _title(cell, context), side=(1, -1), name="title")] if cell.title else []
        scenes.append(replace(scene, x=x, y=y, items=(*scene.items, *name)))
    caption = _caption(request, Figure(tuple(scenes)).caption)
    return Figure(tuple(scene and replace(scene, caption=caption) for scene in scenes), across)


def _caption(request: PlotRequest, own: str) -> str:
    count = len(cells_of_request(request))
    sentences = [own]
    if request.series and any(member.doubts for member in request.series.members):
        sentences.append(tr("? marks a doubtful fit."))
    if count > MOST_PANELS_IN_VIEW:
        sentences.append(tr("There are {count} panels, shown {most} at a time.", count=count, most=MOST_PANELS_IN_VIEW))
    return " ".join(filter(None, sentences))


def main_figure(request: PlotRequest, size: tuple[int, int]) -> Figure:
    """Whichever view of the plot is on show."""
    if request.view.compare and request.run and request.run.kmeans:
        return side_by_side(request, size)
    if request.has_panels:
        return panel_figure(request, size)
    return matrix(request, size) if request.is_matrix else Figure((compose(request.context(size)),))
