"""A teacher's steps, to their records and back."""

from collections.abc import Sequence

from gmm_studio.study.runs.run import Run
from gmm_studio.study.storage.archive import Archive
from gmm_studio.study.storage.looks import view_from_record, view_record
from gmm_studio.study.storage.reading import RunReader
from gmm_studio.study.storage.records import StopRecord
from gmm_studio.study.storage.writing import recipe_record
from gmm_studio.study.teaching.tour import Stop


def stop_record(stop: Stop, runs: Sequence[Run], archive: Archive) -> StopRecord:
    recipe = recipe_record(stop.choice, stop.settings, archive)
    run = runs.index(stop.run) if stop.run else None
    return StopRecord(stop.caption, recipe, run, view_record(stop.view), stop.playhead, stop.drawer)


def stop_from_record(record: StopRecord, runs: Sequence[Run], reader: RunReader) -> Stop:
    recipe = reader.recipe(record.recipe)
    run = None if record.run is None else runs[record.run]
    view = view_from_record(record.view)
    return Stop(record.caption, recipe.choice, recipe.settings, run, view, record.playhead, record.drawer)
