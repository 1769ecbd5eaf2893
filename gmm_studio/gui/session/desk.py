"""Whose document the window has: the user's own, or a lesson's while theirs is put aside."""

import math
from typing import NamedTuple

from gmm_studio.gui.session.document import Document, Piece
from gmm_studio.study.storage.project import Project
from gmm_studio.study.study import Study
from gmm_studio.study.view import View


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
