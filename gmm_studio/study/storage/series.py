"""A series and the changes since the last table, to their records and back."""

from gmm_studio.messages import Message, mark
from gmm_studio.mixture import Family
from gmm_studio.study.runs.changes import Changes, Estimate, Outline
from gmm_studio.study.runs.series import Member, Series, Slot
from gmm_studio.study.storage.archive import Archive, require
from gmm_studio.study.storage.reading import RunReader, plan_from_record
from gmm_studio.study.storage.records import ChangesRecord, MemberRecord, SeriesRecord
from gmm_studio.study.storage.writing import plan_record, recipe_record, run_record
from gmm_studio.work import Work


def series_record(series: Series, focus: Slot, archive: Archive) -> Work[SeriesRecord]:
    members = []
    for one in series.members:
        run = run_record(one.run, archive) if one.run else None
        problem = str(one.problem) if one.problem else None
        members.append(MemberRecord(one.slot.column, one.slot.level, run, problem, one.fewer_will_do, one.by_hand))
        yield None
    recipe = recipe_record(series.choice, series.settings, archive)
    return SeriesRecord(recipe, plan_record(series.plan) if series.plan else None, members, (focus.column, focus.level))


def series_from_record(record: SeriesRecord, reader: RunReader) -> Work[Series]:
    members = []
    for one in record.members:
        run = (yield from reader.run(one.run)) if one.run else None
        problem = Message(mark("{text}"), text=one.problem) if one.problem else None
        members.append(Member(Slot(one.column, one.level), run, problem, one.fewer_will_do, one.by_hand))
    require(any(member.run for member in members))
    recipe = reader.recipe(record.recipe)
    plan = plan_from_record(record.plan) if record.plan else None
    return Series(reader.table, recipe.choice, recipe.settings, plan, tuple(members))


def changes_record(changes: Changes) -> ChangesRecord:
    before = [(one.where, one.group, one.share, one.centre) for one in changes.before]
    return ChangesRecord(changes.rows_before, changes.added, changes.removed, before, [*changes.models_before])


def changes_from_record(record: ChangesRecord) -> Changes:
    before = tuple(Estimate(*one) for one in record.before)
    models = tuple(Outline(*one) for one in record.models_before)
    require(all(Family.of(one.covariance) for one in models))
    return Changes(record.rows_before, record.added, record.removed, before, models)
