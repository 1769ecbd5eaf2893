"""EM's whole calculation, row by row, as a student would do it. Each cell has its value and its formula."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError, tr
from gmm_studio.mixture import FULL, TIED, GroupedMixture, Mixture
from gmm_studio.results.blocks import Block, Listing, Paragraph
from gmm_studio.study.runs.run import Run

MOST_ROWS = 60  # of an exercise
MOST_SHOWN_ROWS = 5_000
MOST_ITERATIONS = 10
MOST_VARIANTS = 60
MOST_COMPONENTS = {1: 4, 2: 3}  # by the number of columns; more would not fit across a page
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NUDGE = 0.2  # of the narrowest SD, by which a variant's values differ


class Column(NamedTuple):
    """A formula has {r} for the row's number, and {name} for the cell or the letter that has that name."""

    name: str
    heading: str
    values: Array
    formula: str = ""  # empty for what is given


def _sub(number: int) -> str:
    return str(number + 1).translate(SUBSCRIPTS)


@dataclass(frozen=True, eq=False)
class Iteration:
    """From the parameters `before`, over values (D, N), which are x and perhaps y."""

    values: Array
    before: Mixture
    is_tied: bool

    @staticmethod
    def of(run: Run, place: int = 0, most_rows: int = MOST_ROWS) -> "Iteration":
        """The one that follows a kept step."""
        data = run.prepared.data
        model = run.fit.model
        is_plain = run.mixture.is_plain and not (data.roles or data.strata or data.most_intervals or model.holds)
        if not is_plain or data.counts is not None or not data.complete or model.scales:
            raise UserError("A worksheet is of plain normal components, on rows with no gaps, counts, limits or roles.")
        if model.k > MOST_COMPONENTS.get(data.d, 0) or model.family not in (FULL, TIED):
            raise UserError(
                "A worksheet takes one column and up to 4 groups, or two and up to 3, of any shape or a shared one."
            )
        if data.rows > most_rows:
            raise UserError("A worksheet takes at most {most:,} rows.", most=most_rows)
        return Iteration(data.values, run.steps[place].mixture, model.family is TIED)

    def variant(self, number: int) -> "Iteration":
        """The first is the table itself. The others' values are moved a little, and have as many decimals."""
        if not number:
            return self
        nudges = NUDGE * self.before.spreads.min(0)[:, None]
        decimals = next((own for own in range(4) if np.allclose(self.values, self.values.round(own))), 4)
        decimals = max(decimals, int(-np.floor(np.log10(nudges.min()))))
        return replace(self, values=np.random.default_rng(number).normal(self.values, nudges).round(decimals))

    @property
    def axes(self) -> str:
        return "xy"[: len(self.values)]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return [*combinations_with_replacement(range(len(self.values)), 2)]

    @property
    def terms(self) -> Array:
        """(K, N): each share times its density."""
        return np.exp(GroupedMixture.of(self.before).log_densities(self.values))

    @property
    def gammas(self) -> Array:
        return GroupedMixture.of(self.before).posterior_at(self.values)[0]

    @property
    def after(self) -> Mixture:
        sizes = self.gammas.sum(1)
        means = self.gammas @ self.values.T / sizes[:, None]
        offsets = self.values - means[..., None]
        scatters = offsets * self.gammas[:, None] @ offsets.mT
        covariances = scatters * 0 + scatters.sum(0) / sizes.sum() if self.is_tied else scatters / sizes[:, None, None]
        return Mixture(sizes / sizes.sum(), means, covariances)

    def series(self, count: int) -> Iterator["Iteration"]:
        """This and the next. It ends early at a component with no rows or no spread, as the formulas must."""
        own = self
        for _ in range(count):
            yield own
            after = own.after
            if not (np.isfinite(after.covariances).all() and np.linalg.eigvalsh(after.covariances).min() > 1e-12):
                return
            own = replace(own, before=after)

    def _density(self, k: int) -> str:
        x, y = (f"({{{axis}}}{{r}}-{{mean{axis}_{k}}})" for axis in "xy")
        xx, xy, yy = (f"{{var{pair}_{k}}}" for pair in ("xx", "xy", "yy"))
        if len(self.values) == 1:
            return f"{{share_{k}}}*EXP(-({x}^2)/(2*{xx}))/SQRT(2*PI()*{xx})"
        volume = f"({xx}*{yy}-{xy}^2)"
        return f"{{share_{k}}}*EXP(-({yy}*{x}^2-2*{xy}*{x}*{y}+{xx}*{y}^2)/(2*{volume}))/(2*PI()*SQRT({volume}))"

    def columns(self) -> list[Column]:
        """Of the rows. In their formulas `mean` is the old one and `newmean` the new."""
        ks = range(self.before.k)
        terms, gammas = self.terms, self.gammas
        offsets = self.values - self.after.means[..., None]
        found = [Column(axis, axis, own) for axis, own in zip(self.axes, self.values)]
        found += [Column(f"term{k}", f"π{_sub(k)}N{_sub(k)}", terms[k], self._density(k)) for k in ks]
        found.append(Column("p", "p", terms.sum(0), "+".join(f"{{term{k}}}{{r}}" for k in ks)))
        found += [Column(f"gamma{k}", f"γ{_sub(k)}", gammas[k], f"{{term{k}}}{{r}}/{{p}}{{r}}") for k in ks]
        for k in ks:
            for axis, own in zip(self.axes, self.values):
                formula = f"{{gamma{k}}}{{r}}*{{{axis}}}{{r}}"
                found.append(Column(f"gamma{axis}{k}", f"γ{_sub(k)}{axis}", gammas[k] * own, formula))
        for k in ks:
            for i, j in self.pairs:
                a, b = self.axes[i], self.axes[j]
                factors = "*".join(f"({{{axis}}}{{r}}-{{newmean{axis}_{k}}})" for axis in (a, b))
                heading = f"γ{_sub(k)}d{a}" + ("²" if i == j else f"d{b}")
                products = gammas[k] * offsets[k, i] * offsets[k, j]
                found.append(Column(f"gamma{a}{b}{k}", heading, products, f"{{gamma{k}}}{{r}}*{factors}"))
        return found

    def parameters(self, mixture: Mixture) -> list[Column]:
        """A line for each component, whose number is {k}. In their formulas a name is the sum of that column."""
        rows = self.values.shape[1]
        is_line = len(self.values) == 1
        found = [Column("share", "π", mixture.weights, f"{{gamma#}}/{rows}")]
        for place, axis in enumerate(self.axes):
            heading = "μ" if is_line else f"μ {axis}"
            found.append(Column(f"mean{axis}", heading, mixture.means[:, place], f"{{gamma{axis}#}}/{{gamma#}}"))
        for i, j in self.pairs:
            pair = self.axes[i] + self.axes[j]
            pooled = "+".join(f"{{gamma{pair}{k}}}" for k in range(mixture.k))
            formula = f"({pooled})/{rows}" if self.is_tied else f"{{gamma{pair}#}}/{{gamma#}}"
            found.append(Column(f"var{pair}", "σ²" if is_line else f"Σ {pair}", mixture.covariances[:, i, j], formula))
        return found

    @property
    def legend(self) -> str:
        words = tr(
            "πN is a component's share times its density, p their sum, and γ = πN / p. Then π = Σγ / n and "
            "μ = Σγx / Σγ. dx is x less the new mean."
        )
        tied, own = tr("The variance is shared: all Σγdx² together, over n."), tr("The variance is Σγdx² / Σγ.")
        return f"{words} {tied if self.is_tied else own}"


def _shown(value: float) -> str:
    """In at most seven characters, as a rule, so that a page holds all the columns."""
    return (
        f"{value:z.5g}" if abs(value) >= 1 or not value else f"{value:.4f}" if abs(value) >= 0.001 else f"{value:.1e}"
    )


def parameter_listing(columns: list[Column], is_blank: bool = False) -> Listing:
    lines = np.transpose([column.values for column in columns])
    rows = [[str(k), *("" if is_blank else _shown(value) for value in line)] for k, line in enumerate(lines, 1)]
    return Listing([tr("Component"), *(column.heading for column in columns)], rows)


def calculation(iteration: Iteration, is_blank: bool = False, most: int = MOST_ROWS) -> Iterator[Block]:
    """The first rows, the sums of all, and the new parameters."""
    columns = iteration.columns()
    count = iteration.values.shape[1]

    def cell(column: Column, value: float) -> str:
        if not column.formula:
            return f"{value:z.10g}"
        return "" if is_blank else _shown(value)

    rows = [[f"x{_sub(row)}", *(cell(own, own.values[row]) for own in columns)] for row in range(min(count, most))]
    rows += [["…", *[""] * len(columns)]] * (count > most)
    rows.append(["Σ", *(cell(own, own.values.sum()) if own.name.startswith("gamma") else "" for own in columns)])
    yield Listing(["", *(column.heading for column in columns)], rows, strong=len(rows) - 1)
    yield Paragraph(tr("The new parameters"), "heading")
    yield parameter_listing(iteration.parameters(iteration.after), is_blank)


def pages(first: Iteration, count: int, is_key: bool) -> Iterator[Block]:
    yield Paragraph(first.legend)
    yield Paragraph(tr("The start"), "heading")
    yield parameter_listing(first.parameters(first.before))
    for number, iteration in enumerate(first.series(count), 1):
        yield Paragraph(tr("Iteration {i}", i=number), "heading")
        yield from calculation(iteration, is_blank=not is_key)


def sheets(first: Iteration, variants: int) -> list[tuple[str, Iteration, bool]]:
    """Every exercise and then every key: its title, its first iteration, and whether it is a key."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise UserError("A worksheet can have from 1 to {most} variants.", most=MOST_VARIANTS)
    return [
        (f"{title} {number + 1}" if variants > 1 else title, first.variant(number), is_key)
        for title, is_key in ((tr("Exercise"), False), (tr("Key"), True))
        for number in range(variants)
    ]
