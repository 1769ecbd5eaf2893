"""Whether a column of numbers is a measurement, by its name, its values and the columns beside it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.table import Column, Kind
from gmm_studio.messages import mark, tr

KIND_TITLES = {
    Kind.NUMBER: mark("measurement"),
    Kind.ANSWER: mark("answer"),
    Kind.ID: mark("identifier"),
    Kind.DATE: mark("date"),
    Kind.POSITION: mark("position"),
    Kind.ERROR: mark("error"),
    Kind.TEXT: mark("text"),
    Kind.CLASSES: mark("classes"),
    Kind.CLASS_END: mark("class limit"),
}
# A project keeps the keys.
REASONS = {
    "user": mark("you have said so"),
    "name": mark("its name says so"),
    "declared": mark("the file says so"),
    "labelled": mark("every value has a label"),
    "few": mark("it has only two or three values"),
    "counting": mark("it counts upwards"),
    "unnamed": mark("it is the rows' own numbers, with no name"),
    "padded": mark("its numbers have leading zeros"),
    "calendar": mark("its values look like dates"),
    "clock": mark("its values look like times of day"),
    "spread": mark("its values are spread evenly, like places in a picture"),
    "survey": mark("it is a survey tool's own record"),
    "error": mark("it is named as the error of {other}"),
    "sparse": mark("it is nearly empty"),
    "ends": mark("it gives the upper ends of the classes in {other}"),
    "cumulative": mark("it is a running total over {other}"),
}

JUDGED_VALUES = 5_000
MOST_CODES = 30
FEWEST_TO_JUDGE = 20  # rows; in fewer, a measurement may have few values or count upwards by chance
MOSTLY = 0.8
SPARSE = 0.15  # of the cells that the fullest measurement has
EVEN = 0.12  # the greatest gap from an even spread; that of a normal sample is about 0.2

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|nr|row|rowname|rownames|zip|postcode|phone|serial|barcode)$|^(no|#|№)\.?$"
    r"|^(sample|subject|patient|specimen|record|case|row|participant)[\W_]*(no\.?|number|num|#)?$|^unnamed: \d+$)"
    r"|[a-z]I[dD]$|编号|序号|学号|__index_level"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(year|date|datum|jahr|timestamp)($|[\W_])|年份|日期")
_TIME_NAME = re.compile(r"(?i)time|(^|[\W_])(day|epoch|unix|when|created|ts|zeit)($|[\W_])|时间")

# The rest are matched with a name's `words_of`.
_COUNTER = re.compile(r"\b(number|num|no|frame|slice|event|label|parent|image|object|roi|track|field|tile|scan)\b")
_CLASS = re.compile(
    r"\b(cluster|class|classification|call|group|label|category|gate|population|flag|status|type|batch|gender"
    r"|site|plate|replicate|rep|treatment|condition|species|race|ethnicity|region)( no| number| code)?$"
    r"|^sex\b|类别|分组|性别"
)
_CALENDAR = {  # each with its greatest value
    re.compile(r"(^|^\w+ )(month|mon|monat|mois)$|^月份?$"): 12,
    re.compile(r"^(\w+ )?(day|tag|jour|weekday)$|^day of (the )?(month|week)$|^日$"): 31,
    re.compile(r"^(week|quarter)$"): 53,
    re.compile(r"^(year|yr|yy)$"): 9_999,
}
_POSITION = re.compile(
    r"\b(lat|latitude|lon|lng|longitude|easting|northing|xm|ym|bx|by)$|^(ra|dec|alpha|delta) ?(j? ?2000|icrs|deg)"
    r"|^(?=.*\b[xyz]\b)(?=.*\b(centroid|cent(er|re)|location|loc|position|pos|coord\w*|image|world|stage|box|start)\b)"
    r"|^[xyz](pos|coord|centroid|cent(er|re)|win)|[经纬]度|坐标"
)
_AXIS = re.compile(r"^[xy]( (px|pixels?|[µμun]m|microns?))?$")
_SURVEY = re.compile(
    r"^(response|respondent|session|collector) id$|^(start|end|submit|recorded) ?(date|time)$|^ip( ?addr\w*)?$"
    r"|^(progress|finished|status|complete\w*|last ?page|seed|user language|date (started|submitted))$"
)
_SURVEY_TIME = re.compile(r"^(duration|time taken|total time|interview ?time)\b|\b(click|page submit|click count)$")
_ERROR = re.compile(r"(?<![a-z])(?:[12] ?)?(?:err|errors?|unc|uncert\w*|sem?|sd|std|stdev|sigma|σ|±)(?![a-z])|误差")
_JOINED_ERROR = re.compile(r"^e |(?<=\w)err\b|\b[12] ?s$")
_QUALIFIERS = re.compile(r"\b(abs|absolute|rel|percent|pct|int|prop|of|in|ma|ka|[12] ?(s|se|sd|sigma|σ))\b")
_MAY_BE_MEASURED = "sd", "std", "stdev", "sigma"  # alone, these name the texture or the width of an object


def words_of(name: str) -> str:
    """In lower case, with a space wherever a mark or a capital parts them."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("+/-", "±").replace("±", " ± "))
    return " ".join(re.findall(r"[^\W_]+|±", parted.lower()))


def is_named_like_an_id_or_date(name: str) -> bool:
    return bool(_ID_NAME.search(name) or _DATE_NAME.search(name))


def reason_for(column: Column) -> str:
    return tr(REASONS[column.reason], other=column.partner) if column.reason in REASONS else ""


def kind_of(name: str, heading: str, text: pl.Series, found: Array) -> tuple[Kind, str]:
    """From a column's own filled values (N). With a key of REASONS."""
    head = found[:JUDGED_VALUES]
    words = words_of(name)
    distinct = np.unique(found[:: max(len(found) // JUDGED_VALUES, 1)])
    is_whole = not (head % 1).any()
    if _are_dates(name, head):
        return Kind.DATE, "calendar"
    if _POSITION.search(words):
        return Kind.POSITION, "name"
    if is_whole and any(
        part.search(words) and 0 <= distinct[0] <= distinct[-1] <= top for part, top in _CALENDAR.items()
    ):
        return Kind.DATE, "name"
    if is_whole and _CLASS.search(words) and len(distinct) <= min(len(head) / 3, MOST_CODES):
        return Kind.ANSWER, "name"
    if is_whole and (reason := _why_an_identifier(heading, words, text, head)):
        return Kind.ID, reason
    are_codes = len(distinct) == 2 or distinct.tolist() in ([0, 1, 2], [1, 2, 3], [-1, 0, 1])
    if are_codes and len(found) >= FEWEST_TO_JUDGE and np.isin(found, distinct).all():
        return Kind.ANSWER, "few"
    return Kind.NUMBER, ""


def _are_dates(name: str, head: Array) -> bool:
    """Years, days such as 20240301, a spreadsheet's day numbers, or seconds or their fractions since 1970."""
    low, high = float(head.min()), float(head.max())
    is_whole = not (head % 1).any()
    if is_whole and _DATE_NAME.search(name) and low >= 1000:
        return True
    for days in (head // scale for scale in (1, 10**4, 10**6)):
        is_valid = (days // 10**4 >= 1900) & (days // 10**4 < 2100) & (abs(days // 100 % 100 - 6.5) < 6)
        if is_whole and len(head) >= 5 and (is_valid & (abs(days % 100 - 16) < 16)).all():
            return True
    is_named = bool(_DATE_NAME.search(name) or _TIME_NAME.search(name))
    is_clock = any(9e8 * scale < low <= high < 2.2e9 * scale for scale in (1, 1e3, 1e6, 1e9))
    is_rising = len(head) >= 8 and bool((np.diff(head) >= 0).all())
    is_day_number = low > 32_000 and high < 55_000 and high - low < 4_000
    return (is_clock and (is_named or is_rising)) or (is_named and is_day_number)


def _why_an_identifier(heading: str, words: str, text: pl.Series, head: Array) -> str:
    """For whole numbers (N). A counter may skip the rows that were filtered out, and start again in each image."""
    if _ID_NAME.search(heading.strip()):
        return "name"
    if text.head(JUDGED_VALUES).str.contains(r"^\s*0\d+\s*$").any():
        return "padded"
    steps = np.diff(head)
    if len(head) >= 3 and (steps == 1).all() and (len(head) >= 8 or head[0] in (0, 1)):
        return "counting"
    if len(head) < FEWEST_TO_JUDGE:
        return ""
    is_named = bool(_COUNTER.search(words)) and not words.startswith(("number of", "no of", "num of"))
    rises = (steps > 0).mean() > MOSTLY or ((steps >= 0).all() and head[0] <= 1)
    restarts_alike = len(np.unique(head[1:][steps < 0])) <= 2  # a person's age in a panel rises by 1 too
    return "counting" if ((steps == 1).mean() > MOSTLY and restarts_alike) or (is_named and rises) else ""


def judged_together(columns: Sequence[Column]) -> list[Column]:
    """With the kinds that only the other columns reveal."""
    measured = {_key(one.name): one for one in columns if one.kind is Kind.NUMBER}
    is_survey = sum(bool(_SURVEY.search(words_of(one.name))) for one in columns) >= 2
    axes = [one for one in measured.values() if _AXIS.search(words_of(one.name)) and _is_even(one)]
    fullest = max(map(_filled, measured.values()), default=0)
    found: list[Column] = []
    for column in columns:
        words = words_of(column.name)
        if column.kind in (Kind.NUMBER, Kind.ANSWER) and column.reason not in ("declared", "labelled"):
            before = next((one for one in reversed(found) if one.kind is Kind.NUMBER), None)
            if is_survey and (_SURVEY.search(words) or _SURVEY_TIME.search(words)):
                column = replace(column, kind=Kind.ID, reason="survey")
            elif owner := _owner_of(column, measured, before):
                column = replace(column, kind=Kind.ERROR, reason="error", partner=owner.name)
            elif column in axes and len(measured) > len(axes) >= 2:
                column = replace(column, kind=Kind.POSITION, reason="spread")
        if column.kind is Kind.NUMBER and _filled(column) < SPARSE * fullest:
            column = replace(column, reason="sparse")
        found.append(column)
    return found


def _filled(column: Column) -> int:
    """A word such as Undetermined is a result too."""
    assert column.values is not None
    return len(column.values) - column.missing


def _is_even(column: Column) -> bool:
    assert column.values is not None
    values = np.sort(column.values[~np.isnan(column.values)])
    if len(values) < FEWEST_TO_JUDGE or values[0] < 0:
        return False
    return bool(np.abs(values - np.linspace(values[0], values[-1], len(values))).max() < EVEN * np.ptp(values))


def _key(name: str) -> str:
    """Without its unit."""
    return words_of(re.sub(r"\(.*\)|\[.*\]", " ", name))


def _owner_of(column: Column, measured: dict[str, Column], before: Column | None) -> Column | None:
    """The measurement that is named by what is left of the name; or the one before it, if nothing is."""
    assert column.values is not None
    words = _key(column.name)
    rest = " ".join(_JOINED_ERROR.sub(" ", _ERROR.sub(" ", words)).split())
    if rest == words or np.nanmin(column.values) < 0 or words in _MAY_BE_MEASURED:
        return None
    bare = " ".join(_QUALIFIERS.sub(" ", rest).split())
    is_a_count = not (np.nan_to_num(column.values) % 1).any() and (words == "errors" or column.kind is Kind.ANSWER)
    owner = measured.get(rest) or measured.get(bare) or (None if bare or is_a_count else before)
    return None if owner is column else owner
