"""Fits the weights by which Find chooses, writes them to `resources/find.json`, and judges them on unseen studies.

`bench weights FOLDER` takes CSV files with a column `group`. FOLDER.json, beside it, lists each `file`, its number
of `groups`, its `kind` and its `family`. A kind is `one`, `several`, or `hidden` for groups that overlap too much to
be expected. Tables of one family share rows, and are left out together. Simulated tables of many shapes join them.
"""

import json
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from multiprocessing import get_context
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bench_groups import SAME_GROUPS, read
from known_groups import KINDS, table
from scipy.optimize import minimize
from scipy.special import log_softmax, logit, softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from gmm_studio.assets import asset
from gmm_studio.mixture import GroupedMixture, observe
from gmm_studio.mixture.grouping.answer import (
    CLEAR,
    LIKELY,
    MUCH_OVERLAP,
    Weights,
    evidence_of,
    gain_against_charge,
    middle_of,
)
from gmm_studio.mixture.grouping.survey import Survey, proposals_by_count, rand_index, survey_rows
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.study.recipe.settings import MOST_COMPONENTS
from gmm_studio.work import finish

SEEDS = range(3)
SIMULATED_SEEDS = range(8)
FOLDS = 10
POWER = 0.8
SHRINKAGE = 3  # of each weight, for a feature in its own SDs
SHARPNESS = 12  # how much more a proposal is wanted for each unit of its ARI, in logs
OF_MERIT = "agreement", "balance", "misfit"
FEATURES = "valley", "line", "balance", "misfit", "gain", "columns"


class Case(NamedTuple):
    kind: str
    family: str
    groups: int
    name: str
    values: np.ndarray
    truth: np.ndarray
    seed: int = 0


class Measured(NamedTuple):
    case: Case
    evidence: dict
    aris: dict  # of each proposal, by the number of groups


def measured(case):
    threadpool_limits(1)
    data = observe(case.values)
    sample = SearchSample(data, case.seed, fill_in=True)
    survey = Survey(sample, True, ())
    finish(survey.run(1, MOST_COMPONENTS))
    proposals = proposals_by_count(survey)
    rows = data.in_order(np.argsort(sample.columns))

    def ari(proposal):
        labels = GroupedMixture(proposal.fit.mixture, proposal.partition).winners(
            rows.rescaled(proposal.fit.rows.transforms)
        )
        return rand_index(labels, case.truth)

    aris = {case.groups: np.array([*map(ari, proposals[case.groups])])} if case.groups in proposals else {}
    return Measured(case, finish(evidence_of(survey, proposals)), aris)


def is_offered(found, weights):
    count = found.case.groups
    if count not in found.evidence:
        return count == 1
    return bool(found.aris[count][weights.merits(found.evidence[count]).argmax()] >= SAME_GROUPS)


def fitted_merit(tables):
    """A conditional logit, in which a proposal is wanted the more the nearer it is to the known groups."""
    known = [found for found in tables if found.case.groups in found.evidence]
    traits = [np.transpose(attrgetter(*OF_MERIT)(found.evidence[found.case.groups])) for found in known]
    wanted = [softmax(SHARPNESS * found.aris[found.case.groups]) for found in known]
    spreads = np.vstack(traits).std(0)

    def loss(weights):
        logs = [log_softmax(own @ weights) for own in traits]
        slope = sum((np.exp(log) - goal) @ own for log, goal, own in zip(logs, wanted, traits))
        penalty = SHRINKAGE * spreads**2 * weights
        return penalty @ weights / 2 - sum(map(np.dot, wanted, logs)), slope + penalty

    return dict(zip(OF_MERIT, minimize(loss, 0 * spreads, jac=True).x.round(3).tolist()))


def with_score(weights, tables, without=None):
    """The known number's groups are real, and no finer ones are. Nothing is known of coarser ones."""
    features, are_real = [], []
    for found in tables:
        if found.case.kind != "hidden" and is_offered(found, weights):
            finer = [count for count in found.evidence if count >= found.case.groups]
            features += [weights.features(found.evidence[count]) for count in finer]
            are_real += [count == found.case.groups for count in finer]
    scales = [name != without for name in FEATURES] / np.std(features, 0)
    model = LogisticRegression(C=1 / SHRINKAGE, max_iter=1_000).fit(features * scales, are_real)
    score = dict(zip(FEATURES, (model.coef_[0] * scales).round(3).tolist()))
    return replace(weights, score=score, base=round(model.intercept_[0], 3))


def answer(found, weights):
    chances = weights.chances(found.evidence, 1)
    return middle_of(chances), chances[middle_of(chances)]


def two_equal_groups():
    rng = np.random.default_rng(0)
    for rows in (40, 80, 160, 320, 800):
        for d in (1, 2, 4, 8):
            for distance in np.arange(2, 5.6, 0.5):
                truth = np.arange(rows) % 2
                direction = rng.standard_normal((d, 1))
                values = 20 + rng.standard_normal((d, rows)) + direction / np.linalg.norm(direction) * distance * truth
                yield Case("pair", "", 2, str(distance), values, truth)


def gain_of(case, distance):
    d, rows = case.values.shape
    return gain_against_charge(min(rows, survey_rows(d)), d, np.array([distance]))[0]


def fitted_reach(pairs, weights):
    gains = np.log([[gain_of(found.case, float(found.case.name))] for found in pairs])
    are_seen = [answer(found, weights)[0] > 1 for found in pairs]
    model = LogisticRegression(C=1e6).fit(gains, are_seen)
    print(f"Whether two equal groups are seen follows from their gain in {model.score(gains, are_seen):.0%} of tables.")
    return round(float(np.exp((logit(POWER) - model.intercept_[0]) / model.coef_[0, 0])), 3)


def marks_of(found, weights):
    case = found.case
    count, chance = answer(found, weights)
    is_right = count == case.groups and is_offered(found, weights)
    could_show = count > 1 or gain_of(case, MUCH_OVERLAP) >= weights.reach
    rating = "clear" if chance >= CLEAR and could_show else "likely" if chance >= LIKELY else "unclear"
    marks = {
        f"{case.kind}: tables": 1,
        f"{case.kind}: right": is_right,
        f"{case.kind}: offered": is_offered(found, weights),
    }
    if case.kind != "simulated":
        marks |= {f"{rating}: tables": 1, f"{rating}: right": is_right, f"{rating}: too few": count < case.groups}
    if case.kind != "hidden" and is_offered(found, weights):
        marks["log loss"] = -np.log(weights.chances(found.evidence, 1)[case.groups] + 0.02)
    return marks


def report(tables, reach):
    """Each table is judged by weights that were fitted without its family."""
    folds = [zlib.crc32(found.case.family.encode()) % FOLDS for found in tables]
    totals = {without: Counter() for without in (None, *FEATURES)}
    for fold in range(FOLDS):
        others = [found for found, own in zip(tables, folds) if own != fold]
        merit = Weights(fitted_merit(others), dict.fromkeys(FEATURES), 0, reach)
        for without, total in totals.items():
            weights = with_score(merit, others, without)
            for found in (found for found, own in zip(tables, folds) if own == fold):
                total.update(marks_of(found, weights))
    for name, value in sorted(totals.pop(None).items()):
        print(f"{name}: {value / (1 if 'simulated' in name else len(SEEDS)):.1f}")
    for without, total in totals.items():
        right = (total["one: right"] + total["several: right"]) / len(SEEDS)
        print(f"without {without}: {right:.1f} right, log loss {total['log loss'] / len(SEEDS):.1f}")


def cases_in(folder):
    for entry in json.loads(folder.with_suffix(".json").read_text("utf-8")):
        values, truth, _ = read(folder.parent / entry["file"])
        for seed in SEEDS:
            yield Case(entry["kind"], entry["family"], entry["groups"], entry["file"], values, truth, seed)
    for kind in KINDS:
        for seed in SIMULATED_SEEDS:
            values, truth, count = table(kind, seed)
            yield Case("simulated", f"simulated {seed}", count, kind.__name__, values, truth)


def calibrate(found):
    tables = [own for own in found if own.case.kind != "pair"]
    weights = with_score(Weights(fitted_merit(tables), dict.fromkeys(FEATURES), 0, 0), tables)
    weights = replace(weights, reach=fitted_reach([own for own in found if own.case.kind == "pair"], weights))
    asset("find.json").write_text(json.dumps(asdict(weights), indent=1) + "\n", "utf-8")
    report(tables, weights.reach)
    answers = {(own.case.name, answer(own, weights)[0]) for own in tables if own.case.kind != "simulated"}
    numbers = Counter(name for name, _ in answers)
    print(f"The number depends on the seed in {sum(count > 1 for count in numbers.values())} of {len(numbers)} tables.")


def main(folder):
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:  # polars hangs in a forked process
        calibrate(list(pool.map(measured, [*cases_in(Path(folder)), *two_equal_groups()])))
