"""The estimator's `roles`: the columns of a data frame that are not measurements to fit."""

from collections.abc import Mapping
from dataclasses import replace

from gmm_studio.data.table import Table
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.questions import Questions

ERROR_KINDS = "sd", "2sd", "percent", "variance"
WORDS = "adjust", "regress", "predictor", "ignore"


def asked_of(table: Table, roles: Mapping[str, str]) -> tuple[Choice, Questions]:
    by_word: dict[str, tuple[str, ...]] = dict.fromkeys([*(role.word for role in ROLES.values()), *WORDS], ())
    errors = {}
    for name, role in roles.items():
        table.column(name)
        kind, _, measured = role.partition(" of ")
        if kind in ERROR_KINDS and measured in table and measured not in roles:
            errors[measured, name] = kind
        elif role in by_word:
            by_word[role] += (name,)
        else:
            raise ValueError(f"The role of {name} must be one of {', '.join(by_word)}, or like 'sd of COLUMN'.")
    if len(set(errors.values())) > 1 or len(dict(errors.keys())) < len(errors):
        raise ValueError("All the errors must be of one kind, and a column can have only one.")
    if by_word["adjust"] and by_word["regress"]:
        raise ValueError("The slopes are either all common ('adjust') or all each group's own ('regress').")
    choice = Choice(
        tuple(column.name for column in table.columns if column.name not in roles),
        adjust=by_word["adjust"] + by_word["regress"],
        own_slopes=bool(by_word["regress"]),
        roles=tuple((key, name) for key, role in ROLES.items() for name in by_word[role.word]),
    )
    if errors:
        choice = replace(choice, errors=frozenset(errors), errors_are=next(iter(errors.values())))
    return choice, Questions(predictors=by_word["predictor"])
