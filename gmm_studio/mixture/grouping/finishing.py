"""From a proposal to a mixture that can be reported: fitted by maximum likelihood, to the recorded values."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.families import DIAGONAL, FULL, TIED, Family
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.grouping.survey import SAME_SPLIT, Proposal, Survey, bic_of, lies_under, rand_index
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from
from gmm_studio.mixture.search.moves import rearranged
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.parts import (
    MOST_SCALED_COLUMNS,
    Part,
    first_scale,
    handicap,
    is_spurious,
    without_idle_powers,
)
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.search.sweep import LEAST_STARTS
from gmm_studio.mixture.transforms import Scale, Transform, logged_columns
from gmm_studio.stats import jaccard_matches
from gmm_studio.work import Work, finish

TRIED_PROPOSALS = 3
KEEPS_ITS_GROUPS = 0.6  # the least Jaccard index of any group with the proposal's
SETTLING = (Round(1, 150),)
TRYING = Round(1, 5), Round(1, 30)
SEARCHING = Round(99, 12), Round(6, 30), Round(2, 150)
MORE_STARTS = 24
EMPTY_BACKGROUND = 0.5  # rows
SPARSER = 4  # times the volume of the component that it lies over
ROWS_FOR_A_BACKGROUND = 20  # for each column; with fewer, every row is far from the rest and the box is too small

Change = tuple[Model, Observations, Mixture]  # another model, the sample on its scales, and a start


@dataclass(frozen=True, eq=False)
class FittedProposal:
    """A fit to the search's sample, and how well it has kept the groups of the proposal that it came from."""

    fit: SampleOptimum
    partition: Partition
    proposal: Proposal
    likeness: float

    @property
    def is_sound(self) -> bool:
        return self.likeness >= KEEPS_ITS_GROUPS

    @property
    def score(self) -> float:
        return self.fit.bic + handicap(self.fit.model) if self.is_sound else math.inf


class Finisher:
    """`required` has the parts that the user asked for, in the sample's order of columns."""

    def __init__(
        self,
        sample: SearchSample,
        survey: Survey,
        required: Model,
        families: Sequence[Family],
        explore: Collection[Part],
    ) -> None:
        self.sample = sample
        self.survey = survey
        self.required = required
        self.families = families
        self.explore = explore
        self.tried: list[SampleOptimum] = []

    def for_each_number(self, proposals: Mapping[int, Sequence[Proposal]]) -> Work[dict[int, FittedProposal]]:
        """But for any at which no fit keeps anything like the groups of a proposal. The least two stay."""
        found: dict[int, FittedProposal] = {}
        for count, own in proposals.items():
            closest = yield from self.closest(own)
            is_the_best_two = count == 2 and not closest.fit.optimum.degenerate
            if closest.likeness > KEEPS_ITS_GROUPS / 2 or is_the_best_two or not found:
                found[count] = closest
        return found

    def searched_again(self, known: FittedProposal) -> Work[FittedProposal]:
        """From fresh starts and rearranged ones, whatever groups they lead to."""
        fit = known.fit
        rng = self.survey.rng
        count = self.sample.affordable(fit.model.k, MORE_STARTS, LEAST_STARTS)
        fresh = varied(cloud_of(fit.rows), fit.model.k, count, rng)
        starts = Batch.of([fresh, rearranged(fit.mixture, fit.rows, count // 2, rng)])
        other = yield from best_from(fit.rows, starts, fit.model, SEARCHING)
        if other.bic > fit.bic - 1 or fit.model.k > len(known.partition):
            return known
        return FittedProposal(
            other, known.partition, replace(known.proposal, labels=self.labels(other, known.partition)), 1.0
        )

    def closest(self, proposals: Sequence[Proposal]) -> Work[FittedProposal]:
        """The first of these proposals whose groups survive. Without the prior, a fit may collapse or wander off."""
        ends = []
        attempts = [
            (proposal, proposal.fit.model.family, proposal.fit.rows) for proposal in proposals[:TRIED_PROPOSALS]
        ]
        for proposal, family, view in dict.fromkeys([*attempts, (proposals[0], TIED, self.survey.views[0])]):
            rows = self.sample.rows.rescaled(view.transforms)
            family = family if family in self.families else self.families[0]
            model = self._on(rows, replace(self.required, k=proposal.fit.model.k, family=family))
            best = yield from self._fitted(proposal, proposal.partition, model, rows, proposal.fit.on(rows), SETTLING)
            if self.survey.has_strays:
                best = yield from self._best_of(best, self._for_strays(model, rows, proposal.fit.on(rows)))
            if best.is_sound:
                return best
            ends.append(best)
        return max(ends, key=lambda end: end.likeness)

    def refined(self, best: FittedProposal, proposals: Sequence[Proposal]) -> Work[FittedProposal]:
        """With whichever scales, tails, background and family clearly fit these same groups better."""
        seen = {best.fit.model}
        if best.fit.model.k > len(best.partition):
            summary = GroupedMixture(best.fit.mixture, best.partition).summary
            model = replace(best.fit.model, k=summary.k, background=self.required.background)
            changes = [(model, best.fit.rows, summary), *self._for_strays(model, best.fit.rows, summary)]
            best = yield from self._best_of(best, changes, Partition.one_each(summary.k))
        for step in (self._other_parts, self._other_parts, self._plainer, self._other_families):
            changes = [change for change in step(best.fit) if change[0] not in seen]
            seen.update(model for model, _, _ in changes)
            best = yield from self._best_of(best, changes)
        best = yield from self._settled(best)
        if best.fit.model.background and not (self.required.background or self.survey.has_strays):
            return (yield from self._without_background(best, proposals))
        return best

    def _settled(self, best: FittedProposal) -> Work[FittedProposal]:
        """A background that was added in a short trial may go on to take a population, or to hold no row at all."""

        def under(model: Model) -> Work[FittedProposal]:
            return self._fitted(best.proposal, best.partition, model, best.fit.rows, best.fit.mixture, SETTLING)

        settled = yield from under(best.fit.model)
        fit = settled.fit
        was_added = fit.model.background and not self.required.background
        if was_added and (
            is_spurious(fit, self.required) or fit.mixture.background * fit.rows.total < EMPTY_BACKGROUND
        ):
            plain = yield from under(replace(fit.model, background=False))
            if plain.is_sound:
                return plain
        return settled if settled.score < best.score else best

    def with_strays_apart(self, finer: FittedProposal) -> Work[FittedProposal | None]:
        """With a background or heavy tails in place of a group that is only strays, if that fits better."""
        has_controls = self.survey.rows.strata is not None
        if has_controls or not self.explore or finer.fit.model.k > len(finer.partition):
            return None
        if (group := _group_like_strays(finer)) is None:
            return None
        rest = finer.fit.mixture.plain.components(
            [own for (own,) in finer.partition if (own,) != finer.partition[group]]
        )
        start = rest.with_relative_weights(rest.weights)
        was_strays = self.labels(finer.fit, finer.partition) == group
        proposal = finer.proposal.without(int(np.bincount(finer.proposal.labels, was_strays).argmax()))
        fewer = replace(finer.fit.model, k=start.k)
        models = {Part.BACKGROUND: replace(fewer, background=True), Part.TAILS: replace(fewer, heavy_tails=True)}
        best = finer
        for model in (model for part, model in models.items() if part in self.explore):
            other = yield from self._fitted(
                proposal, Partition.one_each(start.k), model, finer.fit.rows, start, SETTLING
            )
            best = other if other.is_sound and other.fit.bic < best.fit.bic else best
        return None if best is finer else best

    def _without_background(self, best: FittedProposal, proposals: Sequence[Proposal]) -> Work[FittedProposal]:
        """The groups' own long tails look like strays too, unless each group may have several components."""
        joined = [proposal for proposal in proposals if proposal.fit.model.k > len(proposal.partition)]
        same = [proposal for proposal in joined if rand_index(proposal.labels, best.proposal.labels) >= SAME_SPLIT]
        if not same:
            return best
        other = yield from self.closest([min(same, key=lambda proposal: bic_of(proposal.fit))])
        return other if other.score < best.score + Criteria.CLOSE else best

    def _best_of(
        self, best: FittedProposal, changes: Iterable[Change], partition: Partition | None = None
    ) -> Work[FittedProposal]:
        """The changes have its partition, unless another is given."""
        partition = partition or best.partition
        for model, rows, start in changes:
            needed = self._needed(best, model, rows)
            other = yield from self._fitted(best.proposal, partition, model, rows, start, TRYING, needed)
            if other.score < best.score and not self._is_needless(other, best):
                best = other
        return best

    def _is_needless(self, other: FittedProposal, best: FittedProposal) -> bool:
        """Powers of several columns are hard to report, so they must change the groups or spare a component."""
        has_more_powers = len(other.fit.model.scales) > len(best.fit.model.scales) and other.fit.rows.d > 1
        if not has_more_powers or other.fit.model.k < best.fit.model.k:
            return False
        return rand_index(self.labels(other.fit, other.partition), self.labels(best.fit, best.partition)) >= SAME_SPLIT

    def _on(self, rows: Observations, model: Model) -> Model:
        """With the rows' scales. Any that has a parameter is fitted, unless the user has fixed it."""
        given = self.sample.rows.transforms
        is_free = [not own and new.kind not in (Scale.NONE, Scale.LOG) for own, new in zip(given, rows.transforms)]
        scales = sorted({*self.required.scales, *np.flatnonzero(is_free).tolist()})
        return replace(model, scales=tuple(scales), logs=logged_columns(rows.transforms))

    def _other_parts(self, fit: SampleOptimum) -> Iterator[Change]:
        model = fit.model
        for view in self.survey.views if not model.scales else ():
            rows = self.sample.rows.rescaled(view.transforms)
            yield self._on(rows, model), rows, fit.on(rows)
        yield from self._for_strays(model, fit.rows, fit.mixture)
        if Part.SCALES in self.explore and fit.rows.d <= (MOST_SCALED_COLUMNS if model.k > 1 else 1):
            rows = fit.rows.rescaled(tuple(self._as_a_power(fit.rows, column) for column in range(fit.rows.d)))
            yield self._on(rows, model), rows, fit.on(rows)

    def _for_strays(self, model: Model, rows: Observations, start: Mixture) -> Iterator[Change]:
        if self.survey.has_idle_columns and not self.survey.has_strays:
            return  # either part would only mend the shape of a column that has no groups
        if Part.TAILS in self.explore and not model.heavy_tails:
            yield replace(model, heavy_tails=True), rows, start
        has_room = self.survey.has_strays or rows.total >= ROWS_FOR_A_BACKGROUND * rows.d
        if Part.BACKGROUND in self.explore and not model.background and has_room:
            yield replace(model, background=True), rows, start

    def _as_a_power(self, rows: Observations, column: int) -> Transform:
        """The same scale, or the one that suits the column, in a form whose parameter can be fitted."""
        own = rows.transforms[column]
        is_settled = self.sample.rows.transforms[column] or self.survey.views[0].transforms[column]
        if is_settled or own.kind not in (Scale.NONE, Scale.LOG):
            return own
        return replace(Transform.first_power(*rows.filled(column)), parameter=0.0) if own else first_scale(rows, column)

    def _plainer(self, fit: SampleOptimum) -> Iterator[Change]:
        """A power that does not pay for itself gives way to the logarithm or to none. So may a part that came early."""
        model = fit.model
        if model.heavy_tails and not self.required.heavy_tails:
            yield replace(model, heavy_tails=False), fit.rows, fit.mixture
        if model.background and not self.required.background:
            yield replace(model, background=False), fit.rows, fit.mixture
        powers = [
            tried
            for tried in (fit, *self.tried)
            if tried.model.k == model.k and set(tried.model.scales) - set(self.required.scales)
        ]
        if powers:
            scaled = min(powers, key=lambda tried: tried.bic)
            rows = scaled.rows.rescaled(finish(without_idle_powers(scaled, self.required.scales)))
            yield self._on(rows, scaled.model), rows, scaled.on(rows)

    def _other_families(self, fit: SampleOptimum) -> Iterator[Change]:
        start = fit.with_own_shapes()
        for family in self.families:
            if fit.rows.stats.ratio <= family.widest_ratio and (fit.model.k > 1 or family in (FULL, DIAGONAL)):
                yield replace(fit.model, family=family), fit.rows, start

    def _needed(self, best: FittedProposal, model: Model, rows: Observations) -> float:
        """The log-likelihood on these rows at which the model would be preferred."""
        if model.scales != best.fit.model.scales or not best.is_sound:
            return -np.inf
        charge = model.bic_charge(rows) + handicap(model)
        return (charge - best.score) / 2 - rows.log_jacobian

    def _fitted(
        self,
        proposal: Proposal,
        partition: Partition,
        model: Model,
        rows: Observations,
        start: Mixture,
        rounds: Sequence[Round],
        needed: float = -np.inf,
    ) -> Work[FittedProposal]:
        start = over_rows(model.completed(start, rows), rows)
        fit = yield from best_from(rows, start.as_batch(), model, rounds, needed, 0 if needed > -np.inf else 8)
        if fit.optimum.degenerate or is_spurious(fit, self.required):
            return FittedProposal(fit, partition, proposal, 0.0)
        self.tried.append(fit)
        labels = self.labels(fit, partition)
        return FittedProposal(
            fit, partition, proposal, float(jaccard_matches(proposal.labels, labels, len(partition))[1].min())
        )

    def labels(self, fit: SampleOptimum, partition: Partition) -> Array:
        """Of the survey's rows (N)."""
        grouped = GroupedMixture(fit.mixture.with_parameters(priors=None), partition)
        return grouped.winners(self.survey.on(fit.rows.transforms))


def _group_like_strays(finished: FittedProposal) -> int | None:
    """The sparsest of those that are thinly spread, and over another group too, as that one's strays would be."""
    summary = GroupedMixture(finished.fit.mixture.plain, finished.partition).summary
    summary = replace(summary, covariances=summary.covariances + finished.fit.rows.usual_errors)
    return max(
        np.flatnonzero(lies_under(summary, SPARSER).any(1)).tolist(),
        key=lambda group: np.linalg.slogdet(summary.covariances[group])[1],
        default=None,
    )
