"""Reasons not to trust the labels that a saved model gives to another table."""

from collections.abc import Iterator

from gmm_studio.messages import Message
from gmm_studio.mixture import Mixture, NewRows
from gmm_studio.study.notice import Notice
from gmm_studio.study.preparation.prepared import Prepared

MOST_NAMED = 6


def applied_notices(prepared: Prepared, mixture: Mixture, found: NewRows) -> Iterator[Notice]:
    if found.unlike_columns:
        message = Message(
            "These rows do not resemble the model's: within the groups, {names} is higher, lower or spread otherwise. "
            "The labels and the shares may be wrong.",
            names=", ".join(prepared.columns[column] for column in found.unlike_columns[:MOST_NAMED]),
        )
        yield Notice("unlike", message)
    elif found.is_unlike:
        message = Message(
            "These rows do not resemble the model's: they lie nearer to the groups' centres, or farther from them. "
            "The labels and the shares may be wrong."
        )
        yield Notice("unlike", message)
    levels = prepared.conditions.levels
    if unseen := [name for place, name in enumerate(levels) if (mixture.priors[place] == mixture.class_weights).all()]:
        message = Message(
            "The model has no shares for {levels} in {name}, so those rows were labelled with its overall shares.",
            levels=", ".join(unseen[:MOST_NAMED]),
            name=prepared.choice.by,
        )
        yield Notice("unseen_level", message)
