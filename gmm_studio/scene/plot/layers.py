"""The layers of the plot, from back to front, and the scene that they make together."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from gmm_studio.messages import mark, tr
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot import answers, courses, ellipses, events, one_column, teaching, territory, trends
from gmm_studio.scene.plot.bars import piles
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.handles import handle_items
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.plot.rows import MOST_MARKERS, on_line, on_plane, row_items, ties_of
from gmm_studio.scene.primitives import Item, Key, Scene
from gmm_studio.study.view import View

Draw = Callable[[PlotContext], Iterator[Item]]


def _part_of_another(context: PlotContext) -> Iterator[Item]:
    """For a switch that changes how another layer is drawn."""
    return iter(())


@dataclass(frozen=True)
class Layer:
    """A switch under Layers, and what it draws on each kind of projection."""

    key: str
    title: str
    ways: dict[str, Draw]  # by the projection's kind
    default: bool = True
    of_kmeans: bool = False

    def draw(self, projection: Projection) -> Draw | None:
        return self.ways.get(projection.kind)

    def applies(self, projection: Projection, has_source: bool, has_truth: bool) -> bool:
        """Whether it could draw anything there."""
        needs = {
            "source": has_source,
            "known": has_truth,
            "errors": projection.prepared.data.roles.errors is not None,
            "limits": projection.prepared.data.bounds is not None or projection.prepared.apart,
        }
        needs |= dict.fromkeys(("regions", "uncertainty", "grey zone", "responsibilities"), projection.shows_all)
        return self.draw(projection) is not None and bool(needs.get(self.key, True))

    def is_on(self, view: View) -> bool:
        return self.default != (self.key in view.toggled)


def _on(**ways: Draw) -> dict[str, Draw]:
    return ways


SWITCH = _on(line=_part_of_another, plane=_part_of_another)
LAYERS = [
    Layer("regions", mark("Tinted regions"), _on(plane=territory.regions)),
    Layer("uncertainty", mark("Uncertainty"), _on(plane=territory.uncertainty), default=False),
    Layer("grey zone", mark("Grey zone"), _on(line=one_column.grey_zones), default=False),
    Layer("histogram", mark("Histogram"), _on(line=one_column.histogram, events=events.histogram)),
    Layer("limits", mark("Rows past a limit or set apart"), _on(line=one_column.pile_blocks)),
    Layer("bands", mark("Bands"), _on(trend=trends.bands, courses=courses.bands)),
    Layer("errors", mark("Error bars"), _on(line=on_line, plane=on_plane, trend=on_plane)),
    Layer("contours", mark("Density contours"), _on(plane=territory.density_contours), default=False),
    Layer(
        "rows", mark("Rows"), _on(line=one_column.rug, plane=row_items, trend=row_items, courses=courses.subject_lines)
    ),
    Layer("shapes", mark("Shapes as well as colours"), SWITCH, default=False),
    Layer("source", mark("True groups"), _on(line=one_column.true_curves, plane=ellipses.true_ellipses)),
    Layer(
        "boundaries",
        mark("Boundaries and cut-offs"),
        _on(
            line=one_column.cutoff_lines,
            plane=territory.boundaries,
            trend=trends.cutoff_lines,
            events=events.cutoff_lines,
        ),
    ),
    Layer("sum", mark("Sum of the curves"), _on(line=one_column.total, events=events.total)),
    Layer(
        "components",
        mark("Each group's curve or outline"),
        _on(
            line=one_column.curves,
            plane=ellipses.outlines,
            trend=trends.lines,
            answers=answers.bars,
            events=events.probabilities,
            courses=courses.mean_curves,
        ),
    ),
    Layer("known", mark("Known groups"), _on(line=teaching.known_bars, plane=teaching.known_ellipses)),
    Layer("responsibilities", mark("Responsibility curves"), _on(line=one_column.responsibility_strip), default=False),
    Layer("trails", mark("Trails"), _on(plane=ellipses.trails)),
    Layer("lasting trails", mark("Trails at the end too"), _on(plane=_part_of_another), default=False),
    Layer(
        "borders",
        mark("K-Means borders"),
        _on(
            line=one_column.kmeans_borders,
            plane=territory.kmeans_borders,
            trend=trends.kmeans_borders,
            events=events.kmeans_borders,
        ),
        of_kmeans=True,
    ),
    Layer("circles", mark("K-Means circles"), _on(plane=ellipses.circles), default=False, of_kmeans=True),
    Layer("disagreement", mark("Rows where K-Means disagrees"), SWITCH, of_kmeans=True),
    Layer(
        "means",
        mark("Means"),
        _on(line=one_column.mean_marks, plane=ellipses.means, trend=trends.grip_marks, events=events.grip_marks),
    ),
    Layer(
        "centres",
        mark("K-Means centres"),
        _on(
            line=one_column.kmeans_centres,
            plane=ellipses.centres,
            trend=ellipses.centres,
            events=events.kmeans_centres,
            courses=courses.kmeans_curves,
        ),
        of_kmeans=True,
    ),
]


def compose(context: PlotContext, with_words: bool = True) -> Scene:
    """Of many cells, one has the legend and the caption for all."""
    on = {layer.key: draw for layer in LAYERS if layer.is_on(context.view) and (draw := layer.draw(context.projection))}
    items = tuple(
        item
        for draw in [*on.values(), ellipses.spokes, handle_items, teaching.lit_symbol, teaching.guess_items]
        for item in draw(context)
    )
    if not with_words:
        return Scene(context.x, context.y, items)
    return Scene(
        context.x, context.y, items, _legend(context, {item.name for item in items}), caption=_caption(context, on)
    )


def _legend(context: PlotContext, drawn: set[str]) -> tuple[Key, ...]:
    palette = context.palette
    keys = []
    has_rings = context.projection.kind in ("line", "plane", "trend") and context.data.rows <= MOST_MARKERS
    if context.marks_disputes and has_rings:  # in every frame, so that it does not flicker
        drawn |= {"disagreement"}
    if context.em and context.page and context.page.shares:
        palette = palette.with_shares(context.grouped(context.em.quoted).shares)
    if context.snapshot:
        for k, (name, colour) in enumerate(zip(palette.names, palette.colours)):
            keys.append(Key(name, colour, "" if context.projection.is_line else palette.marker(k), palette.dash(k)))
    known = {
        "sum": Key(tr("Sum"), "faint"),
        "boundaries": Key(tr("EM boundary")),
        "threshold": Key(tr("Threshold"), "accent"),
        "centres": Key(tr("K-Means centre"), marker="cross"),
        "borders": Key(tr("K-Means border"), dash=KMEANS_DASH),
        "mean courses": Key(tr("K-Means centre"), dash=KMEANS_DASH),
        "disagreement": Key(tr("They disagree"), marker="ring"),
        "own": Key(tr("Without the errors"), "faint", dash=one_column.OWN_DASH),
        "known": Key(tr("Known groups"), dash=teaching.DOTS),
        "source": Key(tr("True groups"), "faint"),
    }
    return (*keys, *(key for name, key in known.items() if name in drawn))


def _caption(context: PlotContext, on: Container[str]) -> str:
    projection = context.projection
    prepared = projection.prepared
    if projection.kind == "answers":
        return "" if context.small else tr("In each bar, the last answer has the strongest colour.")
    if projection.kind == "events":
        return events.caption(context)
    if projection.kind == "courses":
        return courses.caption(context)
    sentences = [tr("Each point is a subject.")] if prepared.visits and projection.kind == "plane" else []
    if context.em and "bands" in on:
        sentences.append(tr("A band holds 95% of its group."))
    if "errors" in on and prepared.data.roles.errors is not None and projection.columns and not context.small:
        sentences.append(tr("Error bars reach one SD each way."))
    if not projection.is_line and "rows" in on and (ties := ties_of(projection)):
        sentences.append(tr("A dot's area shows how many rows lie on it: up to {count:,.0f}.", count=ties.counts.max()))
    if context.em and projection.kind == "plane" and "components" in on:
        assert context.curves
        lines = tr("Outlines") if context.curves.has_joins else tr("Ellipses")
        template = (
            mark("{lines} hold 95% of each group.")
            if context.small
            else mark("{lines} hold 50% and 95% of each group.")
        )
        sentences.append(tr(template, lines=lines))
    fitted = prepared.data.d + len(prepared.design.questions)
    if context.snapshot and len(projection.basis) < fitted:
        sentences.append(tr("Rows are coloured from all {count} columns.", count=fitted))
    if context.em and context.kmeans and context.disagree_widely:
        sentences.append(tr("K-Means disagrees on too many rows to mark."))
    if context.marks_disputes and not projection.is_line and prepared.data.rows > MOST_MARKERS:
        sentences.append(tr("In crowded views, rows where K-Means disagrees are dark grey."))
    if context.em and prepared.data.strata and prepared.conditions.levels and not context.is_panel:
        sentences.append(tr("The curves and borders have the overall shares, and the rows' colours their own level's."))
    if projection.is_line and prepared.conditions.anchors:
        sentences.append(tr("Controls are not in the bars."))
    if context.is_on_other_scales:
        sentences.append(tr("The axes have the final scales, so this step's curves are drawn approximately."))
    if left_out := len(prepared.choice.left_out):
        sentences.append(tr("Rows were excluded by hand before fitting ({count:,}).", count=left_out))
    has_blocks = projection.is_line and "limits" in on and piles(projection)
    if has_blocks:
        sentences.append(tr("A dotted block holds rows that are past a limit, or set apart."))
    if prepared.data.most_intervals and not (context.small or projection.is_line):
        sentences.append(tr("A value that is an interval is drawn at its limit or its middle."))
    for group in prepared.apart if not has_blocks else ():
        sentences.append(tr("Rows with {name} are a group of their own, and are not drawn.", name=group.name))
    if not prepared.data.complete:
        sentences.extend(_about_empty_cells(context))
    return " ".join(sentences)


def _about_empty_cells(context: PlotContext) -> Iterator[str]:
    projection = context.projection
    if projection.columns is None:
        yield tr("An empty cell is drawn at its column's centre.")
    elif context.small:  # one caption serves all the panels, so it gives no panel's count
        yield tr("A row is not drawn where its cell is empty.")
    elif projection.undrawn:
        yield tr("Rows with an empty cell here ({count:,}) are not drawn.", count=projection.undrawn)
