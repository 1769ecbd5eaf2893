"""The window, from a script or a notebook."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from gmm_studio.data.reading import read_table
from gmm_studio.data.stacking import stacked_if_evident
from gmm_studio.export.model import read_model
from gmm_studio.library.estimator import GaussianMixture
from gmm_studio.library.inputs import any_table, as_a_guest, plain_names
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.preparation.prepared import check_table
from gmm_studio.study.study import Study
from gmm_studio.work import finish


def show(data: Any, model: GaussianMixture | str | os.PathLike[str] | None = None) -> GaussianMixture | None:
    """Opens the window on an array, a data frame, a dict of columns or a file, and waits until it is closed.

    `model` is a fitted GaussianMixture or a model file, to begin with. Returns the fit that was on show at the end, or
    None if there was none.
    """
    from gmm_studio.gui.app import visit

    with as_a_guest():
        is_file = isinstance(data, str | os.PathLike)
        table = finish(read_table(Path(data))) if is_file else any_table(data)
        table = stacked_if_evident(table) if model is None else table
        names = [column.name for column in table.columns]
        study = Study.of(table)
        check_table(table, study.choice)
        if model is not None:
            run = finish(applied_run(_saved(model, names), "GaussianMixture", table))
            study = study.with_run(run).showing(run)
        last = visit(study)
    if last is None:
        return None
    result = GaussianMixture._like(SavedModel.of(last))
    is_plain = last.prepared.table is table and names == plain_names(len(names))
    result._take(
        last,
        names if is_plain else last.prepared.choice.named if last.fit.data.roles else list(last.prepared.columns),
        not is_plain,
    )
    return result


def _saved(model: GaussianMixture | str | os.PathLike[str], names: list[str]) -> SavedModel:
    """A model that was fitted to an array knows its columns by their places."""
    if not isinstance(model, GaussianMixture):
        return read_model(Path(model))
    saved = model._model()
    is_by_place = not hasattr(model, "feature_names_in_") or names == plain_names(len(names))
    if is_by_place and len(names) == model.n_features_in_:
        return replace(saved, columns=tuple(names[model._inputs.index(name)] for name in saved.columns))
    return saved
