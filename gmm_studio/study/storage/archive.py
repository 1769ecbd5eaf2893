"""A zip of JSON and arrays. Nothing in it is executed or unpickled."""

import io
import json
import zipfile
from typing import Any, TypeVar

import msgspec
import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.grid import check_bytes
from gmm_studio.mixture import Family, Named, Partition, Strays

T = TypeVar("T")
MOST_JSON_BYTES = 100_000_000


class Archive:
    """In its JSON an array is {"npy": the member that holds it}."""

    def __init__(self, opened: zipfile.ZipFile) -> None:
        self.zip = opened
        self._members: dict[int, tuple[str, Array]] = {}  # by the array's id, which lasts while it is kept here

    def plain(self, value: object) -> Any:
        """As JSON's own types. Any arrays are written."""
        return msgspec.to_builtins(value, enc_hook=self._plain, order="deterministic")

    def _plain(self, value: Any) -> object:
        if isinstance(value, Family):
            return value.code
        if isinstance(value, Named):
            return value.key
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in self._members:
            self._members[id(value)] = f"arrays/{len(self._members) + 1}.npy", value
            with self.zip.open(self._members[id(value)][0], "w", force_zip64=True) as member:
                np.save(member, value, allow_pickle=False)
        return {"npy": self._members[id(value)][0]}

    def array(self, name: str) -> Array:
        content = self.zip.read(name)
        stream = io.BytesIO(content)
        np.lib.format.read_magic(stream)
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
        # Unlike np.load, this cannot be made to set aside more memory than the member holds.
        return np.frombuffer(content, dtype, offset=stream.tell()).reshape(shape, order="F" if fortran else "C")

    def json(self, name: str) -> Any:
        check_bytes(self.zip.getinfo(name).file_size, MOST_JSON_BYTES)
        return json.loads(self.zip.read(name), object_hook=self._revived)

    def _revived(self, node: dict[str, Any]) -> object:
        """A term's parameters have no declared type for `converted` to go by."""
        if node.keys() == {*Strays.__annotations__}:
            return converted(node, Strays)
        return self.array(node["npy"]) if "npy" in node else node


def converted(saved: object, kind: type[T]) -> T:
    """The inverse of `Archive.plain`. Raises ValueError if it is not of that type."""
    return msgspec.convert(saved, kind, dec_hook=_from_plain)


def _from_plain(kind: Any, saved: Any) -> object:
    if kind is Family:
        return Family.of(saved)
    if kind is Partition:
        return Partition(converted(saved, list[tuple[int, ...]]))
    return Named.from_key(saved) if isinstance(saved, str) else saved


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the record contradicts itself")
