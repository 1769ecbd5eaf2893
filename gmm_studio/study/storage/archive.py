"""A zip of JSON and arrays. Nothing in it is executed or unpickled."""

import io
import json
import zipfile
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.limits import check_bytes

MOST_JSON_BYTES = 100_000_000


class Archive:
    """Arrays go in and out by the names that `put` gives them."""

    def __init__(self, opened: zipfile.ZipFile) -> None:
        self.zip = opened
        self._count = 0
        self._derived: dict[str, Array] = {}

    def put(self, array: Array) -> str:
        """While reading, the array is only kept in memory. That lets an upgrade add one."""
        self._count += 1
        if self.zip.mode == "r":
            name = f"derived/{self._count}"
            self._derived[name] = array
            return name
        name = f"arrays/{self._count}.npy"
        with self.zip.open(name, "w", force_zip64=True) as member:
            np.save(member, array, allow_pickle=False)
        return name

    def put_if_any(self, array: Array | None) -> str | None:
        return None if array is None else self.put(array)

    def get(self, name: str) -> Array:
        if name in self._derived:
            return self._derived[name]
        content = self.zip.read(name)
        stream = io.BytesIO(content)
        np.lib.format.read_magic(stream)
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
        # Unlike np.load, this cannot be made to set aside more memory than the member holds.
        return np.frombuffer(content, dtype, offset=stream.tell()).reshape(shape, order="F" if fortran else "C")

    def get_if_any(self, name: str | None) -> Array | None:
        return None if name is None else self.get(name)

    def json(self, name: str) -> Any:
        check_bytes(self.zip.getinfo(name).file_size, MOST_JSON_BYTES)
        return json.loads(self.zip.read(name))


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the record contradicts itself")
