"""The row, the component and the column whose numbers go into the formulas."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import number
from gmm_studio.mixture import NEVER, GroupedMixture, Mixture, Step
from gmm_studio.scene.plot.events import EventChart
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.groups import component_names
from gmm_studio.study.runs.run import Run

MOST_CELLS = 10


@dataclass(frozen=True, eq=False)
class RowArithmetic:
    """The E-step for one row. Each array has an entry for each component, and then for the background."""

    weights: Array  # those of the row's own level
    log_densities: Array
    log_terms: Array  # log πₖ p(x | k)
    log_sum: float
    responsibilities: Array
    distances: Array | None  # (G): to each K-Means centre


def arithmetic(request: PlotRequest, mixture: Mixture, place: int) -> RowArithmetic:
    row = request.projections.prepared.data.take([place])
    snapshot = request.snapshot
    kmeans = snapshot.kmeans.assigning if snapshot and snapshot.kmeans else None
    distances = None
    if kmeans:
        seen = request.projections.prepared.for_kmeans
        distances = np.sqrt(kmeans.squared_distances(seen.values[:, [place]], seen.stats.unit)[:, 0])
    responsibilities, log_sum = GroupedMixture.of(mixture).posterior(row)
    terms = GroupedMixture.of(mixture).log_joint(row)[:, 0]
    own = mixture.in_stratum(row.strata.codes[0]) if row.strata else mixture
    overall = GroupedMixture.of(mixture.with_parameters(priors=None))
    log_densities = overall.log_joint(row)[:, 0] - np.log(mixture.class_weights)
    return RowArithmetic(own.class_weights, log_densities, terms, float(log_sum[0]), responsibilities[:, 0], distances)


def from_log(value: float) -> str:
    """Four digits of exp(value), however small."""
    if value < NEVER / 2:
        return "0"
    if -9 < value < 12:
        return f"{math.exp(value):.4g}"
    power = math.floor(value / math.log(10))
    return f"{10 ** (value / math.log(10) - power):.3f}e{power}"


def tex(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", text)


def example_row(run: Run | None, selected: Array | None = None) -> int:
    """The selected row, or else one that the final fit is unsure of."""
    if selected is not None and len(selected):
        return int(selected[0])
    return int(run.labels.certainty[:5_000].argmin()) if run and run.finished else 0


def row_words(prepared: Prepared, place: int) -> dict[str, object]:
    """Its number in Table, and its cells."""
    row = int(prepared.rows[place])
    cells = "; ".join(prepared.table.cell(name, row) or "–" for name in prepared.choice.modelled[:MOST_CELLS])
    return {"row": prepared.table.first_row + row, "cells": cells}


class Example:
    """One component, one row, and one column or question of a step."""

    def __init__(self, request: PlotRequest, step: Step, k: int) -> None:
        self.request = request
        self.prepared = prepared = request.projections.prepared
        self.step = step
        self.k = min(k, step.mixture.k - 1)
        self.i = f"{{{self.k + 1}}}"  # as a subscript
        self.column = request.view.columns(prepared.data.d)[0]
        kind = request.view.projection_for(prepared)
        self.is_of_answers = kind == "answers"
        self.bars = request.projection.bars if isinstance(request.projection, EventChart) else None
        place = example_row(request.run, request.selected)
        self.sums = arithmetic(request, step.mixture, place)
        self.weight = step.mixture.weights[self.k]
        self.words = {
            "group": component_names(request.groups)[self.k],
            "name": self._name,
            **row_words(prepared, place),
        }

    @property
    def _name(self) -> str:
        if self.bars:
            return self.bars.name
        if not self.is_of_answers:
            return self.prepared.columns[self.column]
        question = self.prepared.design.questions[0]
        return f"{question.name} = {question.levels[-1]}"

    @property
    def size(self) -> float:
        return self.weight * self.prepared.data.total

    @property
    def mean(self) -> float:
        return self.step.mixture.means[self.k, self.column]

    @property
    def variance(self) -> float:
        return self.step.mixture.spreads[self.k, self.column] ** 2

    @property
    def mean_text(self) -> str:
        spread = self.prepared.data.stats.spread[self.column]
        return tex(number(self.mean, max(math.sqrt(self.variance), spread / 1000)))

    @property
    def probability(self) -> float:
        """Of the first question's last answer."""
        term = self.prepared.design.answers
        assert term
        return self.step.mixture[term][self.k, term.spans[0].stop - 1]

    @property
    def parameters(self) -> str:
        i = self.i
        mixture = self.step.mixture
        parts = [f"\\pi_{i}={self.weight:.3f}"]
        if self.is_of_answers:
            parts.append(f"p_{i}={self.probability:.3f}")
        elif self.bars:
            rate, *dispersion = mixture[self.bars.term][self.k, self.bars.column :: self.bars.term.columns]
            parts += [f"\\lambda_{i}={tex(number(rate))}", *(f"d={tex(number(own))}" for own in dispersion)]
        else:
            parts.append(f"\\mu_{i}={self.mean_text}")
            if mixture.slopes is not None:
                parts.append(f"b_{i}={tex(number(mixture.slopes[self.k, self.column, 0]))}")
            parts.append(f"\\sigma_{i}^2={tex(number(self.variance))}")
        if mixture.tails is not None:
            parts.append(f"\\nu={mixture.tails:.3g}")
        return ",\\quad".join(f" {part}" for part in parts)

    def density(self, row: str, k: str) -> str:
        """A component's weight times its density. `row` is a subscript, or empty."""
        mixture = self.step.mixture
        roles = self.prepared.data.roles
        text = f"\\pi_{k}" + (f"(z{row})" if roles.move_the_shares else "\\,")
        if self.prepared.visits:
            return text + f"N(y{row}\\mid X{row}\\mu_{k},X{row}\\Sigma_{k} X{row}^T+s^2I)"
        if mixture.d:
            centre = f"\\mu_{k}" + (f"+b_{k}z{row}" if roles.adjusters is not None else "")
            spread = f"\\Sigma_{k}" + (f"+e{row}^2" if roles.errors is not None else "")
            family = "N" if mixture.tails is None else r"t_\nu"
            text += f"{family}(x{row}\\mid{centre},{spread})"
        if self.prepared.design.events:
            text += f"\\,P(y{row}\\mid\\lambda_{k} t{row})"
        return text + (f"{{\\prod}}_q\\,p_{k}(a_{{{row[1:]}q}})" if self.prepared.design.answers else "")

    @property
    def plus_background(self) -> str:
        return "" if self.step.mixture.background is None else r"+\pi_0/V"
