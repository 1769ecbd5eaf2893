"""The JSON of older projects, made that of the present format. The files in tests/fixtures must open as they did."""

from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Answers, Batch, Mixture, Strays, Transform, logged_columns
from gmm_studio.study.recipe.settings import CutoffRule
from gmm_studio.study.storage.archive import Archive
from gmm_studio.study.written import checked_mixture, checked_transforms

Saved = Any  # a record as JSON has it


def from_format_3(document: Saved, archive: Archive) -> Saved:
    """Format 2 is the same, with fewer keys."""
    return _Format3(archive, document["table"]).document(document)


class _Format3:
    """It named each array by its member alone, and had records of its own for the engine's values."""

    def __init__(self, archive: Archive, table: Saved) -> None:
        self.archive = archive
        self.dilutions = {column["name"]: column["step"] for column in table["columns"] if column.get("step")}

    def with_arrays(self, saved: Saved, *keys: str) -> Saved:
        return saved | {key: self.archive.array(saved[key]) for key in keys if isinstance(saved.get(key), str)}

    def document(self, saved: Saved) -> Saved:
        runs = [*map(self.run, saved["runs"]), *map(self.run, saved.get("tour_runs", ()))]
        recipe = self.recipe(saved["recipe"])
        shown = None if saved["current"] is None else runs[saved["current"]]
        if (threshold := saved["view"].get("threshold")) is not None and shown and len(shown["columns"]) == 1:
            rule = CutoffRule("value", float(shown["transforms"][0].inverse(threshold)))  # it was on the fitted scale
            recipe["options"]["cutoff-in"] = [*recipe["options"].get("cutoff-in", ()), (shown["columns"][0], rule.text)]
        history = [
            {"recipe": run["recipe"], "plan": None, "members": [{"slot": {}, "run": place}]}
            for place, run in enumerate(runs[: len(saved["runs"])])
        ]
        if series := saved.get("series"):
            for member in series["members"]:
                runs += [self.run(member["run"])] if member["run"] else []
                member |= {"slot": member.copy(), "run": member["run"] and len(runs) - 1}
            history.append(series | {"recipe": self.recipe(series["recipe"])})
            if not shown or recipe["options"].get("each") or recipe["options"].get("separately"):
                saved["current"] = len(history) - 1
            saved["focus"] = dict(zip(("column", "level"), series["focus"]))
        if changes := saved.get("changes"):
            changes["before"] = [dict(zip(("where", "group", "share", "centre"), own)) for own in changes["before"]]
        tour = [
            stop | {"recipe": self.recipe(stop["recipe"]), "view": _view(stop["view"])}
            for stop in saved.get("tour", ())
        ]
        return saved | {
            "table": self.table(saved["table"]),
            "recipe": recipe,
            "source": saved["source"] and checked_mixture(saved["source"]),
            "runs": runs,
            "history": history,
            "tour": tour,
            "view": _view(saved["view"]),
            "page": saved.get("page") or {},
        }

    def table(self, saved: Saved) -> Saved:
        is_fcs = ".fcs" in (saved["file"] or "").lower()
        for options in (saved["reading"], saved["asked"]):
            options["as_written"] = True
            if options.get("uncompensated") is None:  # that version never compensated
                options["uncompensated"] = is_fcs
        columns = [
            self.with_arrays(own, "values", "bounds") | {"text_cells": own["strays"]} for own in saved["columns"]
        ]
        return self.with_arrays(saved, "is_data") | {"columns": columns, "cells": [own["cells"] for own in columns]}

    def recipe(self, saved: Saved) -> Saved:
        """A dilution series was a fact about its column, and is now an option."""
        options = saved["options"]
        fitted = {name: ratio for name, ratio in self.dilutions.items() if name in options.get("columns", ())}
        return self.with_arrays(saved, "left_out") | {
            "options": options | {"steps": list((fitted | dict(options.get("steps", ()))).items())},
            "given": saved["given"] and checked_mixture(saved["given"]),
            "given_scales": checked_transforms(saved["given_scales"]),
        }

    def run(self, saved: Saved) -> Saved:
        transforms = checked_transforms(saved["transforms"])
        sweep = saved["sweep"] and self.sweep(saved["sweep"])
        if search := saved["search"]:
            search["optima"] = [*map(self.optimum, search["optima"])]
        if intervals := saved["intervals"]:
            intervals = self.with_arrays(intervals, *intervals)
            intervals["partition"] = intervals.get("partition") or [[k] for k in range(len(intervals["weights"]))]
        terms = []
        if questions := saved.get("questions"):
            names, levels = zip(*questions)
            term = Answers.of([*map(len, levels)])
            terms = [{"role": "categories", "names": names, "term": term, "levels": levels}]
            if intervals and intervals.get("answers") is not None:
                intervals["terms"] = {term.key: intervals["answers"]}
        adjusters = [dict(zip(("name", "levels", "centres"), own)) for own in saved.get("adjusters", ())]
        rows = [
            # The run's own row is worked out again, so it needs no model.
            row
            | {
                "model": {"k": 0, "family": "VVV"}
                if row["optimum"] is None
                else sweep["optima"][row["optimum"]]["model"]
            }
            for row in saved.get("model_rows", ())
        ]
        tests = [
            {"test": _test(own["test"]), "model": _model(own, own["test"]["k"] + 1, transforms)}
            for own in saved.get("k_tests", ())
        ]
        return self.with_arrays(saved, "rows", "steps", "step_scales") | {
            "recipe": self.recipe(saved["recipe"]),
            "transforms": transforms,
            "conditions": {key: saved.get(key, ()) for key in ("levels", "anchors")},
            "design": {"adjusters": adjusters, "terms": terms},
            "mixtures": self.batch(saved["mixtures"]),
            "groups": [group | {"components": sorted(group["bells"])} for group in saved["groups"]],
            "sweep": sweep,
            "grouping": saved["grouping"] if "grouping" in saved else _grouping_played(saved, sweep),
            "kmeans": saved["kmeans"] and self.with_arrays(saved["kmeans"], "centres"),
            "intervals": intervals,
            "test": saved["test"] and _test(saved["test"]),
            "k_tests": tests,
            "model_rows": rows,
        }

    def batch(self, saved: Saved) -> Batch:
        own = self.with_arrays(saved, *saved)
        strays = Strays.even(own["box"], own["weights"].shape[:1]) if saved.get("box") else None
        if strays and saved.get("blend"):
            strays = Strays(strays.box, checked_transforms(saved["blend_scales"]), own["blend"])
        added = {key: self.archive.array(name) for key, name in saved.get("added", {}).items()}
        parts = {name: own.get(name) for name in ("tails", "background", "priors", "slopes")}
        return Batch(own["weights"], own["means"], own["covariances"], added).with_parameters(**parts, strays=strays)

    def optimum(self, saved: Saved) -> Saved:
        ends = self.batch(saved["start_and_final"])
        return saved | {"start": ends.member(0), "final": ends.member(1)}

    def sweep(self, saved: Saved) -> Saved:
        optima = []
        for candidate in saved["candidates"]:
            optimum = candidate | self.optimum(candidate["optimum"])
            final: Mixture = optimum["final"]
            transforms = checked_transforms(candidate["transforms"])
            parts = {"heavy_tails": final.tails is not None, "background": final.strays is not None}
            optima.append(optimum | {"transforms": transforms, "model": _model(candidate | parts, final.k, transforms)})
            if candidate["log_jacobian"] is None:
                optima[-1]["log_jacobian"] = np.nan
        groupings = []
        for reading in saved["readings"]:
            if stability := reading.get("stability"):
                stability["refits"] = [*map(self.refit, stability["witnesses"])]
            groupings.append(
                reading
                | {"optimum": optima[reading["candidate"]], "is_like_a_trait": reading.get("like_a_trait", False)}
            )
        scales = checked_transforms(saved["transforms"])
        return saved | {
            "recipe": self.recipe(saved["recipe"]),
            "transforms": scales,
            "optima": optima,
            "groupings": groupings,
        }

    def refit(self, saved: Saved) -> Saved:
        grouped = {"mixture": self.batch(saved["mixture"]).member(0), "partition": saved["partition"]}
        return {"grouped": grouped, "transforms": checked_transforms(saved["transforms"])}


def _view(saved: Saved) -> Saved:
    return saved | {"concessions": saved}


def _test(saved: Saved) -> Saved:
    return {"kept_holds": False} | saved


def _model(saved: Saved, k: int, transforms: tuple[Transform, ...]) -> Saved:
    logs = logged_columns(transforms) if saved.get("logs") is None else saved["logs"]
    return saved | {"k": k, "family": saved["covariance"], "scales": saved["fitted_scales"], "logs": logs}


def _grouping_played(run: Saved, sweep: Saved) -> int | None:
    """Format 2 did not say."""
    recipe = run["recipe"]
    for place, grouping in enumerate(sweep["groupings"] if sweep else ()):
        model = grouping["optimum"]["model"]
        is_alike = (model["k"], model["family"]) == (recipe["k"], recipe["covariance"])
        if not run["picked"] or (is_alike and len(grouping["partition"]) == len(run["groups"])):
            return place
    return None


def from_format_1(document: Saved, archive: Archive) -> Saved:
    """By way of format 2."""
    runs = [_run_of_format_1(run, document["table"], archive) for run in document["runs"]]
    plans: list[Saved] = [{}, *(run["sweep"]["plan"] for run in runs if run["sweep"])]
    plan = plans[-1] | {"explore": ["scales", "tails", "background"]}
    return from_format_3(document | {"recipe": _recipe_of_format_1(document), "plan": plan, "runs": runs}, archive)


def _recipe_of_format_1(saved: Saved) -> Saved:
    choice, settings = saved["choice"], saved["settings"]
    stopping = settings["stopping"]
    renamed = {"stop": stopping["rule"], "tol": stopping["tolerance"], "max-iter": stopping["cap"]}
    options = choice | settings | renamed | {"log": choice["logs"], "init": settings["start"]}
    return settings | {"options": options, "left_out": choice["left_out"], "given_scales": []}


def _run_of_format_1(saved: Saved, table: Saved, archive: Archive) -> Saved:
    def mixtures(members: list[str]) -> Saved:
        return dict(zip(("weights", "means", "covariances"), members))

    def optimum(own: Saved) -> Saved:
        return own | {"start_and_final": mixtures(own["start_and_final"]), "degenerate": not own["sound"]}

    settings = saved["settings"]
    transforms = [{"kind": "log" if name in saved["choice"]["logs"] else "none"} for name in saved["columns"]]
    shared = {"recipe": _recipe_of_format_1(saved), "transforms": transforms}
    is_single = settings["k"] == 1 or settings["start"] != "best"
    search = {"optima": [*map(optimum, saved["optima"])], "starts": settings["starts"] or (1 if is_single else None)}
    if sweep := saved["comparison"]:
        lacking = {"fitted_scales": [], "transforms": transforms, "log_jacobian": None}
        candidates = [own | lacking | {"optimum": optimum(own["optimum"])} for own in sweep["candidates"]]
        plan: Saved = dict(
            zip(("lowest", "highest"), sweep["ks"]), every_family=sweep["covariance"] == "auto", explore=[]
        )
        sweep = sweep | shared | {"candidates": candidates, "plan": plan, "readings": []}
    return (
        saved
        | shared
        | {
            "rows": _rows_of_format_1(saved, table, archive),
            "mixtures": mixtures(saved["mixtures"]),
            "groups": [group | {"bells": [component]} for component, group in enumerate(saved["groups"])],
            "picked": saved["picked"] and _was_picked(saved, archive),
            "search": search if saved["optima"] else None,
            "sweep": sweep,
        }
    )


def _was_picked(run: Saved, archive: Archive) -> bool:
    """Format 1 also set its flag when the groups had only been reordered."""
    if comparison := run["comparison"]:
        first = comparison["candidates"][0]
        k = archive.array(first["optimum"]["start_and_final"][0]).shape[-1]
        return not comparison["complete"] or (k, first["covariance"]) != (
            run["settings"]["k"],
            run["settings"]["covariance"],
        )
    log_likelihood = archive.array(run["steps"])[-1, 1]
    gaps = [abs(optimum["log_likelihood"] - log_likelihood) for optimum in run["optima"]]
    return bool(gaps) and gaps.index(min(gaps)) > 0


def _rows_of_format_1(run: Saved, table: Saved, archive: Archive) -> Array:
    """It did not list them. This is its rule, on the saved numbers, in which a cell such as <0.5 is empty."""
    columns = {column["name"]: column for column in table["columns"]}
    choice = run["choice"]
    used = archive.array(table["is_data"]).astype(bool)
    used[archive.array(choice["left_out"])] = False
    if choice["only"]:
        name, wanted = choice["only"]
        used &= [(cell or "").strip() == wanted for member in columns[name]["cells"] for cell in archive.json(member)]
    if choice["counts"]:
        used &= archive.array(columns[choice["counts"]]["values"]) > 0
    filled = np.any([~np.isnan(archive.array(columns[name]["values"])) for name in run["columns"]], axis=0)
    return np.flatnonzero(used & filled)
