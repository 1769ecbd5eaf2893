"""What predicts membership, in words and a table."""

from gmm_studio.messages import tr
from gmm_studio.study.runs.predictors import Effect


def unbounded_note(effect: Effect) -> str:
    return tr(
        "{name} parts some of the groups perfectly: at some of its values a group has no rows. Its odds ratio is then "
        "0 or infinite, and is not given.",
        name=effect.covariate.name,
    )
