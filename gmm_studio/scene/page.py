"""The page that a figure is drawn on."""

from dataclasses import dataclass, replace

from gmm_studio.messages import UserError
from gmm_studio.scene.primitives import Figure

FIGURE_FORMATS = (".png", ".svg", ".pdf")
MM_PER_INCH = 25.4
POINTS_PER_INCH = 96  # screen points, the unit of every size in a scene
MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class Page:
    width_mm: float = 170
    height_mm: float = 115
    dpi: int = 300
    font_size: float = 9
    title: str = ""
    x_label: str = ""  # empty keeps the scene's own
    y_label: str = ""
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
        """The sheet with this page's title and labels."""
        scenes = tuple(
            scene
            and replace(
                scene,
                x=replace(scene.x, label=scene.x.label and (self.x_label or scene.x.label)),
                y=replace(scene.y, label=scene.y.label and (self.y_label or scene.y.label)),
                caption=scene.caption if self.caption else "",
            )
            for scene in figure.scenes
        )
        return Figure(scenes, figure.columns, self.title or figure.title)
