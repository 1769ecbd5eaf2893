"""Finished searches, shared between tests. Most tests fit the same few samples, and check something else."""

import hashlib
import os
import pickle
from dataclasses import fields, is_dataclass

import numpy as np

from gmm_studio.mixture import Fit


def _essence(value):
    """All that a seeded result depends on, without the properties that have been cached along the way."""
    if isinstance(value, Fit):
        return _essence((value.data, value.model, value.mixture))
    if is_dataclass(value):
        return type(value).__name__, [_essence(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, dict):
        return _essence(list(value.items()))
    return [*map(_essence, value)] if isinstance(value, (list, tuple)) else value


def _path(folder, *key):
    return folder / hashlib.sha256(repr(_essence(key)).encode()).hexdigest()


def _keep(path, result):
    draft = path.with_suffix(f".{os.getpid()}-{id(result)}")
    draft.write_bytes(pickle.dumps(result))
    draft.replace(path)


def shared(work, folder, setting=None):
    """The same Work. The first to finish it leaves its result in the folder, for every process of the run."""

    def remembered(*arguments):
        if (path := _path(folder, work.__qualname__, setting, arguments)).exists():
            yield None
            return pickle.loads(path.read_bytes())
        result = yield from work(*arguments)
        _keep(path, result)
        return result

    return remembered


def shared_steps(iterator, folder):
    """As `shared`, for an iterator whose items are the result. They still come one at a time."""

    def remembered(*arguments):
        if (path := _path(folder, iterator.__qualname__, arguments)).exists():
            yield from pickle.loads(path.read_bytes())
            return
        steps = []
        for step in iterator(*arguments):
            steps.append(step)
            yield step
        _keep(path, steps)

    return remembered
