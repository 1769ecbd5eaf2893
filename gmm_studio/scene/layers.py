"""The layers of the plot, from back to front, and the scene that they make together."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from gmm_studio.messages import mark, tr
from gmm_studio.scene import components, one_column, regions
from gmm_studio.scene.handles import handle_items
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.primitives import Item, Key, Scene
from gmm_studio.scene.rows import MOST_MARKERS, row_items
from gmm_studio.scene.stage import Stage
from gmm_studio.study.view import View

Draw = Callable[[Stage], Iterator[Item]]


def _part_of_another(stage: Stage) -> Iterator[Item]:
    """For a switch that changes how another layer is drawn."""
    return iter(())


@dataclass(frozen=True)
class Layer:
    key: str
    title: str
    on_line: Draw | None
    on_plane: Draw | None
    default: bool = True
    of_kmeans: bool = False

    def draw(self, is_line: bool) -> Draw | None:
        return self.on_line if is_line else self.on_plane

    def applies(self, is_line: bool, has_source: bool) -> bool:
        return self.draw(is_line) is not None and (self.key != "source" or has_source)

    def is_on(self, view: View) -> bool:
        return self.default != (self.key in view.toggled)


LAYERS = [
    Layer("regions", mark("Tinted regions"), None, regions.regions),
    Layer("uncertainty", mark("Uncertainty"), None, regions.uncertainty, default=False),
    Layer("grey zone", mark("Grey zone"), one_column.grey_zones, None, default=False),
    Layer("histogram", mark("Histogram"), one_column.histogram, None),
    Layer("contours", mark("Density contours"), None, regions.density_contours, default=False),
    Layer("rows", mark("Rows"), one_column.rug, row_items),
    Layer("shapes", mark("Shapes as well as colours"), _part_of_another, _part_of_another, default=False),
    Layer("source", mark("True components"), one_column.true_curves, components.true_ellipses),
    Layer("boundaries", mark("Boundaries and cut-offs"), one_column.cutoff_lines, regions.boundaries),
    Layer("components", mark("Component curves and ellipses"), one_column.curves, components.ellipses),
    Layer("sum", mark("Sum of the curves"), one_column.total, None),
    Layer("responsibilities", mark("Responsibility curves"), one_column.responsibility_strip, None, default=False),
    Layer("trails", mark("Trails"), None, components.trails),
    Layer("borders", mark("K-Means borders"), one_column.kmeans_borders, regions.kmeans_borders, of_kmeans=True),
    Layer("circles", mark("K-Means circles"), None, components.circles, default=False, of_kmeans=True),
    Layer("disagreement", mark("Rows where K-Means disagrees"), _part_of_another, _part_of_another, of_kmeans=True),
    Layer("means", mark("Means"), one_column.mean_marks, components.means),
    Layer("centres", mark("K-Means centres"), one_column.kmeans_centres, components.centres, of_kmeans=True),
]


def compose(stage: Stage) -> Scene:
    on = {layer.key: draw for layer in LAYERS if layer.is_on(stage.view) and (draw := layer.draw(stage.plane.is_line))}
    items = tuple(item for draw in [*on.values(), handle_items] for item in draw(stage))
    return Scene(stage.x, stage.y, items, _legend(stage, {item.name for item in items}), caption=_caption(stage, on))


def _legend(stage: Stage, drawn: set[str]) -> tuple[Key, ...]:
    palette, keys = stage.palette, []
    if stage.em and stage.kmeans and stage.plane.prepared.data.rows <= MOST_MARKERS:  # so that it does not flicker
        drawn |= {"disagreement"} - stage.view.toggled
    if stage.moment:
        for k, (name, colour) in enumerate(zip(palette.names, palette.colours)):
            keys.append(Key(name, colour, "" if stage.plane.is_line else palette.marker(k), palette.dash(k)))
    known = {
        "sum": Key(tr("Sum")),
        "boundaries": Key(tr("EM boundary")),
        "centres": Key(tr("K-Means centre"), marker="cross"),
        "borders": Key(tr("K-Means border"), dash=KMEANS_DASH),
        "disagreement": Key(tr("They disagree"), marker="ring"),
        "source": Key(tr("True components"), "faint"),
    }
    return (*keys, *(key for name, key in known.items() if name in drawn))


def _caption(stage: Stage, on: Container[str]) -> str:
    plane, sentences = stage.plane, []
    if stage.em and not plane.is_line and "components" in on:
        sentences.append(
            tr("Ellipses hold 95% of each component.")
            if stage.small
            else tr("Ellipses hold 50% and 95% of each component.")
        )
    if stage.moment and not plane.shows_all:
        sentences.append(tr("Rows are coloured from all {count} columns.", count=plane.prepared.data.d))
        if "regions" in on or "boundaries" in on or (stage.kmeans and "borders" in on):
            sentences.append(tr("Borders show who would win on this view alone."))
    if stage.em and stage.kmeans and not plane.is_line and plane.prepared.data.rows > MOST_MARKERS:
        sentences.append(tr("In crowded views, rows where K-Means disagrees are dark grey."))
    if left_out := len(plane.prepared.choice.left_out):
        sentences.append(tr("Rows were excluded by hand before fitting ({count:,}).", count=left_out))
    if plane.undrawn and not stage.small:
        sentences.append(tr("Rows with an empty cell here ({count:,}) are not drawn.", count=plane.undrawn))
    return " ".join(sentences)
