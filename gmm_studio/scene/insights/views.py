"""Whichever view of the plot is on show."""

from gmm_studio.messages import tr
from gmm_studio.scene.insights.bridge import bridge
from gmm_studio.scene.insights.climb import climb
from gmm_studio.scene.insights.common import Size, only_words
from gmm_studio.scene.insights.landscape import landscape
from gmm_studio.scene.plot.panels import main_figure
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure

MAKERS = {"landscape": landscape, "climb": climb, "bridge": bridge}


def shown_figure(request: PlotRequest, size: Size) -> Figure:
    if not (insight := request.view.insight_for(request.at_rest.prepared)):
        return main_figure(request, size)
    if not request.run or request.draft or request.run.origin.applied:
        return only_words(tr("Fit first, and this view follows the run."))
    return MAKERS[insight](request, request.run, size)
