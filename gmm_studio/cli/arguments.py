"""The options of `gmm-studio`."""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path

from gmm_studio import __version__

COMMANDS = ("fit", "apply")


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


def _hold(text: str) -> tuple[str, int]:
    if not (found := re.fullmatch(r"(weight|mean|spread):([1-9][0-9]?)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not like weight:1, mean:2 or spread:1")
    return found[1] + "s", int(found[2]) - 1


def _reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (found automatically unless given)").add_argument
    add("--sheet", help="the name of a workbook's sheet")
    add("--separator", help="one character, or comma, semicolon, tab, space, bar, none")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--encoding", help="such as utf-8, utf-16, cp1252 or gb18030")
    add("--header-row", type=_bounded(int, 0, 10**6), metavar="N", help="counted from 1; 0 for no header")


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gmm-studio",
        description="Opens the window, to watch EM fit a Gaussian mixture.",
        epilog="Without a window: 'gmm-studio fit --help' and 'gmm-studio apply --help'.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table or a .gmmstudio project")
    parser.add_argument("--version", action="version", version=f"GMM Studio {__version__}")
    return parser


def apply_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gmm-studio apply", description="Labels a table with a saved model.", allow_abbrev=False
    )
    parser.add_argument("model", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--labels", type=Path, required=True, metavar="OUT", help=".csv, .tsv, .xlsx or .parquet")
    _reading(parser)
    return parser


def fit_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gmm-studio fit", description="Fits a Gaussian mixture to a table.", allow_abbrev=False
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, help="a table")
    source.add_argument("--sample", metavar="NAME", help="heights, faithful, iris, penguins, blobs, strips and more")

    add = parser.add_argument_group("the data").add_argument
    add("--columns", nargs="+", metavar="COL", help="default: the numeric ones, less ids and dates")
    add("--log", nargs="+", default=[], metavar="COL", help="fit the logarithms of these columns")
    add("--standardize", action="store_true", help="fit on z-scores")
    add("--counts", metavar="COL", help="how many times each row occurred")
    add("--truth", metavar="COL", help="known groups to compare with")
    add("--only", nargs=2, metavar=("COL", "VALUE"), help="fit just the rows that have this value")
    add(
        "--leave-out",
        nargs="+",
        type=_span,
        default=[],
        metavar="ROW",
        help="rows or ranges, numbered as in a spreadsheet",
    )

    add = parser.add_argument_group("the model").add_argument
    add("-k", type=_span, metavar="N", help="components (default 2), or a range such as 1-9 from which BIC chooses")
    add(
        "--covariance",
        default="full",
        metavar="F",
        help="full (default), tied, diag, spherical, an mclust code, or auto",
    )
    add("--start", metavar="FILE", help="JSON with weights, means and covariances; a file, or the text itself")
    add("--hold", nargs="+", type=_hold, default=[], metavar="PART:N", help="keep parts of --start fixed, as in mean:1")
    add("--init", choices=["best", "kmeans++", "kmeans", "random"], default="best", help="the kind of start")
    add("--starts", type=_bounded(int, 1, 100_000), metavar="N", help="how many starts to try")
    add("--seed", type=_bounded(int, 0, 2**31 - 1), default=0, metavar="S")
    add("--stop", choices=["likelihood", "parameters"], default="likelihood", help="what --tol applies to")
    add("--tol", type=_bounded(float, 0, 10**6), metavar="X", help="default 1e-5; 0 runs exactly --max-iter iterations")
    add("--max-iter", type=_bounded(int, 0, 10**7), metavar="N", help="default 10000")

    add = parser.add_argument_group("more answers").add_argument
    add("--kmeans", action="store_true", help="also run K-Means")
    add("--same-start", action="store_true", help="run K-Means from EM's first means")
    add("--bootstrap", type=_bounded(int, 2, 100_000), metavar="N", help="intervals from N resamples")
    add(
        "--test-groups", type=_bounded(int, 19, 100_000), metavar="N", help="test K against K + 1 on N simulated tables"
    )
    add(
        "--certainty", type=_bounded(float, 0.5, 0.999), default=0.9, metavar="P", help="of the grey zone (default 0.9)"
    )
    add("--names", nargs="+", metavar="NAME", help="a name for each group")
    _reading(parser)

    add = parser.add_argument_group("output; the extension picks the format").add_argument
    for option, kinds in {
        "labels": ".csv, .tsv, .xlsx or .parquet",
        "model": ".json",
        "plot": ".png, .svg or .pdf",
        "animation": ".gif or .mp4",
        "report": ".html",
        "save": ".gmmstudio",
    }.items():
        add(f"--{option}", type=Path, metavar="OUT", help=kinds)
    add("--json", action="store_true", help="print the result as JSON")
    return parser
