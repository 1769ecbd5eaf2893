"""A page's settings, put onto a figure."""

from dataclasses import replace

from gmm_studio.scene.primitives import Axis, Figure, Scene
from gmm_studio.study.view import Page

FIGURE_FORMATS = (".png", ".svg", ".pdf", ".tiff", ".tif")


def styled(axis: Axis, page: Page | None) -> Axis:
    """With the title and the limits that were typed for it. Limits that leave no room are ignored."""
    if not page or not axis.key:
        return axis
    style = page.axis(axis.key)
    typed_low, typed_high = (None if axis.names else axis.place_of(value) for value in (style.low, style.high))
    low = axis.low if typed_low is None else typed_low
    high = axis.high if typed_high is None else typed_high
    if low < high:
        axis = replace(axis, low=low, high=high)
    return replace(axis, title=style.title) if axis.title and style.title else axis


def dressed(figure: Figure, page: Page) -> Figure:
    def dress(scene: Scene) -> Scene:
        caption = scene.caption if page.caption else ""
        return replace(scene, x=styled(scene.x, page), y=styled(scene.y, page), caption=caption)

    scenes = tuple(dress(scene) if scene else None for scene in figure.scenes)
    return Figure(scenes, figure.columns, page.title or figure.title, page.legend)
