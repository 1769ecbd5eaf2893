"""Text files: the encoding, the separator, and the cells between, which may be guarded by an apostrophe."""

import csv
import io
import locale
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from statistics import median

import polars as pl

from gmm_studio.data.grid import Grid, check_size, gather
from gmm_studio.data.numbers import looks_numeric, numeric_cells
from gmm_studio.data.table import AmbiguousFile, ReadOptions
from gmm_studio.data.units import UNIT, common_unit, number_in
from gmm_studio.messages import UserError
from gmm_studio.work import Work

_FORMULA = r"^\s*[=+@-]|^[\t\r]"
_HARMLESS = r"^\s*[-+=@]*\s*$|(?i)^\s*[-+](nan|inf|infinity)\s*$"
# Not Korean's cp949, which claims Western files that have °C and µm.
ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1250",
    "cp1251",
    "gb18030",
]
_PLAIN = bytes(range(1, 128))
SEPARATORS = [",", ";", "\t", "|", " "]
NO_SEPARATOR = "\x1f"  # a control character that text does not hold, so each line is one cell
HEAD_LINES = 1_000  # instruments write long preambles
LONGEST_LINE = 2_000_000


def neutral(text: pl.Series) -> pl.Series:
    """A leading apostrophe keeps a spreadsheet from running a text cell as a formula. Numbers are left alone."""
    risky = text.str.contains(_FORMULA).fill_null(False) & text.cast(pl.Float64, strict=False).is_null()
    if risky.any():
        harmless = numeric_cells(text) | text.str.contains(_HARMLESS)
        risky &= ~harmless | text.str.starts_with('="')
        text = text.zip_with(~risky, "'" + text)
    return text.replace("", None)


def without_apostrophes(text: pl.Series) -> pl.Series:
    """Undoes `neutral`, so that a file of ours reads as its source did."""
    marked = text.str.starts_with("'").fill_null(False)
    if not marked.any():
        return text
    bare = text.str.strip_prefix("'")
    return text.zip_with(~marked | neutral(bare).ne_missing(text), bare)


def read_delimited(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    lines_in_file = max(content.count(b"\n"), content.count(b"\r")) - 1
    check_size(lines_in_file, 1)
    yield None
    encoding = options.encoding or encoding_of(content)
    raw = io.BytesIO(content)
    try:
        text = io.TextIOWrapper(raw, encoding, newline="")
        lines = _lines(text)
        head = list(islice(lines, HEAD_LINES))
        if max(map(len, head)) > LONGEST_LINE:
            raise UserError(
                "A line has over {most:,} characters, so this is not a table that can be read.", most=LONGEST_LINE
            )
        separator = options.separator or _separator(head, options)
        if separator == " ":
            check_size(0, 0, lines_in_file * int(median(len(line.split()) for line in head[len(head) // 2 :])))
        elif separator != NO_SEPARATOR:
            check_size(0, 0, content.count(separator.encode()))
        text.seek(0)
        rows = islice(_rows(_lines(text), separator, head[:120]), most_rows)
        cells = yield from gather(rows, lambda _: raw.tell() / len(content))
    except UnicodeError:
        raise AmbiguousFile(
            "The text is not all in {encoding}. Choose its encoding.", "encoding", encoding=encoding
        ) from None
    cells = pl.DataFrame([*map(without_apostrophes, cells)])
    return Grid(cells, replace(options, encoding=encoding, separator=separator, sheet=None))


def encoding_of(content: bytes) -> str:
    import chardet

    candidates = ["ascii", *ENCODINGS, locale.getencoding()]
    telling = len(content.rstrip(_PLAIN)) + 1  # given the ASCII after that too, chardet takes "Größe" for Chinese
    found = chardet.detect(content, max_bytes=telling, include_encodings=candidates, compat_names=False)
    if found["encoding"] is None:
        raise UserError("This is not a table: it is a binary file of a kind that GMM Studio does not read.")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    return chain([text.readline().removeprefix("\ufeff")], text)


def _separator(head: list[str], options: ReadOptions) -> str:
    """clevercsv alone misreads decimal commas, rows that end early and quoted line breaks, so it only breaks ties."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0]):
        return declared[1]
    lines = [line.strip(" \r\n") for line in head if line.strip() and not line.startswith("#")]
    body = [re.sub(" +", " ", line) for line in lines[len(lines) // 3 :][-24:]]  # past any titles
    if _one_column(lines, body, options):
        return NO_SEPARATOR
    # Enough of each line to judge by, but never a cut through quotes.
    sample = "\n".join(line if '"' in line else line[:2000] for line in body)[:100_000]
    if sample.count('"') % 2:
        sample = "\n".join(lines)[:100_000]
    bare = [re.sub('"[^"]*"', "", line) for line in body]
    present = [mark for mark in SEPARATORS if sum(mark in line for line in bare) >= 0.4 * len(bare)]
    if not present:  # the later columns may be filled only at the top, and their rows end early
        present = [mark for mark in SEPARATORS[:-1] if lines and all(mark in line for line in lines[:4])]
    for mark in "\t;|":  # unlike commas and spaces, these do not turn up in every line by chance
        if all(mark in line for line in bare):
            return mark
    if "," in present and " " in present:
        present.remove("," if _has_decimal_commas(lines, bare) else " ")
    if len(present) < 2:
        return present[0] if present else NO_SEPARATOR
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=present)
    return dialect.delimiter if dialect and dialect.delimiter else present[0]


def _has_decimal_commas(lines: list[str], body: list[str]) -> bool:
    """Whether, between spaces, every comma stands inside a number."""
    with_commas = [[word for word in line.split() if "," in word] for line in body]
    if not all(looks_numeric(word) and word[-1] != "," for words in with_commas for word in words):
        return False
    return max(map(len, with_commas)) > 1 or not any(re.search(r"\D,|,\D", line) for line in lines)


def _heads_two_columns(top: list[str]) -> bool:
    """Whether the lines down to the first number are two names over two cells. "Length, cm" is one name."""
    cells = [re.sub(r'"[^"]*"|\(.*\)', "", line).split(",") for line in top[-2:]]
    are_pairs = len(cells) == 2 and all(len(pair) == 2 for pair in cells)
    return are_pairs and not (cells[0][1].startswith(" ") and UNIT.fullmatch(cells[0][1].strip()))


def _ends_early(lines: list[str]) -> bool:
    """Whether the first lines have several cells, though the later ones have just one."""
    return any(all(mark in line for line in lines[:4]) for mark in ";\t|")


def _one_column(lines: list[str], body: list[str], options: ReadOptions) -> bool:
    """Whether lines such as 188,8 are each one number."""
    if (unit := common_unit(body)) and (
        common_unit(lines[:1] * 2) or len(re.sub(r"\(.*\)", "", lines[0]).split()) == 1
    ):
        body = [number_in(line, unit) for line in body]
        lines = [number_in(line, unit) for line in lines]
    numbers = [line for line in body if looks_numeric(line)]
    if not numbers or len(numbers) < 0.8 * len(body):
        return False
    first = next(place for place, line in enumerate(lines) if looks_numeric(line))
    heading = re.sub(r'"[^"]*"|\(.*\)', "", lines[first - 1]) if first else ""
    if _heads_two_columns(lines[: first + 1]) or _ends_early(lines):
        return False
    marks = [mark for mark in ", " if any(re.search(rf"\d{mark}\d", line) for line in numbers)]
    if not marks or not all(marks[0] in line for line in numbers):
        return True
    if first:
        return marks[0] not in heading
    if marks[0] == "," and options.decimal is None and not any("." in line for line in numbers):
        raise AmbiguousFile(
            "{example} may be two columns or one number. Choose the separator or the decimal mark.",
            "separator",
            "decimal",
            example=numbers[0],
        )
    return marks[0] == "," and options.decimal == ","


def _rows(lines: Iterator[str], separator: str, head: list[str]) -> Iterator[list[str]]:
    if separator == " ":
        if edges := _column_edges(head):
            yield from ([line.strip()] if line.startswith(("#", "% ")) else _cut(line, edges) for line in lines)
            return
        lines = (line.replace("\t", " ").strip() for line in lines)
    padded = separator == " " or any(f'{separator} "' in line for line in head)
    single = sum(f"{separator}'" in line or line.startswith("'") for line in head) > len(head) / 2 and all(
        line.count("'") % 2 == 0 and '"' not in line for line in head
    )
    usual_limit = csv.field_size_limit(LONGEST_LINE)
    reader = csv.reader(
        lines, delimiter=separator, quotechar="'" if single else '"', skipinitialspace=padded, strict=True
    )
    try:
        yield from reader
    except csv.Error:
        raise UserError(
            "The file cannot be split into cells at line {line}: a quotation mark is not closed or is out of place.",
            line=reader.line_num,
        ) from None
    finally:
        csv.field_size_limit(usual_limit)  # it is the whole process's


def _column_edges(head: list[str]) -> list[int] | None:
    """Where aligned columns begin, if empty cells or spaces within cells make splitting at spaces unsafe."""
    lines = [line.rstrip() for line in head if line.strip() and not line.startswith("#")]
    counts = Counter(len(line.split()) for line in lines)
    if len(counts) < 2 or any('"' in line or "\t" in line for line in lines):
        return None
    for skipped in range(min(len(lines) // 2, 10)):
        inked = {place for line in lines[skipped:] for place, character in enumerate(line) if character != " "}
        edges = sorted(place for place in inked if place - 1 not in inked)
        filled = [sum(bool(_cut(line, edges)[i]) for line in lines[skipped:]) for i in range(len(edges))]
        edges = [edge for edge, count in zip(edges, filled) if count > 1]
        cells = [cell for line in lines[skipped + 1 :] for cell in _cut(line, edges)]
        if len(edges) > 1 and not any(" " in cell and all(map(looks_numeric, cell.split())) for cell in cells):
            return edges
    return None


def _cut(line: str, edges: list[int]) -> list[str]:
    """Cuts at the edges, moving back to the start of a word that is longer than any seen before."""
    places = [0, *(line.rfind(" ", 0, edge) + 1 if line[edge : edge + 1].strip() else edge for edge in edges[1:])]
    return [line[start:end].strip() for start, end in zip(places, [*places[1:], len(line)])]
