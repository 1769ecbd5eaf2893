"""The page that a figure is drawn on."""

from dataclasses import dataclass, replace

from gmm_studio.messages import UserError
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.primitives import Figure, Scene

FIGURE_FORMATS = (".png", ".svg", ".pdf")
MM_PER_INCH = 25.4
POINTS_PER_INCH = 96  # screen points, the unit of every size in a scene
MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class Page:
    """A figure's size in print, and what the user has chosen to write on it."""

    width_mm: float = 170
    height_mm: float = 115
    dpi: int = 300
    font_size: float = 9
    title: str = ""
    x_title: str = ""  # empty keeps the scene's own
    y_title: str = ""
    caption: bool = True
    grey: bool = False

    @property
    def size(self) -> tuple[float, float]:
        return self.width_mm / MM_PER_INCH * POINTS_PER_INCH, self.height_mm / MM_PER_INCH * POINTS_PER_INCH

    @property
    def plot_size(self) -> tuple[int, int]:
        """Roughly what is left inside the axes."""
        width, height = self.size
        return max(int(width - 6.5 * self.font_size), 20), max(int(height - 9 * self.font_size), 20)

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = (round(length / MM_PER_INCH * self.dpi) for length in (self.width_mm, self.height_mm))
        if width * height > MOST_PIXELS:
            raise UserError("The picture would have over 100 million pixels. Lower its size or its dpi.")
        return width, height

    def dressed(self, figure: Figure) -> Figure:
        """The figure with this page's titles."""

        def retitled(axis: Axis, title: str) -> Axis:
            return replace(axis, title=title) if axis.title and title else axis

        def dress(scene: Scene) -> Scene:
            caption = scene.caption if self.caption else ""
            return replace(scene, x=retitled(scene.x, self.x_title), y=retitled(scene.y, self.y_title), caption=caption)

        scenes = tuple(dress(scene) if scene else None for scene in figure.scenes)
        return Figure(scenes, figure.columns, self.title or figure.title)
