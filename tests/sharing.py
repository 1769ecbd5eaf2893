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


def shared(work, folder, setting=None):
    """The same Work. The first to finish it leaves its result in the folder, for every process of the run."""

    def remembered(*arguments):
        path = folder / hashlib.sha256(repr((work.__qualname__, setting, _essence(arguments))).encode()).hexdigest()
        if path.exists():
            yield None
            return pickle.loads(path.read_bytes())
        result = yield from work(*arguments)
        draft = path.with_suffix(f".{os.getpid()}-{id(arguments)}")
        draft.write_bytes(pickle.dumps(result))
        draft.replace(path)
        return result

    return remembered
