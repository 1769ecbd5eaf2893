"""The options of `gmm-studio`."""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from gmm_studio import __version__
from gmm_studio.results.command import LIKE_AN_OPTION
from gmm_studio.study.recipe.options import Option, all_options
from gmm_studio.study.recipe.settings import MOST_COMPONENTS
from gmm_studio.study.view import INSIGHTS, PRESETS

_PROTECTED = "\0"  # no word on a command line can hold it


class Parser(argparse.ArgumentParser):
    """Takes a word such as -log10(p) for a value, where argparse would take it for an unknown option."""

    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"gmm-studio {command}", description=description, allow_abbrev=False)

    def parse(self, words: list[str]) -> argparse.Namespace:
        options = self.parse_args([self._protected(word) for word in words])
        return argparse.Namespace(**{name: _unprotected(value) for name, value in vars(options).items()})

    def _protected(self, word: str) -> str:
        if LIKE_AN_OPTION.match(word):
            return _PROTECTED + word[1:] if word.startswith("\\") else word
        is_number = re.fullmatch(r"-[\d.]+", word)
        return _PROTECTED + word if word.startswith("-") and not is_number else word

    def error(self, message: str) -> NoReturn:
        super().error(message.replace(_PROTECTED, "").replace("\\x00", ""))


def _unprotected(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_unprotected, value)]
    if isinstance(value, Path):
        return Path(str(value).removeprefix(_PROTECTED))
    return value.removeprefix(_PROTECTED) if isinstance(value, str) else value


def _bounded(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high and math.isfinite(value):
                return value
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"{text!r} is not {noun} from {low:,} to {high:,}")

    return parse


def _span(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})(?:[-–]([0-9]{1,9}))?", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up, or a rising range such as 1-9")
    return int(found[1]), int(found[2] or found[1])


def _hold(text: str) -> tuple[str, int | None]:
    """A field of Holds, and the component if that field is by component."""
    if text in ("tails", "background", "scales"):
        return text, None
    if not (found := re.fullmatch(r"(weight|mean|spread):([1-9][0-9]?)", text)):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not like weight:1, mean:2, spread:1, tails, background or scales"
        )
    return found[1] + "s", int(found[2]) - 1


def _join(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-9][0-9]?(\+[1-9][0-9]?)+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 1+2")
    return tuple(int(number) - 1 for number in text.split("+"))


def _declared(add: Callable[..., object], option: Option) -> None:
    """An option that is not given is None, so that Find can tell it from one given at its default."""
    details: dict[str, Any]
    if option.words:
        details = {"choices": list(option.words)}
    elif option.kind is bool:
        details = {"action": "store_true", "default": None}
    elif option.bounds:
        is_whole = option.kind in (int, int | None)
        details = {"type": _bounded(int if is_whole else float, *option.bounds), "metavar": option.metavar}
    elif isinstance(option.metavar, tuple):
        action = "append" if option.repeats else "store"
        details = {"nargs": len(option.metavar), "metavar": option.metavar, "action": action}
    else:
        several = "*" if option.name == "columns" else "+"  # there may be only categories
        details = {"nargs": None if option.default is None else several, "metavar": option.metavar}
    add(option.flag, dest=option.name, help=option.help, **details)


def _outputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output; the extension picks the format").add_argument
    for option, kinds in {
        "labels": ".csv, .tsv, .xlsx or .parquet",
        "subject-labels": "the same, with one line for each subject",
        "model": ".json",
        "plot": ".png, .svg, .pdf or .tiff",
        "animation": ".gif or .mp4",
        "report": ".docx or .html",
        "worksheet": ".pdf or .xlsx: an exercise and its key",
        "save": ".gmmstudio",
    }.items():
        add(f"--{option}", type=Path, metavar="OUT", help=kinds)
    add("--variants", type=int, default=1, metavar="N", help="of --worksheet, each with other values")
    add("--view", choices=[*INSIGHTS, "turned"], help="what --plot and --animation show in the plot's place")
    add("--preset", choices=list(PRESETS), help="the size, type and lines of --plot")
    add("--cards", nargs="+", metavar="CARD", help="what --report holds, such as verdict groups kmeans")
    add("--json", action="store_true", help="print the result as JSON")


def _reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (found automatically unless given)").add_argument
    add("--stack", nargs="+", metavar="COL", help="samples of one measurement; they become 'value' and 'sample'")
    add("--sheet", help="the name of a workbook's sheet")
    add("--block", type=_bounded(int, 1, 10**6), metavar="N", help="which of the tables in the sheet, from 1")
    add("--separator", help="one character, or comma, semicolon, tab, space, bar, none")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--encoding", help="such as utf-8, utf-16, cp1252 or gb18030")
    add("--header-row", type=_bounded(int, 0, 10**6), metavar="N", help="counted from 1; 0 for no header")
    add("--as-written", action="store_true", help="decide and ask nothing: take every cell as the number that it is")
    add("--uncompensated", action="store_true", help="do not apply an FCS file's own spillover matrix")


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gmm-studio",
        description="Opens the window, to watch EM fit a Gaussian mixture.",
        epilog="Without a window: 'gmm-studio fit --help', and likewise 'apply' and 'export'.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .gmmstudio project")
    parser.add_argument("--version", action="version", version=f"GMM Studio {__version__}")
    return parser


def apply_parser() -> Parser:
    parser = Parser("apply", "Labels a table with a saved model.")
    parser.add_argument("model", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--labels", type=Path, required=True, metavar="OUT", help=".csv, .tsv, .xlsx or .parquet")
    _reading(parser)
    return parser


def export_parser() -> Parser:
    parser = Parser("export", "Gives a project's current run as it was saved, with no fitting.")
    parser.add_argument("project", type=Path, help="a .gmmstudio file")
    parser.add_argument("--refit", type=Path, metavar="FILE", help="first repeat the analysis on this newer table")
    _outputs(parser)
    return parser


def fit_parser() -> Parser:
    parser = Parser("fit", "Fits a Gaussian mixture to a table.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, help="a table")
    source.add_argument("--sample", metavar="NAME", help="heights, faithful, iris, penguins, blobs, strips and more")

    add_to_data = add = parser.add_argument_group("the data").add_argument
    add("--truth", metavar="COL", help="known groups to compare with")
    add("--leave-out", nargs="+", type=_span, default=[], metavar="ROW", help="rows or ranges, as in a spreadsheet")

    add = parser.add_argument_group("the model").add_argument
    add("--find", action="store_true", help="find a grouping for each number of groups, and say which is likeliest")
    add("--groups", type=_bounded(int, 1, MOST_COMPONENTS), metavar="N", help="with --find: take its grouping into N")
    add("-k", type=_span, metavar="N", help="components (default 2), or a range such as 1-9 from which BIC chooses")
    add(
        "--covariance", metavar="F", help="full (default), tied, diag, spherical, proportional, an mclust code, or auto"
    )
    add("--start", metavar="FILE", help="JSON with weights, means and covariances; a file, or the text itself")
    add("--hold", nargs="+", type=_hold, default=[], metavar="PART:N", help="keep parts of --start fixed, as in mean:1")
    add_to_model = add

    add = parser.add_argument_group("the groups").add_argument
    add("--join", nargs="+", type=_join, default=[], metavar="N+N", help="components that form one group, as in 1+2")
    add("--order", nargs="+", type=_bounded(int, 1, MOST_COMPONENTS), metavar="N", help="the groups in a new order")
    add("--names", nargs="+", metavar="NAME", help="a name for each group")

    add = parser.add_argument_group("more answers").add_argument
    add("--kmeans", action="store_true", help="also run K-Means")
    add("--same-start", action="store_true", help="run K-Means from EM's first means")
    add("--standard-errors", action="store_true", help="also for a model with many parameters")
    add("--bootstrap", type=_bounded(int, 2, 100_000), metavar="N", help="intervals from N resamples")
    add("--test-groups", type=_bounded(int, 19, 100_000), metavar="N", help="test K against K + 1 on N simulations")
    add("--model-table", action="store_true", help="the scores, entropy and smallest group of the best model at each K")
    add("--test-each", type=_bounded(int, 19, 100_000), metavar="N", help="add a test of each K against K - 1 to it")
    add("--check-fit", action="store_true", help="compare each column with tables simulated from the fit")
    add("--certainty", type=_bounded(float, 0.5, 0.999), default=0.9, metavar="P", help="of the grey zone (0.9)")
    for option in all_options():
        _declared({"choice": add_to_data, "settings": add_to_model, "questions": add}[option.topic], option)
    _reading(parser)
    _outputs(parser)
    return parser


PARSERS = {"fit": fit_parser, "apply": apply_parser, "export": export_parser}
