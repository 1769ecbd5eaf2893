"""The saved model: JSON that labels other tables."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from gmm_studio import __version__
from gmm_studio.data.reading import read_bytes
from gmm_studio.export.roles import parameters_as_json
from gmm_studio.files import format_of, write_whole
from gmm_studio.messages import UserError
from gmm_studio.mixture import FAMILIES, FULL, PROPORTIONAL, Family, GroupedMixture, Mixture, Odds, Partition, Subjects
from gmm_studio.study.jobs.analyses import with_standard_errors
from gmm_studio.study.jobs.applying import SavedModel
from gmm_studio.study.preparation.covariates import Covariate
from gmm_studio.study.preparation.roles import Design, degree_of
from gmm_studio.study.preparation.terms import ROLES, Categories, TermColumns
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.runs.run import Run
from gmm_studio.study.storage.archive import converted
from gmm_studio.study.written import TransformRecord, checked_mixture, parsed_json, transforms_as_json
from gmm_studio.work import Work

FORMAT = 4
MOST_BYTES = 200_000_000


def groups_as_json(run: Run) -> list[dict[str, Any]]:
    numbers = {component: place + 1 for place, component in enumerate(run.published_components)}
    return [
        {"name": name, "components": [numbers[component] for component in group.components]}
        for group, name in zip(run.groups, run.names)
    ]


def component_names(run: Run) -> list[str]:
    """The name of each published component's group."""
    return [run.names[run.grouped.group_of(component)] for component in run.published_components]


def write_model(run: Run, path: Path) -> Work[None]:
    if run.summary.cutoffs:
        run = yield from with_standard_errors(run)
    yield from write_document(model_document(run), path)


def write_document(document: dict[str, Any], path: Path) -> Work[None]:
    format_of(path, [".json"])
    return write_whole(path, (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode())


def model_document(run: Run) -> dict[str, Any]:
    saved = SavedModel.of(run)
    levels = run.prepared.conditions.levels
    mixture = run.mixture.components(run.published_components)
    document = {
        "format": FORMAT,
        "program": f"GMM Studio {__version__}",
        "columns": saved.columns,
        "transforms": transforms_as_json(saved.transforms),
        "standardized": run.prepared.choice.standardize,
        "covariance": run.family.code,
        "names": component_names(run),
        **parameters_as_json(mixture, saved.design),
        "groups": groups_as_json(run),
        "cells": msgspec.to_builtins(saved.rules, order="deterministic"),
        "misfit": saved.misfit,
    }
    if saved.cutoff_limits:
        document["cutoffs"] = saved.cutoff_limits
    if saved.compensated:
        document["compensated"] = True
    if saved.subject:
        document |= {name: getattr(saved, name) for name in ("subject", "time", "curve")}
        document["time_centre"] = saved.design.time_centre
    if saved.errors:
        document |= {"errors": sorted(saved.errors), "errors_are": saved.errors_are}
    if saved.design.adjusters:
        document |= {"adjusters": msgspec.to_builtins(saved.design.adjusters), "own_slopes": saved.own_slopes}
    if terms := [columns for columns in saved.design.terms if not columns.levels]:
        document["terms"] = msgspec.to_builtins(terms, enc_hook=lambda term: term.key)
    if levels:
        document["by"] = {"column": run.prepared.choice.by, "levels": dict(zip(levels, mixture.priors.tolist()))}
    return document


class _ModelV1(Struct):
    """Format 1's keys, apart from the mixture's."""

    columns: list[str]
    transforms: list[Literal["none", "log"]]
    names: list[str | int]


class _GroupV2(Struct):
    """A group in format 2. Its components count from 1."""

    name: str
    components: Annotated[list[int], Meta(min_length=1)]


class _SplitV2(Struct):
    """Each level's weights, and then its background's."""

    column: str
    levels: dict[str, list[Annotated[float, Meta(ge=0, le=1.000001)]]]


class _CategoryV3(Struct):
    """Its probabilities are the mixture's."""

    levels: tuple[str, ...]


class _ModelV2(Struct):
    """The keys of format 2 and later, apart from the mixture's."""

    columns: list[str]
    transforms: list[TransformRecord]
    groups: list[_GroupV2]
    cells: CellRules = CellRules()
    by: _SplitV2 | None = None
    compensated: bool = False
    errors: frozenset[tuple[str, str]] = frozenset()
    errors_are: Literal["sd", "2sd", "percent", "variance"] = "sd"
    adjusters: tuple[Covariate, ...] = ()
    own_slopes: bool = False
    categories: dict[str, _CategoryV3] = {}
    terms: tuple[TermColumns, ...] = ()  # but for the categories
    misfit: tuple[float, ...] = ()
    cutoffs: tuple[tuple[float, float, float], ...] = ()
    subject: str | None = None
    time: str | None = None
    curve: Literal["line", "parabola"] = "line"
    time_centre: float = 0.0


def _as_format_2(document: Any) -> _ModelV2:
    if document["format"] > 1:
        return converted(document, _ModelV2)
    old = msgspec.convert(document, _ModelV1)
    groups = [_GroupV2(str(name), [place + 1]) for place, name in enumerate(old.names)]
    return _ModelV2(old.columns, [TransformRecord(kind) for kind in old.transforms], groups)


def read_document(path: Path) -> Any:
    return parsed_json(read_bytes(path, MOST_BYTES), path.name)


def read_model(path: Path) -> SavedModel:
    return model_from(read_document(path), path.name)


def model_from(document: Any, file_name: str) -> SavedModel:
    with suppress(KeyError, TypeError, IndexError, ValueError):
        if document["format"] > FORMAT:
            raise UserError("{name} was saved by a newer GMM Studio. Update to open it.", name=file_name)
        saved = _as_format_2(document)
        mixture = checked_mixture(document)
        partition = Partition(tuple(number - 1 for number in group.components) for group in saved.groups)
        has_every_component = partition.is_of(mixture.k)
        has_box = mixture.background is None or mixture.strays is not None
        levels = {name: np.array(weights) for name, weights in saved.by.levels.items()} if saved.by else {}
        has_shares = all(
            level.shape == mixture.class_weights.shape and abs(level.sum() - 1) < 0.011 for level in levels.values()
        )
        answers = {name: category.levels for name, category in saved.categories.items()}
        design = Design(
            saved.adjusters, (Categories.of(answers), *saved.terms) if answers else saved.terms, saved.time_centre
        )
        each = degree_of(Choice(time=saved.time, curve=saved.curve)) + 1
        has_residuals = not saved.subject or Subjects(f"{len(saved.columns)},{each}") in mixture
        has_columns = has_residuals and len(saved.columns) == len(saved.transforms) == mixture.d / each
        if has_columns and has_every_component and has_box and has_shares and _suits(design, mixture):
            code = document.get("covariance")
            return SavedModel(
                columns=tuple(saved.columns),
                transforms=tuple(record.transform() for record in saved.transforms),
                grouped=GroupedMixture(mixture, partition),
                names=[group.name for group in saved.groups],
                rules=saved.cells,
                family=Family.of(code) if code in (*FAMILIES, PROPORTIONAL.code) else FULL,
                by=saved.by.column if saved.by else None,
                level_weights=levels,
                compensated=saved.compensated,
                errors=saved.errors,
                errors_are=saved.errors_are,
                own_slopes=saved.own_slopes,
                design=design,
                subject=saved.subject,
                time=saved.time,
                curve=saved.curve,
                cutoff_limits=saved.cutoffs,
                misfit=saved.misfit if len(saved.misfit) == mixture.d + 1 else (),
            )
    raise UserError("{name} is damaged, or is not a GMM Studio model.", name=file_name)


def _suits(design: Design, mixture: Mixture) -> bool:
    entries = [len(adjuster.centres) for adjuster in design.adjusters]
    has_entries = entries == [max(len(adjuster.levels) - 1, 1) for adjuster in design.adjusters]
    has_slopes = sum(entries) == (0 if mixture.slopes is None else mixture.slopes.shape[-1])
    odds = Odds.within(mixture)
    has_odds = not odds or odds.adjusters == sum(entries) < mixture[odds].shape[1]
    return (
        has_entries
        and has_slopes
        and has_odds
        and all(own.term in mixture and own.role in ROLES for own in design.terms)
    )
