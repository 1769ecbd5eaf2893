"""The study, the ones before it, and whether it is saved."""

from pathlib import Path

from gmm_studio.study.study import Study

MOST_UNDO_STEPS = 100
MOST_UNDO_BYTES = 600_000_000


class Document:
    def __init__(self, study: Study, path: Path | None = None) -> None:
        self.study = study
        self.path = path
        self.saved: Study | None = study
        self.before: list[Study] = []
        self.after: list[Study] = []
        self._merging: object = None

    @property
    def unsaved(self) -> bool:
        """Settings alone, on a table that is safe on disk, are not work that anyone would miss."""
        study = self.study
        only_here = study.table.rows and not (study.table.path or study.table.sample)
        return study != self.saved and bool(self.path or study.runs or only_here or len(study.choice.left_out))

    def edit(self, study: Study, merge: object = None) -> None:
        """Edits in a row with the same `merge`, such as those of one drag, are undone together."""
        if merge is None or merge != self._merging:
            self.before = _affordable([*self.before, self.study][-MOST_UNDO_STEPS:])
        self.study = study
        self.after = []
        self._merging = merge

    def undo(self) -> None:
        self.after.append(self.study)
        self.study = self.before.pop()
        self._merging = None

    def redo(self) -> None:
        self.before.append(self.study)
        self.study = self.after.pop()
        self._merging = None


def _affordable(studies: list[Study]) -> list[Study]:
    """The latest studies whose tables and runs fit the budget. What they share counts once."""
    sizes: dict[int, int] = {}
    for place in reversed(range(len(studies))):
        study = studies[place]
        sizes[id(study.table)] = study.table.rows * len(study.table.columns) * 28
        for run in study.runs:
            sizes[id(run.prepared)] = run.prepared.data.values.nbytes * 3
            sizes[id(run)] = run.prepared.data.rows * 16 + len(run.steps) * (run.fit.covariances.nbytes + 900)
        if sum(sizes.values()) > MOST_UNDO_BYTES:
            return studies[min(place + 1, len(studies) - 1) :]
    return studies
