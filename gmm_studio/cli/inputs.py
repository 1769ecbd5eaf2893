"""From options to a study."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gmm_studio.data.reading import read_bytes, read_table
from gmm_studio.data.samples import SAMPLES, sample_table
from gmm_studio.data.stacking import stacked, stacked_if_evident
from gmm_studio.data.table import AmbiguousFile, ReadOptions, Table
from gmm_studio.export.model import MOST_BYTES
from gmm_studio.messages import UserError
from gmm_studio.mixture import FULL, PROPORTIONAL, Holds, Part, Scale, Transform
from gmm_studio.results.command import SEPARATOR_WORDS, as_line, flags_of
from gmm_studio.study.decisions.listing import first_choice
from gmm_studio.study.preparation.covariates import coded
from gmm_studio.study.preparation.prepared import scales_of
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.recipe.options import Recipe, all_options
from gmm_studio.study.recipe.settings import MOST_COMPONENTS, CutoffRule, Settings, SweepPlan
from gmm_studio.study.runs.questions import check_outcome
from gmm_studio.study.storage.project import EXTENSION, open_project
from gmm_studio.study.study import Study
from gmm_studio.study.wording import family_named
from gmm_studio.study.written import checked_mixture, checked_transforms, parsed_json
from gmm_studio.work import Work


def table_from(options: argparse.Namespace) -> Work[Table]:
    table = yield from _whole_table(options)
    table = table.as_written() if options.as_written else table
    return stacked(table, tuple(options.stack)) if options.stack else table


def _stacked_unless_named(table: Table, options: argparse.Namespace) -> Table:
    """Options that name any of the samples, or that fit each on its own, have said how the table is to be taken."""
    evident = stacked_if_evident(table)
    named = {str(word) for option in all_options() for word in np.ravel(getattr(options, option.name) or [])} | {
        options.truth
    }
    return table if options.each or named & set(evident.asked.stack) else evident


def _whole_table(options: argparse.Namespace) -> Work[Table]:
    if options.file is None:
        return sample_table(options.sample)
    if options.file.suffix.lower() == EXTENSION:
        return (yield from open_project(options.file)).study.table
    separator = (SEPARATOR_WORDS | {"\\t": "\t"}).get(options.separator, options.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise UserError("--separator takes one character, or one of: {words}.", words=", ".join(SEPARATOR_WORDS))
    try:
        reading = ReadOptions(
            options.sheet, options.encoding, separator, options.decimal, options.header_row, block=options.block
        )
        reading = replace(reading, uncompensated=options.uncompensated)
        return (yield from read_table(options.file, reading))
    except AmbiguousFile as error:
        flags = " or ".join(f"--{option}" for option in error.options)
        raise UserError("{doubt} Give it with {flags}.", doubt=error, flags=flags) from None


def study_from(table: Table, options: argparse.Namespace) -> Study:
    table = _stacked_unless_named(table, options)
    if options.truth:
        coded(table, options.truth)
    for rule in filter(None, [options.cutoff, *(entry[1] for entry in getattr(options, "cutoff-in") or ())]):
        CutoffRule.of(rule)
    recipe = Recipe()
    for option in all_options():
        if (typed := getattr(options, option.name)) is not None:
            try:
                value = option.checked(option.words[typed] if option.words else typed)
            except ValueError:
                raise UserError(
                    "{flag} was given something that is not a usable number or word. Its help says: {help}.",
                    flag=option.flag,
                    help=option.help,
                ) from None
            recipe = option.set_in(recipe, value)
    kinds = [recipe.questions.column(table, name) for name, _ in recipe.questions.kinds]
    recipe = replace(recipe, settings=_settings(recipe.settings, options))
    choice = _choice(table.with_columns(kinds) if kinds else table, recipe, options)
    choice = replace(choice, kinds=choice.tidied(recipe.questions.kinds).kinds)
    study = Study(table, choice, recipe.settings, options.truth, plan=plan_from(options) or SweepPlan())
    study = replace(study, questions=recipe.questions)
    _check_conditions(study, options)
    _check_no_question_is_open(study)
    return study if options.start is None else _with_start(study, options)


def _check_no_question_is_open(study: Study) -> None:
    if not (question := study.decisions.question):
        return
    decision = question.decision
    ways = {str(reading.button): reading.says for reading in decision.readings}
    ways[str(question.fixes[-1].text)] = Choice(as_written=frozenset({decision.column}))
    lines = (f"\n  {title}: {as_line(flags_of(Recipe(says), 'choice'))}" for title, says in ways.items())
    raise UserError("{question}{ways}", question=question, ways="".join(lines))


def _choice(table: Table, recipe: Recipe, options: argparse.Namespace) -> Choice:
    given = recipe.choice
    if given.only and given.only[0] in given.filters.columns:
        raise UserError("A column that --only names cannot also have --keep, --drop or --range.")
    for name in (
        *given.named,
        *given.rules.columns,
        *given.rules.sources,
        *given.as_written,
        *recipe.questions.columns,
    ):
        table.column(name)
    if options.as_written:
        given = replace(given, as_written=frozenset(column.name for column in table.columns))
    sample = SAMPLES.get(table.sample or "")
    taken = [options.truth, *recipe.questions.columns, *(name for name, value in given.all_filters.keep if value)]
    taken += [*sample.unticked, sample.truth] if sample else []
    settings = replace(recipe.settings, holds=_holds(options.hold, MOST_COMPONENTS))
    is_of_values = bool(options.start or options.cutoff or getattr(options, "cutoff-in") or options.check_fit)
    choice = first_choice(table, given, settings, taken, options.columns is not None, is_of_values)
    if getattr(options, "errors-are"):
        choice = replace(choice, errors_are=given.errors_are)
    columns = choice.columns
    if len(set(columns)) < len(columns) or choice.amounts in columns:
        raise UserError("A column can be used only once among --columns, --counts and --weights.")
    for name in sorted(given.rules.columns):
        if name not in (columns if name in dict(given.rules.apart) else (*choice.read, *recipe.questions.columns)):
            raise UserError("{name} is given a limit or a special value, but is not a fitted column.", name=name)
    for entries in (choice.rules.lower_limits, choice.rules.upper_limits, choice.rules.wraps, choice.rules.steps):
        if len({entry[0] for entry in entries}) < len(entries):
            raise UserError("A column can have only one --lower-limit, one --upper-limit, one --wrap and one --steps.")
    for name, source in sorted(choice.errors):
        table.numbers(source)
        if table.column(name).name not in columns or len(dict(choice.errors)) < len(choice.errors):
            raise UserError("--errors must name each fitted column at most once, and {name} does not suit.", name=name)
    if (choice.own_slopes and not choice.adjust) or (getattr(options, "errors-are") and not choice.errors):
        raise UserError("--slopes needs --adjust, and --errors-are needs --errors.")
    if (choice.poisson or choice.exposure) and not choice.columns_with("events"):
        raise UserError("--poisson and --exposure need --events.")
    if options.curve and not choice.time:
        raise UserError("--curve needs --time.")
    scaled = [*choice.logs, *choice.powers, *choice.asinhs]
    for flag, names in (("--log", choice.logs), ("--power", choice.powers), ("--asinh", choice.asinhs)):
        for name in sorted(names):
            if table.column(name).name not in columns:
                raise UserError("{flag} names {name}, which is not among the fitted columns.", flag=flag, name=name)
            if scaled.count(name) > 1:
                raise UserError("{name} can have only one of --log, --power and --asinh.", name=name)
    if choice.cofactor is not None and not choice.asinhs:
        raise UserError("--cofactor needs --asinh, which names the columns.")
    last = table.first_row + table.rows - 1
    if any(low < table.first_row or high > last for low, high in options.leave_out):
        raise UserError("--leave-out takes rows from {first} to {last}.", first=table.first_row, last=last)
    spans = [np.arange(low, high + 1) - table.first_row for low, high in options.leave_out]
    return replace(choice, columns=columns, left_out=RowSet.of(np.concatenate([*spans, np.zeros(0, int)])))


def _check_conditions(study: Study, options: argparse.Namespace) -> None:
    choice = study.choice
    questions = study.questions
    for name in filter(None, (choice.by, choice.anchor)):
        coded(study.table, name)
    for name in questions.outcomes:
        check_outcome(study.table, name, questions, choice.rules)
    roles = [*choice.named, *questions.outcomes]
    for name in (*roles, *questions.predictors):
        study.table.column(name)
    if repeated := [name for name in questions.predictors if name in set(choice.modelled) - set(choice.adjust)]:
        raise UserError("{name} is fitted, so it cannot predict the groups too.", name=repeated[0])
    if len(set(roles)) < len(roles):
        raise UserError(
            "A column can be used only once among --columns, --by, --anchor, --outcomes and the other roles."
        )
    if options.groups and (not options.find or choice.is_series):
        raise UserError("--groups takes one of the groupings of --find, so it needs that, and one fit.")
    if choice.separately and not choice.by:
        raise UserError("--separately needs --by, which names the column of levels.")
    is_line = choice.each or len(choice.columns) == 1
    if not is_line and (questions.cutoff or questions.cutoffs):
        raise UserError("A threshold needs a fit of one column, or --each.")
    for name, _ in sorted(questions.cutoffs):
        study.table.column(name)
    if not is_line and study.settings.covariance == PROPORTIONAL.code:
        raise UserError("Proportional SDs need a fit of one column, or --each.")
    for flag in ("start", "model") if choice.is_series else ():
        if getattr(options, flag):
            raise UserError("--{flag} is for one fit, so it cannot go with --each or --separately.", flag=flag)


def _is_auto(options: argparse.Namespace) -> bool:
    return options.covariance.lower() == "auto" if options.covariance is not None else options.find


def plan_from(options: argparse.Namespace) -> SweepPlan | None:
    """None if there is just one model to fit."""
    if options.find:
        explore = frozenset(Part) if options.tails is None else frozenset(Part) - {Part.TAILS}
        if not options.k:
            return SweepPlan(1, None, _is_auto(options), explore)
        lowest, highest = options.k
        return SweepPlan(lowest if lowest < highest else 1, highest, _is_auto(options), explore)
    lowest, highest = options.k or (Settings().k,) * 2
    return SweepPlan(lowest, highest, _is_auto(options), frozenset()) if _is_auto(options) or lowest < highest else None


def _with_start(study: Study, options: argparse.Namespace) -> Study:
    """A start brings its own tails, background and scales, if it has any."""
    is_inline = options.start.lstrip().startswith("{")
    written = parsed_json(options.start if is_inline else read_bytes(Path(options.start), MOST_BYTES), "--start")
    given = checked_mixture(written)
    if plan_from(options) or (options.k and options.k[0] != given.k):
        raise UserError("--start sets {k} components, so it cannot go with another -k, --find or auto.", k=given.k)
    transforms = _scales_of_start(written, study)
    if transforms:
        study = study.choosing(**study.choice.scale_fields(scales_of(study.choice.columns, transforms)))
    heavy_tails = study.settings.heavy_tails or (given.tails is not None and options.tails is None)
    background = study.settings.background or given.background is not None
    holds = _holds(options.hold, given.k)
    if (holds.tails and not heavy_tails) or (holds.background and not background):
        raise UserError("--hold names a part that the model does not have.")
    return study.setting(
        given=given, holds=holds, heavy_tails=heavy_tails, background=background, given_scales=transforms
    )


def _scales_of_start(written: dict[str, Any], study: Study) -> tuple[Transform, ...]:
    """A model of format 1 lists its scales as words. Those are not taken up: --log says what is logged."""
    listed = written.get("transforms")
    if not isinstance(listed, list) or not any(isinstance(entry, dict) for entry in listed):
        return ()
    transforms = checked_transforms(listed)
    if len(transforms) != len(study.choice.columns):
        return ()
    for name, transform in zip(study.choice.columns, transforms):
        if transform.kind is Scale.BOX_COX and np.nanmin(study.table.numbers(name)) <= 0:
            raise UserError("The start's scale for {name} needs values above 0.", name=name)
    return transforms


def _holds(held: list[tuple[str, int | None]], k: int) -> Holds:
    if any(component is not None and component >= k for _, component in held):
        raise UserError("--hold names a component that --start does not have.")
    fields: dict[str, Any] = {
        part: True if component is None else frozenset(other for kind, other in held if kind == part)
        for part, component in held
    }
    return Holds(**fields)


def _settings(settings: Settings, options: argparse.Namespace) -> Settings:
    if options.hold and options.start is None:
        raise UserError("--hold needs --start, which gives the values to hold.")
    family = FULL if options.covariance is None or _is_auto(options) else family_named(options.covariance)
    return replace(settings, k=options.k[0] if options.k else settings.k, covariance=family.code)
