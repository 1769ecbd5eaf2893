"""Whether a column of numbers is a measurement. Its values decide, and its name tips a doubtful case."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import Tally
from gmm_studio.data.table import Column, Kind
from gmm_studio.messages import mark, tr

KIND_TITLES = {
    Kind.NUMBER: mark("measurement"),
    Kind.ANSWER: mark("answer"),
    Kind.ID: mark("identifier"),
    Kind.DATE: mark("date"),
    Kind.POSITION: mark("position"),
    Kind.ERROR: mark("error"),
    Kind.WEIGHT: mark("weight"),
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
    "unique": mark("it gives each row a number of its own"),
    "rising": mark("it only rises, as a clock does"),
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
OFTEN = 0.4
SPARSE = 0.15  # of the cells that the fullest measurement has
EVEN = 0.12  # the greatest gap from an even spread; that of a normal sample is about 0.2
SMALL_ERROR = 0.1  # of its value. A person's own SD is seldom less, and an instrument's seldom more

# A name is matched by its `subject_of`, and counts only where the values bear it out.
_IDENTIFIER = re.compile(
    r"\b(id|zip|(zip|post|bar)?code|phone)$|编号|序号|学号"
    r"|^(sample|subject|patient|specimen|participant)( no| nr| number| num)?$"
)
_COUNTER = re.compile(
    r"(id|no|num|nr|code|\b(index|idx|row|rownames?|serial|record|case|number|frame|slice|label|parent))$|^$"
    r"|^(school|firm|state|district|county|block|plot|family|animal)$"
)
_CLASS = re.compile(
    r"\b(cluster|class|call|group|label|category|flag|status|type|batch|gender|sex|site|location|station|plate"
    r"|replicate|rep|treatment|condition|species|race|ethnicity|region)( no| number| code)?$|类别|分组|性别"
)
_DATE = re.compile(r"\b(year|yr|date|datum|jahr|timestamp)\b|年份|日期")
_TIME = re.compile(r"time|\b(day|epoch|unix|created|ts|zeit|clock|elapsed)\b|时间")
_CALENDAR = {
    "month": 12,
    "monat": 12,
    "月": 12,
    "月份": 12,
    "day": 31,
    "weekday": 7,
    "week": 53,
    "quarter": 4,
    "year": 99,
}
_POSITION = re.compile(
    r"\b(latitude|longitude|easting|northing)$|^(ra|dec|alpha|delta) ?(j? ?2000|icrs|deg)|[经纬]度|坐标"
    r"|^(?=.*\b[xyz]\b)(?=.*\b(centroid|cent(er|re)|location|loc|position|pos|coord\w*|image|world|stage|box|start)\b)"
    r"|^[xyz](pos|coord|centroid|cent(er|re)|win)"
)
_AXIS = re.compile(r"^([xy]m?|b[xy])( (px|pixels?|[µμun]m|microns?))?$")
_LATITUDE = re.compile(r"(?<!delta )\blat$")
_LONGITUDE = re.compile(r"\b(lon|lng|long)$")
_WEIGHT = re.compile(
    r"\b(sampling|survey|design|person|household|final|raking|probability) (weights?|wg?t)$"
    r"|^([pf]weights?|(samp|final|svy|pers?|hh|fnl) ?w(g?t|eight)|wt(mec|int) ?\d.*)$|抽样权重"
)
_SURVEY = re.compile(
    r"^(response|respondent|session|collector) id$|^(start|end|submit|recorded) ?(date|time)$|^ip( ?addr\w*)?$"
    r"|^(progress|finished|last ?page|user language|date (started|submitted))$"
)
_IN_A_SURVEY = re.compile(
    r"^(duration|time taken|total time|interview ?time)\b|\b(click|page submit|click count)$"
    r"|^(status|complete\w*|seed)$"
)
_ERROR = re.compile(
    r"(?<![a-z])(?:[12] ?)?(?:err|errors?|unc|uncert\w*|sem?|sd|std|stdev|sigma|σ|±)(?![a-z])|误差"
    r"|^e |(?<=\w)err\b|\b[12] ?s$|^s (?=\w$)"
)
_SPREAD = re.compile(r"\b(sd|std|stdev|sigma)\b")  # unless they are numbered, these name any spread
_QUALIFIERS = re.compile(r"\b(abs|absolute|rel|percent|pct|int|prop|of|in|ma|ka|[12] ?(s|se|sd|sigma|σ))\b")


def words_of(name: str) -> str:
    """In lower case, with a space wherever a mark or a capital parts them."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("+/-", "±").replace("±", " ± "))
    return " ".join(re.findall(r"[^\W_]+|±", parted.lower()))


def subject_of(name: str) -> str:
    """The words that say what a column is: income, of "income per year"."""
    return re.split(
        r" (?:per|of|in|by|at|to|since|after|before|on|last|previous|this)\b", words_of(name.split("/")[0])
    )[0]


def is_named_like_an_id_or_date(name: str) -> bool:
    return bool(_IDENTIFIER.search(subject_of(name)) or _DATE.search(subject_of(name)))


def reason_for(column: Column) -> str:
    return tr(REASONS[column.reason], other=column.partner) if column.reason in REASONS else ""


def kind_of(name: str, text: pl.Series, found: Array) -> tuple[Kind, str]:
    """From a column's own filled values (N). With a key of REASONS."""
    subject = subject_of(name)
    tally = Tally.of(found)
    codes = tally.codes
    tally = tally.without(codes)
    head = found[:JUDGED_VALUES]
    head = head[~np.isin(head, codes)] if np.isin(head, codes).mean() < 1 else head
    if _are_dates(subject, head):
        return Kind.DATE, "calendar"
    if _TIME.search(subject) and is_a_clock(head):
        return Kind.DATE, "rising"
    if _POSITION.search(words_of(name)):
        return Kind.POSITION, "name"
    if _WEIGHT.search(subject) and tally.values[0] >= 0:
        return Kind.WEIGHT, "name"
    if tally.are_whole and not _thins_out(tally):
        if 0 <= tally.values[0] <= tally.values[-1] <= _CALENDAR.get(subject.rpartition(" ")[2], -1):
            return Kind.DATE, "name"
        if _CLASS.search(subject) and len(tally.values) <= len(head) / 3:
            if len(tally.values) <= MOST_CODES:
                return Kind.ANSWER, "name"
            if np.median(np.diff(tally.values)) > 1:  # counts that repeat so often would leave no gaps
                return Kind.ID, "name"
        numbers_its_levels = tally.values[0] == 1 and len(tally.values) > max(MOST_CODES, MOSTLY * tally.values[-1])
        if _CLASS.search(subject) and numbers_its_levels:
            return Kind.ID, "name"
    if reason := _why_an_identifier(name, text, head):
        return Kind.ID, reason
    distinct = tally.values.tolist()
    are_codes = len(distinct) == 2 or distinct in ([0, 1, 2], [1, 2, 3], [-1, 0, 1])
    if are_codes and (len(found) >= FEWEST_TO_JUDGE or (distinct == [0, 1] and len(found) > 2)):
        return Kind.ANSWER, "few"
    return Kind.NUMBER, ""


def _thins_out(tally: Tally) -> bool:
    """Whether many values grow rare towards both ends, as those of a measurement do and those of a code do not."""
    times = tally.times
    if len(times) < 8 or np.median(np.diff(tally.values)) > 1:
        return False
    is_smooth = np.corrcoef(times[1:], times[:-1])[0, 1] > 0.5 if np.ptp(times[1:-1]) else False
    return bool(is_smooth and max(times[0], times[-1]) < times.max() / 4)


def is_even(values: Array) -> bool:
    """Whether values (N) are spread evenly over their range."""
    in_order = np.sort(values[~np.isnan(values)])
    if len(in_order) < FEWEST_TO_JUDGE:
        return False
    even = np.linspace(in_order[0], in_order[-1], len(in_order))
    return bool(np.abs(in_order - even).max() < EVEN * np.ptp(in_order))


def is_a_clock(values: Array) -> bool:
    """Whether they only rise, and at a steady pace. A table that is sorted by a measurement rises unevenly."""
    return bool((np.diff(values) >= 0).all()) and is_even(values)


def _are_dates(subject: str, head: Array) -> bool:
    """Years, days such as 20240301, day numbers, or seconds or their fractions since 1970."""
    low, high = float(head.min()), float(head.max())
    is_whole = not (head % 1).any()
    if _DATE.search(subject) and (1_000 <= low <= high <= 2_100 or (is_whole and low >= 10_000)):
        return True
    if (
        is_whole
        and 1_850 <= low < high <= 2_050
        and len(head) >= max(FEWEST_TO_JUDGE, 3 * (high - low))
        and is_even(head)
    ):
        return True
    for days in (head // scale for scale in (1, 10**4, 10**6)):
        is_valid = (days // 10**4 >= 1900) & (days // 10**4 < 2100) & (abs(days // 100 % 100 - 6.5) < 6)
        if is_whole and len(head) >= 5 and (is_valid & (abs(days % 100 - 16) < 16)).all():
            return True
    is_named = bool(_DATE.search(subject) or _TIME.search(subject))
    is_clock = any(9e8 * scale < low <= high < 2.2e9 * scale for scale in (1, 1e3, 1e6, 1e9))
    is_rising = len(head) >= 8 and bool((np.diff(head) >= 0).all())
    is_day_number = low > 32_000 and high < 55_000 and high - low < 4_000
    return (is_clock and (is_named or is_rising)) or (is_named and is_day_number)


def _why_an_identifier(name: str, text: pl.Series, head: Array) -> str:
    """A counter may skip the rows that were filtered out, and start again in each image."""
    is_whole = not (head % 1).any()
    steps = np.diff(head)
    distinct = np.unique(head)
    is_unique = len(distinct) == len(head)
    is_in_order = len(distinct) > MOSTLY * len(head) and (steps > 0).sum() > MOSTLY * len(steps)
    if _IDENTIFIER.search(subject_of(name)) and (is_whole or is_in_order):
        return "name"
    if not is_whole:
        return ""
    if text.head(JUDGED_VALUES).str.contains(r"^\s*0\d+\s*$").any():
        return "padded"
    if len(head) >= 3 and (steps == 1).all() and (len(head) >= 8 or head[0] in (0, 1)):
        return "counting"
    words = words_of(name)
    is_named = bool(_COUNTER.search(words)) and subject_of(name) == words  # "number of eggs" is a count
    if is_named and is_unique and (len(head) < FEWEST_TO_JUDGE or is_even(head)):
        return "unique"
    if len(head) < FEWEST_TO_JUDGE:
        return ""
    numbers_blocks = head[0] == 1 and len(distinct) >= 8 and np.isin(steps, (0, 1)).all() and is_even(head)
    rises = is_in_order or ((steps >= 0).all() and not _thins_out(Tally.of(head)))
    restarts_alike = len(np.unique(head[1:][steps < 0])) <= 2  # a person's age in a panel rises by 1 too
    counts_rows = (steps == 1).mean() > MOSTLY and restarts_alike
    # A measurement that is sorted, and so close that half its steps are 1, would have ties.
    counts_with_gaps = (steps > 0).all() and (steps == 1).mean() > OFTEN
    return "counting" if counts_rows or counts_with_gaps or numbers_blocks or (is_named and rises) else ""


def judged_together(columns: Sequence[Column]) -> list[Column]:
    """With the kinds that only the other columns reveal."""
    measured = {_key(column.name): column for column in columns if column.kind is Kind.NUMBER}
    is_survey = sum(bool(_SURVEY.search(words_of(column.name))) for column in columns) >= 2
    positions = _pairs_of_positions(list(measured.values()))
    fullest = max(map(_filled, measured.values()), default=0)
    found: list[Column] = []
    for column in columns:
        words = words_of(column.name)
        if column.kind in (Kind.NUMBER, Kind.ANSWER) and column.reason not in ("declared", "labelled"):
            before = next((other for other in reversed(found) if other.kind is Kind.NUMBER), None)
            if is_survey and (_SURVEY.search(words) or _IN_A_SURVEY.search(words)):
                column = replace(column, kind=Kind.ID, reason="survey")
            elif (owner := _owner_of(column, measured, before)) and _are_errors_of(column, owner):
                column = replace(column, kind=Kind.ERROR, reason="error", partner=owner.name)
            elif column in positions:
                column = replace(column, kind=Kind.POSITION, reason=positions[column])
        if column.kind is Kind.NUMBER and _filled(column) < SPARSE * fullest:
            column = replace(column, reason="sparse")
        found.append(column)
    return found


def _numbers(column: Column) -> Array:
    assert column.values is not None
    return column.values


def _filled(column: Column) -> int:
    """A word such as Undetermined is a result too."""
    return len(_numbers(column)) - column.missing


def _pairs_of_positions(measured: list[Column]) -> dict[Column, str]:
    """Short names count only in pairs, since lat is a latency too and BX a field. Each with its reason."""

    def named(pattern: re.Pattern[str], farthest: float) -> list[Column]:
        own = (column for column in measured if pattern.search(words_of(column.name)))
        return [column for column in own if np.nanmax(np.abs(_numbers(column))) <= farthest]

    latitudes, longitudes = named(_LATITUDE, 90), named(_LONGITUDE, 360)
    axes = [axis for axis in named(_AXIS, np.inf) if np.nanmin(_numbers(axis)) >= 0 and is_even(_numbers(axis))]
    found = dict.fromkeys(axes, "spread") if len(measured) > len(axes) >= 2 else {}
    return found | (dict.fromkeys(latitudes + longitudes, "name") if latitudes and longitudes else {})


def _key(name: str) -> str:
    """Without its unit. s[t] is the error of t."""
    return words_of(re.sub(r"\(.*\)|\[.*\]", " ", re.sub(r"^[sσ][(\[](.*)[)\]]$", r"\1 err", name)))


def _owner_of(column: Column, measured: dict[str, Column], before: Column | None) -> Column | None:
    """The measurement that is named by what is left of the name; or the one before it, if nothing is."""
    words = _key(column.name)
    rest = " ".join(_ERROR.sub(" ", words).split())
    if rest == words or _SPREAD.fullmatch(words) or re.match(r"Se\b", column.name):  # which is selenium
        return None
    bare = " ".join(_QUALIFIERS.sub(" ", rest).split())
    owner = measured.get(rest) or measured.get(bare) or (None if bare else before)
    return None if owner is column else owner


def _are_errors_of(column: Column, owner: Column) -> bool:
    """Mistakes are counted in whole numbers, and no error is far larger than the scatter that it must leave."""
    errors = Tally.of(_numbers(column))
    errors = errors.without(errors.codes)
    values = _numbers(owner)[:JUDGED_VALUES]
    values = values[~np.isnan(values)]
    usual = np.median(np.repeat(errors.values, errors.times))
    words = _key(column.name)
    is_plural = "errors" in words
    has_none = errors.values[0] == 0
    is_a_count = (is_plural and has_none) or (
        errors.are_whole and (has_none or is_plural or column.kind is Kind.ANSWER)
    )
    if errors.values[0] < 0 or is_a_count or not len(values):
        return False
    if _SPREAD.search(words) and not re.search(r"\b[12] ?s", words):
        return bool(usual < SMALL_ERROR * np.median(np.abs(values)))
    return bool(usual < 3 * values.std() or re.search(r"(?i)%|percent|pct", column.name))
