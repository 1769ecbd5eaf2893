"""What a hand can make: changes to a mixture, and tables that are painted or drawn from one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.data.reading import table_of
from gmm_studio.data.table import empty_table
from gmm_studio.messages import UserError, tr
from gmm_studio.mixture import (
    LEAST_TAILS,
    MOST_TAILS,
    Holds,
    Mixture,
    Observations,
    Step,
    Stopping,
    draw,
    radius,
    run_em,
)
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.recipe.choice import Choice, Filters, RowSet
from gmm_studio.study.recipe.settings import MOST_COMPONENTS, Settings
from gmm_studio.study.study import Study

SMALL = 40_000  # values; work on no more than this keeps up with the mouse, and needs no thread
MOST_PAINTED_ROWS = 20_000


@lru_cache(maxsize=1)
def _sample(prepared: Prepared) -> Observations:
    return prepared.data.thinned(SMALL // len(prepared.choice.modelled))


@lru_cache(maxsize=1)
def scored_start(prepared: Prepared, settings: Settings) -> Step:
    """On large data the score is estimated from a sample, so that it can follow the mouse."""
    assert settings.given
    model = prepared.model(settings)
    start = model.completed(settings.given, prepared.data)
    sample = _sample(prepared)
    first = next(run_em(sample, start, model, Stopping(cap=0)))  # which has any term that the start lacks
    return Step(0, first.mixture, first.log_likelihood * prepared.data.total / sample.total)


def with_mean(mixture: Mixture, k: int, columns: list[int], values: Array) -> Mixture:
    if not (np.abs(values) < 1e100).all():
        raise UserError("A mean must be an ordinary number.")
    means = mixture.means.copy()
    means[k, columns] = values
    return replace(mixture, means=means)


def with_weight(mixture: Mixture, k: int, weight: float, holds: Holds) -> Mixture:
    """The other weights that are not held make room in proportion. A `k` past the last component is the background."""
    has_background = mixture.background is not None
    before = np.append(mixture.weights, mixture.background) if has_background else mixture.weights
    held = holds.weights | {mixture.k} if holds.background else holds.weights
    free = np.array([other != k and other not in held for other in range(len(before))])
    room = float(before[free].sum() + before[k])
    if not free.any():
        raise UserError("This share cannot change, since no other share is free to make up the total.")
    if not 1e-9 < weight < room - 1e-9:
        raise UserError("A share must be above 0% and below {most:.0%}.", most=room)
    weights = np.where(free, before / before[free].sum() * (room - weight), before)
    weights[k] = weight
    return mixture.with_parameters(
        weights=weights[: mixture.k], background=float(weights[-1]) if has_background else None, priors=None
    )


def with_tails(mixture: Mixture, tails: float) -> Mixture:
    if not LEAST_TAILS <= tails <= MOST_TAILS:
        raise UserError(
            "The degrees of freedom must be from {least:g} to {most:g}.", least=LEAST_TAILS, most=MOST_TAILS
        )
    return mixture.with_parameters(tails=tails)


def with_spread(mixture: Mixture, k: int, column: int, spread: float) -> Mixture:
    if not 1e-12 < spread / mixture.spreads[k, column] < 1e12:
        raise UserError("An SD must be above 0, and of a size like the data's.")
    return with_block(mixture, k, [column], np.array([[spread**2]]))


def with_range(mixture: Mixture, k: int, column: int, low: float, high: float) -> Mixture:
    """With the middle 95% of a component between these fitted values."""
    reach = radius(0.95, mixture.tails, d=1)
    centred = with_mean(mixture, k, [column], np.array([(low + high) / 2]))
    return with_spread(centred, k, column, (high - low) / (2 * reach))


def with_block(mixture: Mixture, k: int, columns: list[int], block: Array) -> Mixture:
    """Gives some columns a new covariance by stretching them, which keeps the whole matrix valid."""
    cells = np.ix_(columns, columns)
    stretch = np.eye(mixture.d)
    stretch[cells] = np.linalg.cholesky(block) @ whitening(mixture.covariances[k][cells])
    covariances = mixture.covariances.copy()
    changed = stretch @ covariances[k] @ stretch.T
    covariances[k] = (changed + changed.T) / 2
    return replace(mixture, covariances=covariances)


def with_component(mixture: Mixture | None, data: Observations, columns: list[int], place: Array) -> Mixture:
    """With one more component of average weight, at this place in these columns and at the centre of the others."""
    upright = np.diag((data.stats.spread / 3) ** 2)
    new = with_mean(Mixture(np.ones(1), data.stats.centre[None], upright[None]), 0, columns, place)
    rng = np.random.default_rng(mixture.k if mixture else 0)  # components with the same answers could never part
    for term, cells in data.roles.cells.items():
        overall = term.features(cells) @ data.row_counts / data.total
        if len(overall):
            new = term.with_own(new, term.estimate(overall * rng.uniform(0.5, 2, len(overall)))[None])
    if mixture is None:
        return new
    if mixture.k == MOST_COMPONENTS:
        raise UserError("The number of groups must be from 1 to {most}.", most=MOST_COMPONENTS)
    return mixture.with_components(new).with_relative_weights(np.append(mixture.weights, mixture.weights.mean()))


def without_component(mixture: Mixture, k: int, holds: Holds) -> tuple[Mixture, Holds]:
    if mixture.k == 1:
        raise UserError("The last component cannot be removed.")
    kept = [component for component in range(mixture.k) if component != k]
    rest = mixture.components(kept)
    return rest.with_relative_weights(rest.weights), holds.renumbered(
        {component: place for place, component in enumerate(kept)}
    )


def _rounded(values: Array, spread: float) -> Array:
    return values.round(int(4 - np.floor(np.log10(spread))))


def generated(mixture: Mixture, columns: tuple[str, ...], rows: int, seed: int) -> Study:
    values, source, *_ = draw(mixture, rows, np.random.default_rng(seed))
    cells = {name: _rounded(column, spread) for name, column, spread in zip(columns, values, mixture.spreads.min(0))}
    truth = next(name for name in ("group", "true group", "source group") if name not in columns)
    table = table_of(tr("Generated data"), {**cells, truth: source + 1})
    return Study(table, Choice(columns), Settings(k=mixture.k), truth, source=mixture)


def blank_canvas() -> Study:
    return Study(empty_table(tr("Painted data"), ("x", "y")), Choice(("x", "y")))


def check_paintable(prepared: Prepared) -> None:
    if prepared.data.strata:
        raise UserError("Painted points would have no level and no known group. Stop splitting and anchoring first.")
    if prepared.choice.rules.for_columns(prepared.columns) or prepared.data.most_intervals:
        raise UserError("Painting needs plain numbers, with no limits, classes or special values.")
    if prepared.data.d > 2 or prepared.data.rows > MOST_PAINTED_ROWS or prepared.choice.amounts:
        raise UserError(
            "Painting needs one or two fitted columns, no counts, and at most {most:,} rows.", most=MOST_PAINTED_ROWS
        )


def painted(study: Study, prepared: Prepared | None, added: Array, erased: Array) -> Study:
    """A new table of the plotted rows, less the observations `erased`, plus the values `added` (D, N)."""
    kept = np.delete(prepared.rows, erased) if prepared else np.zeros(0, int)
    if len(kept) + added.shape[1] < 2:
        return blank_canvas()
    if not prepared:
        table = table_of(tr("Painted data"), dict(zip("xy", added.round(3))))
        return Study(table, Choice(("x", "y")), study.settings.searching())
    cells: dict[str, Array | list[str]] = {}
    for column, name in enumerate(prepared.columns):
        old = prepared.table.numbers(name)
        new = _rounded(prepared.original(added[column], column), float(np.nanstd(old)))
        cells[name] = np.concatenate([old[kept], new])
    truth = study.truth if study.truth not in prepared.columns else None
    if truth:
        cells[truth] = [study.table.cell(truth, row) for row in kept.tolist()] + [""] * added.shape[1]
    choice = replace(study.choice, columns=prepared.columns, left_out=RowSet(), only=None, filters=Filters())
    choice = replace(choice, by=None, anchor=None, each=False, rules=CellRules())
    choice = replace(choice, **choice.scale_fields({}))
    table = table_of(tr("Painted data"), cells)
    return Study(table, choice, study.settings, truth, source=study.source, plan=study.plan)
