"""What the views of why EM works have in common."""

from dataclasses import replace
from functools import lru_cache

from gmm_studio.messages import tr
from gmm_studio.mixture import Observations
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Annotation, Figure, Scene

SAMPLE_ROWS = 1_000  # a table with twice as many is thinned
Size = tuple[int, int]


@lru_cache(maxsize=2)
def sample_of(data: Observations) -> Observations:
    return data.thinned(SAMPLE_ROWS)


def sample_note(sample: Observations, whole: Observations) -> str:
    if sample.rows == whole.rows:
        return ""
    return tr("Worked out on {count:,} of the {total:,} rows.", count=sample.rows, total=whole.rows)


def only_words(text: str) -> Figure:
    blank = Axis("", 0, 1, bare=True)
    return Figure((Scene(blank, blank, (Annotation(0.5, 0.5, text, "faint"),)),))


def beside_the_components(scene: Scene, request: PlotRequest, size: Size) -> Figure:
    alone = replace(request, view=replace(request.view, overlay=False), box=None)
    components = compose(alone.context((size[0] // 2, size[1]), small=True))
    return Figure((scene, replace(components, legend=(), caption="", title=tr("The groups"))), 2)
