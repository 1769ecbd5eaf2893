"""A filter that cuts through a group, which EM then fits as if it were whole."""

import numpy as np

from gmm_studio.messages import Message
from gmm_studio.study.notice import Fix, NameOf, Notice
from gmm_studio.study.recipe.filters import Filters
from gmm_studio.study.runs.run import Run

CUT_OFF = 0.02  # of a fitted group; the true one then lost about twice as much, and its mean moved by a tenth of an SD


def cut_group(run: Run) -> Notice | None:
    prepared = run.prepared
    choice = prepared.choice
    for name, low, high in sorted(choice.filters.ranges):
        if name not in prepared.columns:
            continue
        column = prepared.columns.index(name)
        transform = prepared.transforms[column]
        values = choice.rules.numbers(prepared.table, name)[~choice.filters.of_column(name).mask(prepared.table)]
        for cut, is_upper in ((low, False), (high, True)):
            if not (values > cut if is_upper else values < cut).any() or (transform.needs_positive and cut <= 0):
                continue
            below = run.grouped.cdf(column, transform.forward(np.array([cut])))[: len(run.groups), 0]
            lost = 1 - below if is_upper else below
            if len(choice.filters.of_column(name).ranges) > 1:  # a group may lie wholly in another range
                lost = np.minimum(lost, 1 - lost)
            if lost.max() > CUT_OFF:
                message = Message(
                    "The filter on {column} cuts through group {name} at {cut:.12g}. That pushes its mean away from "
                    "the cut, and makes its SD and its share too small.",
                    column=name,
                    name=NameOf(run.groups[lost.argmax()].components[0]),
                    cut=cut,
                )
                fix = Fix(Message("Remove the filter"), choice=choice.filter_fields(name, Filters()))
                return Notice("cut_group", message, (fix,))
    return None
