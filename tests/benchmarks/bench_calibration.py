"""Each pair of the model's parts on simulated tables: the bias, the intervals' coverage and the tests' false alarms.

Every table has two groups, and nothing else that a test could rightly find. A new part is one more entry of PARTS.
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from unittest.mock import patch

import numpy as np
from scipy.stats import binom
from threadpoolctl import threadpool_limits

from gmm_studio.data.reading import read_table
from gmm_studio.messages import UserError
from gmm_studio.mixture import Diagnostics
from gmm_studio.study.jobs.analyses import group_test_of, intervals_of
from gmm_studio.study.jobs.fitting import fit_run
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Questions, Settings
from gmm_studio.study.runs.questions import outcome_of, prediction_of
from gmm_studio.work import finish

ROWS = 300
SHARE = 0.35  # of the upper group, among the two
GAP = 4.5  # between the groups, in their spreads
STRAYS = 0.15
SLOPE = 0.8  # spreads, for one SD of the dose
LOG_ODDS = 0.7
STARTS = 12
RESAMPLES = 39  # the fewest that give a 95% interval
SIMULATIONS = 19  # and a test at 5%
SURPRISING = 0.002  # there are some 300 figures, so about one in two runs has one this far out by chance


@dataclass
class Design:
    """A table in the making, and how it is to be fitted."""

    rng: np.random.Generator
    parts: set[str]
    columns: dict[str, np.ndarray] = field(default_factory=dict)
    choice: Choice = Choice(("x",))
    settings: Settings = Settings(starts=STARTS)

    def recorded(self, z):
        return np.exp(2.3 + 0.3 * z) if self.parts & {"log", "power"} else 20 + z

    def choose(self, **changes):
        self.choice = replace(self.choice, **changes)


def tails(design):
    design.settings = replace(design.settings, heavy_tails=True)


def background(design):
    design.settings = replace(design.settings, background=True)


def log(design):
    design.choose(logs=frozenset("x"))


def power(design):
    design.choose(powers=frozenset("x"))


def limit(design):
    design.choose(rules=design.choice.rules.plus("lower_limits", ("x", round(float(design.recorded(-0.7)), 4))))


def empty(design):
    """A second column, with a tenth of the cells of each empty."""
    design.choose(columns=("x", "y"))
    gaps = design.rng.random(ROWS)
    design.columns["x"][gaps < 0.1] = np.nan
    design.columns["y"][gaps > 0.9] = np.nan


def weights(design):
    design.choose(weights="weight")


def split(design):
    design.choose(by="site")


def controls(design):
    design.choose(anchor="control")


def apart(design):
    design.columns["x"][design.rng.random(ROWS) < 0.15] = 0
    design.choose(rules=design.choice.rules.plus("apart", ("x", 0.0)))


def errors(design):
    design.choose(errors=frozenset({("x", "error")}))


def adjust(design):
    design.choose(adjust=("dose",))


def answers(design):
    design.choose(roles=(("categories", "fever"), ("categories", "pain")))


def predictors(design):
    """They change no fit. `measured` asks about one that has no effect, and one that has."""


PARTS = {
    part.__name__: part
    for part in (tails, background, log, power, limit, empty, weights, split, controls, apart)
    + (errors, adjust, answers, predictors)
}


def designed(parts, seed):
    """With weights, the upper group is sampled three times as often. Strays are even as recorded."""
    design = Design(rng := np.random.default_rng([seed, *map(list(PARTS).index, parts)]), set(parts))
    strays = STRAYS if "background" in parts else 0
    shares = np.array([(1 - SHARE) * (1 - strays), SHARE * (1 - strays), strays])
    sampling = np.array([1, 3 if "weights" in parts else 1, 1])
    source = rng.choice(3, ROWS, p=shares * sampling / (shares @ sampling))
    is_control = (np.arange(ROWS) < 30) & ("controls" in parts)
    source[is_control] = 0
    noise = rng.standard_normal((2, ROWS))
    if "tails" in parts:
        noise /= np.sqrt(rng.chisquare(5, ROWS) / 5)
    # With one seed for all, every table would be tested against the same simulated ones, and their errors would add.
    design.settings = replace(design.settings, seed=int(rng.integers(2**20)))
    dose = rng.standard_normal(ROWS)
    error = rng.uniform(0.2, 1, ROWS) * ("errors" in parts)
    z = noise[0] + GAP * source + SLOPE * (dose - dose.mean()) * ("adjust" in parts) + error * rng.standard_normal(ROWS)
    x = np.where(source == 2, rng.uniform(*design.recorded(np.array([-6, 10])), ROWS), 0)
    x += (source < 2) * design.recorded(z)
    design.columns = {
        "x": x,
        "y": np.where(source == 2, rng.uniform(-6, 8, ROWS), noise[1] + 2 * source),
        "weight": rng.lognormal(0, 0.3, ROWS) / sampling[source],
        "site": rng.choice(["north", "south", "west"], ROWS),
        "control": np.where(is_control, "low", ""),
        "age": rng.normal(50, 10, ROWS),
        "smoker": rng.choice(["yes", "no"], ROWS, p=[0.3, 0.7]),
        "dose": dose,
        "error": error * (design.recorded(z + 1e-3) - design.recorded(z)) / 1e-3,
        "fever": np.where(rng.random(ROWS) < 0.2 + 0.5 * (source == 1), "yes", "no"),
        "pain": np.where(rng.random(ROWS) < 0.6 - 0.3 * (source == 1), "yes", "no"),
        "exposure": rng.normal(LOG_ODDS * (source == 1)),  # which gives that log odds ratio for one unit
    }
    for part in parts:
        PARTS[part](design)
    return design, shares * (0.85 if "apart" in parts else 1)


def table_of(design):
    def text(cell):
        return cell if isinstance(cell, str) else "" if np.isnan(cell) else f"{cell:.4f}"

    lines = [",".join(design.columns), *(",".join(map(text, row)) for row in zip(*design.columns.values()))]
    return finish(read_table("\n".join(lines)))


def no_notices(_):
    yield
    return ()


def measured(parts, seed):
    """One table's errors, and whether each interval missed and each test raised an alarm."""
    threadpool_limits(1)
    design, shares = designed(parts, seed)
    try:
        prepared = finish(prepare(table_of(design), design.choice))
        with patch("gmm_studio.study.jobs.fitting.diagnose", no_notices):
            run = finish(fit_run(prepared, design.settings))
    except UserError:
        return {}, {}, {}
    errors = {"share": run.summary.whole_shares.values[1] - shares[1]}
    if "background" in parts:
        errors["background"] = run.summary.whole_shares.values[2] - shares[2]
    if Diagnostics(run.fit).unsettled_background():  # the program refuses these shares by name
        return {}, {}, {}
    alarms = {"third group": finish(group_test_of(run, SIMULATIONS)).p_value <= 0.05}
    if run.analyses.equal_shares:
        alarms["equal shares"] = run.analyses.equal_shares.p_value <= 0.05
    try:
        for name in ("age", "smoker"):
            alarms[name] = outcome_of(run, name).comparison.p_value <= 0.05
        run = run.analysed(intervals=finish(intervals_of(run, RESAMPLES)))
    except UserError:
        return errors, {}, alarms
    limits = {name: run.summary.whole_shares.limits[place] for place, name in enumerate(errors, 1)}
    limits["median"] = run.prepared.original(run.summary.intervals.quantiles[1, 0, 1])
    truths = {"share": shares[1], "background": shares[2], "median": design.recorded(GAP)}
    if "adjust" in parts and not design.parts & {"log", "power"}:
        limits["slope"], truths["slope"] = run.summary.intervals.slopes[0, 0, 0], SLOPE
    if "answers" in parts:
        limits["answer"], truths["answer"] = run.summary.intervals.terms[prepared.design.answers.key][1, 1], 0.7
    if "predictors" in parts:
        idle, real = prediction_of(run, Questions(predictors=("age", "exposure"))).effects(0)
        alarms["predictor"] = idle.p_value <= 0.05
        limits["odds ratio"], truths["odds ratio"] = real.limits[0, 1], np.exp(LOG_ODDS)
    return errors, {name: not low <= truths[name] <= high for name, (low, high) in limits.items()}, alarms


def gathered(results):
    found = [defaultdict(list) for _ in range(3)]
    for result in results:
        for own, values in zip(found, result):
            for name, value in values.items():
                own[name].append(value)
    return found


def line(title, results):
    """A figure that 5% would seldom give is starred."""
    errors, misses, alarms = gathered(results)

    def counted(name, events, shown):
        return f"{name} {shown}/{len(events)}" + "*" * int(binom.sf(sum(events) - 1, len(events), 0.05) < SURPRISING)

    bias = ", ".join(
        f"{name} {100 * np.mean(own):+.1f}±{100 * np.std(own) / np.sqrt(len(own)):.1f}" for name, own in errors.items()
    )
    covered = ", ".join(counted(name, own, len(own) - sum(own)) for name, own in misses.items())
    raised = ", ".join(counted(name, own, sum(own)) for name, own in alarms.items())
    refused = sum(not result[0] for result in results)
    return f"{title}: bias in points: {bias} | covered: {covered} | false alarms: {raised} | refused: {refused}"


def main(tables="20", *only):
    """Given parts, only the pairs that have them all."""
    pairs = [pair for pair in combinations(PARTS, 2) if set(only) <= set(pair) != {"log", "power"}]
    by_part = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for pair in pairs:
            results = list(pool.map(partial(measured, pair), range(int(tables))))
            print(line(" + ".join(pair), results), flush=True)
            for part in (*pair, "all"):
                by_part[part] += results
    for part, results in by_part.items():
        print(line(f"every pair with {part}", results))
