"""From options to a study."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from gmm_studio.data.reading import read_bytes, read_table
from gmm_studio.data.samples import sample_table
from gmm_studio.data.table import AmbiguousFile, ReadOptions, Table
from gmm_studio.export.command import SEPARATOR_WORDS
from gmm_studio.export.model import MOST_BYTES, parsed_json
from gmm_studio.messages import UserError, Work
from gmm_studio.mixture.em import Ending, Stopping
from gmm_studio.mixture.families import family_named
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import checked_mixture
from gmm_studio.study.choice import Choice, RowSet, default_columns
from gmm_studio.study.project import EXTENSION, open_project
from gmm_studio.study.settings import Settings
from gmm_studio.study.study import Study, known_groups


def table_from(options: argparse.Namespace) -> Work[Table]:
    if options.file is None:
        return sample_table(options.sample)
    if options.file.suffix.lower() == EXTENSION:
        return (yield from open_project(options.file)).study.table
    separator = (SEPARATOR_WORDS | {"\\t": "\t"}).get(options.separator, options.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise UserError("--separator takes one character, or one of: {words}.", words=", ".join(SEPARATOR_WORDS))
    try:
        reading = ReadOptions(options.sheet, options.encoding, separator, options.decimal, options.header_row)
        return (yield from read_table(options.file, reading))
    except AmbiguousFile as doubt:
        flags = " or ".join(f"--{option}" for option in doubt.options)
        raise UserError("{doubt} Give it with {flags}.", doubt=doubt, flags=flags) from None


def study_from(table: Table, options: argparse.Namespace) -> Study:
    if options.truth:
        known_groups(table, options.truth)
    only = options.only and (options.only[0], options.only[1])
    columns = tuple(options.columns or default_columns(table, options.truth, options.counts, only and only[0]))
    if len(set(columns)) < len(columns) or options.counts in columns:
        raise UserError("A column can be used only once among --columns and --counts.")
    for name in options.log:
        if table.column(name).name not in columns:
            raise UserError("--log names {name}, which is not among the fitted columns.", name=name)
    last = table.first_row + table.rows - 1
    if any(low < table.first_row or high > last for low, high in options.leave_out):
        raise UserError("--leave-out takes rows from {first} to {last}.", first=table.first_row, last=last)
    left_out = np.concatenate(
        [np.arange(low, high + 1) - table.first_row for low, high in options.leave_out] or [np.zeros(0, int)]
    )
    choice = Choice(columns, frozenset(options.log), options.standardize, options.counts, RowSet.of(left_out), only)
    return Study(table, choice, _settings(options), options.truth)


def is_sweep(options: argparse.Namespace) -> bool:
    return options.covariance.lower() == "auto" or (options.k is not None and options.k[0] < options.k[1])


def _settings(options: argparse.Namespace) -> Settings:
    changes = {"tolerance": options.tol, "cap": options.max_iter}
    stopping = replace(
        Stopping(Ending(options.stop)), **{key: value for key, value in changes.items() if value is not None}
    )
    family = "VVV" if options.covariance.lower() == "auto" else family_named(options.covariance).code
    settings = Settings(options.k[0] if options.k else 2, family, options.init, options.starts, options.seed, stopping)
    if options.start is None:
        if options.hold:
            raise UserError("--hold needs --start, which gives the values to hold.")
        return settings
    inline = options.start.lstrip().startswith("{")
    given = checked_mixture(
        parsed_json(options.start if inline else read_bytes(Path(options.start), MOST_BYTES), "--start")
    )
    if is_sweep(options) or (options.k and options.k[0] != given.k):
        raise UserError("--start sets {k} components, so it cannot go with another -k or with auto.", k=given.k)
    if any(k >= given.k for _, k in options.hold):
        raise UserError("--hold names a component that --start does not have.")
    holds = Holds(**{part: frozenset(k for one, k in options.hold if one == part) for part, _ in options.hold})
    return replace(settings, k=given.k, start="given", given=given, holds=holds)
