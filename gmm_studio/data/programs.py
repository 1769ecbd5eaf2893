"""The files of SPSS, Stata, SAS and Weka, and the IPAC tables of astronomy."""

import io
import re
from dataclasses import replace
from datetime import date

import polars as pl

from gmm_studio.data.arrays import grid_of
from gmm_studio.data.delimited import encoding_of
from gmm_studio.data.grid import Grid, check_size, gather
from gmm_studio.data.table import Kind, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import Work

Formats = dict[str, tuple[type[pl.DataType], float]]

DAY = 86_400  # seconds
_SAS_TIMES: Formats = {
    "DATETIME|DATEAMPM|[EBI]S?8601DT": (pl.Datetime, 1),
    "DATE|WEEKDATE|WORDDATE|MMDDYY|DDMMYY|YYMMDD|MONYY|[EBI]S?8601DA": (pl.Date, DAY),
    "TIME|HHMM|MMSS|TOD|[EBI]S?8601TM": (pl.Duration, 1),
}
# Each package's day 0, and for each display format its type and the seconds in its unit. pyreadstat's own conversion
# wraps a duration at 24 hours, and fails on a date that is a code for missing.
_TIMES: dict[str, tuple[date, Formats]] = {
    "read_sav": (
        date(1582, 10, 14),
        {"DATETIME|YMDHMS": (pl.Datetime, 1), "[AEJS]?DATE|QYR|MOYR|WKYR": (pl.Date, 1), "[DM]?TIME": (pl.Duration, 1)},
    ),
    "read_dta": (date(1960, 1, 1), {"%-?t[cC]": (pl.Datetime, 0.001), "%-?t?d": (pl.Date, DAY)}),
    "read_sas7bdat": (date(1960, 1, 1), _SAS_TIMES),
    "read_xport": (date(1960, 1, 1), _SAS_TIMES),
}
# Formats of dates that are left as their numbers: Stata's count weeks, months and so on, and SAS has very many.
_OTHER_DATES = re.compile(
    r"%-?t[wmqhyb]|DAY|DOWNAME|JUL|MM?YY|MON(NAME|TH)|QTR|WEEK|YEAR|YY[MQW]|NENGO|MINGUO|[HP]D(ATE|JUL)|HEBDATE|WKDAY"
    r"|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|MDYAMPM|NLDAT|[EBI]S?8601D|EURDF|WORDDAT"
)
_NO_ANSWER = re.compile(
    r"(?i)missing|refus|don.?t know|do not know|unknown|no (answer|response|data)|skipped|^\W*(n/?a|dk)\W*$"
    r"|not (applicable|answered|ascertained|asked|available|measured|recorded|stated)|inapplicable"
    r"|fehlend|keine angabe|缺失"
)
FARTHEST_SECONDS = 5e10  # from 1970: about 1,600 years

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_ARFF_TYPE = re.compile(rf"(?im)^( *@attribute +(?:{_QUOTED}|\S+) +)(?:(integer)|date)\b.*$")
CATALOGUE_START = rb"(?:\\.*+\n|[ \t\r]*+\n)*+(?:\|.*\|[ \t\r]*+\n){1,4}+[^|]++\Z"
NULLS = 3  # the place of the header line that spells each column's missing value, after the names, types and units


def read_package(reader: str, content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    """With one of pyreadstat's readers. It empties the cells that hold a declared missing code."""
    import pyreadstat

    read = getattr(pyreadstat, reader)
    how = {"output_format": "polars"} | ({"encoding": options.encoding} if options.encoding else {})
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, **how)
        check_size(about.number_rows or 0, about.number_columns)
        yield None
        frame, about = read(io.BytesIO(content), row_limit=most_rows or 0, disable_datetime_conversion=True, **how)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise UserError("The file cannot be read: {cause}.", cause=error) from None
    for column in frame:
        if about.readstat_variable_types[column.name] == "float":  # or 0.2 would be 0.20000000298
            frame = frame.with_columns(column.cast(pl.Float32))
        if column.dtype.is_numeric():
            shown_as = about.original_variable_types.get(column.name) or ""
            frame = frame.with_columns(_as_times(frame[column.name], shown_as, reader))
    grid = yield from grid_of(frame, frame.columns)
    labels = {}
    kinds = {}
    codes_for_missing = {}
    for place, column in enumerate(frame):
        if _OTHER_DATES.match(about.original_variable_types.get(column.name) or ""):
            kinds[place] = Kind.DATE
        if column.dtype.is_float():  # these packages keep whole numbers as floats too
            grid.cells.replace_column(place, grid.cells.to_series(place).str.strip_suffix(".0"))
        known = about.variable_value_labels.get(column.name, {})
        codes = column.drop_nulls().unique().to_list() if known else []
        if column.dtype.is_numeric():
            codes_for_missing[place] = tuple(float(code) for code in codes if _NO_ANSWER.search(known.get(code, "")))
        if codes and all(code in known for code in codes):  # with some unlabelled, it is a scale with named ends
            labels[place] = column.replace_strict({code: known[code] for code in codes}, return_dtype=pl.String)
    # Stata says nothing of its encoding before version 14, whose files are UTF-8.
    is_unicode = re.match(rb"<stata_dta><header><release>1(1[89]|[2-9])", content)
    encoding = options.encoding or about.file_encoding or ("utf-8" if is_unicode else "cp1252")
    reading = ReadOptions(encoding=encoding.lower())
    return replace(grid, reading=reading, labels=labels, kinds=kinds, codes=codes_for_missing)


def _as_times(column: pl.Series, shown_as: str, reader: str) -> pl.Series:
    """The column itself, unless its format is one of time. A date that no calendar has is empty."""
    day_0, formats = _TIMES[reader]
    for pattern, (dtype, unit) in formats.items():
        if re.match(pattern, shown_as):
            offset = 0 if dtype is pl.Duration else (day_0 - date(1970, 1, 1)).days * DAY
            seconds = column.cast(pl.Float64) * unit + offset
            milliseconds = (seconds.set(~(seconds.abs() < FARTHEST_SECONDS), None) * 1000).round().cast(pl.Int64)
            times = milliseconds.cast(pl.Duration("ms") if dtype is pl.Duration else pl.Datetime("ms"))
            return times.cast(pl.Date) if dtype is pl.Date else times
    return column


def read_arff(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    import arff

    check_size(content.count(b"\n"), 1, content.count(b","))
    encoding = options.encoding or encoding_of(content)
    text = _plain_arff(content.decode(encoding, errors="replace"))
    yield None
    try:
        found = arff.loads(text)
    except arff.ArffException as error:
        cause = error.message.replace("%d", str(error.line))  # its own `str` fails on a value with a % in it
        raise UserError("The file cannot be read: {cause}.", cause=cause.rstrip(".")) from None
    names, types = zip(*found["attributes"])
    check_size(len(found["data"]), len(names))
    schema = {name: pl.Float64 if kind in ("NUMERIC", "REAL") else pl.String for name, kind in zip(names, types)}
    grid = yield from grid_of(pl.DataFrame(found["data"][:most_rows], schema, orient="row"), list(names))
    kinds = {place: Kind.ANSWER for place, kind in enumerate(types) if isinstance(kind, list)}
    return replace(grid, reading=ReadOptions(encoding=encoding), kinds=kinds)


def _plain_arff(text: str) -> str:
    """In the part of the format that the library knows. It has no dates, and cuts an `integer` of 1.7 to 1."""

    def outside_quotes(pattern: str, new: str, text: str) -> str:
        return re.sub(f"({_QUOTED})|{pattern}", lambda found: found[1] or new, text)

    header, *data = re.split(r"(?im)^(?=[ \t]*@data\b)", outside_quotes(r"%[^\r\n]*", "", text), maxsplit=1)
    header = outside_quotes("\t", " ", header)
    header = _ARFF_TYPE.sub(lambda found: found[1] + ("numeric" if found[2] else "string"), header)
    between_values = r"(?<=[^\s,])(?!\s+[^{}\n]*}) *\t[ \t]*(?=[^\s,])"  # a sparse row has its own use for a gap
    return header + outside_quotes(between_values, ",", "".join(data))


def read_catalogue(content: bytes, options: ReadOptions, most_rows: int | None) -> Work[Grid]:
    check_size(content.count(b"\n"), 1)
    encoding = options.encoding or encoding_of(content)
    lines = [line for line in content.decode(encoding, "replace").splitlines() if line.strip() and line[0] != "\\"]
    header = [line.rstrip() for line in lines[: NULLS + 1] if line.startswith("|")]
    bars = [place for place, character in enumerate(header[0]) if character == "|"]

    def cells(line: str) -> list[str]:
        return [line[left + 1 : right].strip() for left, right in zip(bars, bars[1:])]

    def values(line: str) -> list[str]:
        if any(line[bar : bar + 1].strip() for bar in bars):
            raise UserError("The values of this line do not stand under the names: {line}", line=line.strip()[:60])
        return ["" if cell == null else cell for cell, null in zip(cells(line), nulls)]

    nulls = cells(header[NULLS] if len(header) > NULLS else "")
    rows = lines[len(header) :][:most_rows]
    found = yield from gather(map(values, rows), lambda count: count / len(rows))
    names = [name.strip("-") for name in cells(header[0])]
    return Grid(found, ReadOptions(encoding=encoding, decimal="."), headings=names)
