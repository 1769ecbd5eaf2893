"""The study, the ones before it, and which of them are not saved."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gmm_studio.study.storage.project import Project
from gmm_studio.study.study import Study
from gmm_studio.study.view import View

MOST_UNDO_STEPS = 100
MOST_UNDO_BYTES = 600_000_000
BYTES_PER_CELL = 28  # its text and its number
BYTES_PER_LABEL = 16


@dataclass(eq=False)
class Piece:
    """The work on one table that was opened: what would go into one project."""

    study: Study  # its latest state
    saved: Study | None  # the state that is on disk, or that the user has let go
    path: Path | None = None
    stamp: tuple[int, int] | None = None  # of that file when it was last read or written here
    view: View = View()  # as it was left, once another table has taken its place

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.study.table.name

    @property
    def unsaved(self) -> bool:
        """Settings alone, on a table that is safe on disk, are not work that anyone would miss."""
        study = self.study
        only_here = study.table.rows and not (study.table.path or study.table.sample)
        return study != self.saved and bool(self.path or study.history or only_here or len(study.choice.left_out))


Revision = tuple[Piece, Study]


class Document:
    """Opening another table is a step that Undo takes back, so the earlier work is kept and may still need saving."""

    def __init__(self, study: Study) -> None:
        self._piece = Piece(study, study)
        self._set_aside: list[Piece] = []  # kept apart from the undo steps, whose number and size are limited
        self._before: list[Revision] = []
        self._after: list[Revision] = []
        self._merging: object = None

    @property
    def piece(self) -> Piece:
        return self._piece

    @property
    def study(self) -> Study:
        return self._piece.study

    @property
    def pieces(self) -> list[Piece]:
        """The open one, and then those set aside with unsaved work, latest first."""
        return [self._piece, *reversed(self._set_aside)]

    @property
    def unsaved(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.unsaved]

    @property
    def is_overfull(self) -> bool:
        """Whether the unsaved work is too large to keep in memory beside yet another table."""
        return _size([piece.study for piece in self.unsaved]) > MOST_UNDO_BYTES

    @property
    def can_undo(self) -> bool:
        return bool(self._before)

    @property
    def can_redo(self) -> bool:
        return bool(self._after)

    def edit(self, study: Study, merge: object = None) -> None:
        """Edits in a row with the same `merge`, such as those of one drag, are undone together."""
        if merge is None or merge != self._merging:
            self._remember()
        self._piece.study = study
        self._after = []
        self._merging = merge

    def begin(self, piece: Piece) -> None:
        self._remember()
        self._after = []
        self._go_to(piece, piece.study)

    def undo(self) -> None:
        self._after.append((self._piece, self.study))
        self._go_to(*self._before.pop())

    def redo(self) -> None:
        self._before.append((self._piece, self.study))
        self._go_to(*self._after.pop())

    def _remember(self) -> None:
        steps = [*self._before, (self._piece, self.study)][-MOST_UNDO_STEPS:]
        self._before = steps[-_affordable([study for _, study in steps]) :]

    def _go_to(self, piece: Piece, study: Study) -> None:
        self._merging = None
        if piece is self._piece:
            piece.study = study
        else:  # it comes back at its latest state, which has any results that arrived while it was set aside
            self._set_aside = [kept for kept in (*self._set_aside, self._piece) if kept.unsaved and kept is not piece]
            self._piece = piece


def _size(studies: Iterable[Study], sizes: dict[int, int] | None = None) -> int:
    """Roughly, in bytes. What they share counts once, and `sizes` holds what has been counted already."""
    sizes = {} if sizes is None else sizes
    for study in studies:
        sizes[id(study.table)] = study.table.rows * len(study.table.columns) * BYTES_PER_CELL
        for run in (run for series in study.history for run in series.runs):
            sizes[id(run.prepared)] = run.prepared.data.values.nbytes * 3
            sizes[id(run.fit)] = run.prepared.data.rows * BYTES_PER_LABEL + run.steps.nbytes
    return sum(sizes.values())


def _affordable(studies: list[Study]) -> int:
    """How many of the latest studies fit the budget; at least one."""
    sizes: dict[int, int] = {}
    for count, study in enumerate(reversed(studies)):
        if _size([study], sizes) > MOST_UNDO_BYTES:
            return max(count, 1)
    return len(studies)


class Look(NamedTuple):
    """How a document is being looked at."""

    view: View
    position: float


class Desk:
    """Nothing in a lesson can touch the user's work, or its undo steps."""

    def __init__(self, study: Study) -> None:
        self.document = self.own = Document(study)
        self._own_look = Look(View(), 0)

    @property
    def in_lesson(self) -> bool:
        return self.document is not self.own

    def lend(self, study: Study, look: Look) -> None:
        if not self.in_lesson:
            self._own_look = look
        self.document = Document(study)

    def take_back(self) -> Look:
        self.document = self.own
        return self._own_look

    def project_of(self, piece: Piece, look: Look) -> Project:
        """`look` is at the document on show."""
        if piece is self.document.piece:
            return Project(piece.study, *look)
        if piece is self.own.piece:
            return Project(piece.study, *self._own_look)
        return Project(piece.study, piece.view, math.inf)
