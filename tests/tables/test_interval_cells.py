"""Limits, classes and frequency tables, as people write them."""

import numpy as np
import pytest
from builders import prepared_of, said

from gmm_studio.data.reading import read_table
from gmm_studio.data.table import Kind
from gmm_studio.study.study import Study
from gmm_studio.work import finish

INF = np.inf


def column_of(*cells, heading="x"):
    text = f"{heading}\tsite\n" + "".join(f"{cell}\ta\n" for cell in cells)
    return finish(read_table(text)).column(heading)


@pytest.mark.parametrize(
    ("cell", "ends"),
    [
        ("<0.5", (-INF, 0.5)),
        ("< 0.5", (-INF, 0.5)),
        ("≤0.5", (-INF, 0.5)),
        ("<=-2", (-INF, -2)),
        ("<1e-3", (-INF, 0.001)),
        (">12", (12, INF)),
        ("≥ 12", (12, INF)),
        ("12+", (12, INF)),
        ("3-4", (3, 4)),
        ("3.5 to 4", (3.5, 4)),
        ("-2–-1", (-2, -1)),
    ],
)
def test_an_interval_among_numbers_in_the_first_or_last_row(cell, ends):
    for cells, row in (([cell, 1.5, 2.5, 7.25, 9], 0), ([1.5, 2.5, 7.25, 9, cell], 4)):
        column = column_of(*cells)
        assert tuple(column.bounds[:, row]) == ends
        assert (np.isnan(column.bounds[0]).sum(), column.text_cells, column.kind) == (4, None, Kind.NUMBER)


def test_limits_with_decimal_commas_may_be_most_of_a_lone_column():
    table = finish(read_table("level\n<0,5\n<0,5\n<0,5\n1,25\n<0,5\n3,5\n<0,5\n"))
    assert table.numbers("level").tolist() == [0.5, 0.5, 0.5, 1.25, 0.5, 3.5, 0.5]


@pytest.mark.parametrize(
    ("cells", "edges"),
    [
        (["<10", "10-12", "12-14", "14+"], [-INF, 10, 12, 14, INF]),
        (["<10", "10-11", "12-13", ">13"], [-INF, 9.5, 11.5, 13.5, INF]),
        (["≤9", "10-11", "12-13", "14+"], [-INF, 9.5, 11.5, 13.5, INF]),
        (["0", "1-2", "3-5", "6-10"], [-0.5, 0.5, 2.5, 5.5, 10.5]),
        (["1.0-1.9", "2.0-2.9", "3.0-3.9"], [0.95, 1.95, 2.95, 3.95]),
    ],
)
def test_classes_meet_halfway_across_their_gaps(cells, edges):
    column = column_of(*cells)
    np.testing.assert_allclose(column.bounds, [edges[:-1], edges[1:]])
    assert column.kind is Kind.CLASSES


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-01", "2020-02", "2020-03"],
        ["2019-2020", "2020-2021", "2021-2022"],
        ["01-05", "05-09", "09-12"],
        ["3-14", "4-20", "5-27", "6-30"],
        ["1-2", "3-1", "0-0"],
        ["1+", "2+", "3+", "0", "1+"],
        ["<5", ">5", "<5"],
        ["2020-01-05", "2020-01-06", "2020-01-07"],
        [1.5, 2.5, 3.5, "100-200"],
    ],
)
def test_dates_scores_grades_and_codes_are_no_intervals(cells):
    assert column_of(*cells).bounds is None


def study_from_text(headings, first, second):
    text = headings + "\n" + "".join(f"{a},{b}\n" for a, b in zip(first, second))
    return Study.of(finish(read_table(text)))


HUMP = [1, 3, 9, 20, 31, 22, 11, 4, 1, 1]


@pytest.mark.parametrize(
    ("headings", "first"),
    [
        ("length,freq", np.arange(10, 20)),
        ("length,count", np.arange(10.5, 20)),
        ("length,trout", [f"{low}-{low + 1}" for low in range(10, 30, 2)]),
        ("length,n", [f"{low}-{low + 2}" for low in range(10, 30, 2)]),
    ],
)
def test_an_evident_frequency_table_is_fitted_as_one_and_says_so(headings, first):
    study = study_from_text(headings, first, HUMP)
    assert (study.choice.columns, prepared_of(study).data.total) == (("length",), sum(HUMP))
    assert "This is a frequency table" in said(study)


@pytest.mark.parametrize(
    ("headings", "first", "second"),
    [
        ("size,count", [3.2, 1.7, 5.1, 2.2, 9.4, 4.4, 6.1, 7.9, 0.3, 8.8], HUMP),
        ("day,count", np.arange(10.5, 20), HUMP),
        ("depth,count", np.arange(10.5, 20), [9, 2, 14, 3, 11, 7, 1, 12, 4, 8]),
        ("depth,fish", np.arange(10.5, 20), HUMP),
    ],
)
def test_a_measurement_that_is_merely_called_count_stays_one(headings, first, second):
    assert study_from_text(headings, first, second).choice.amounts is None


def test_classes_beside_measurements_are_not_fitted_unasked():
    study = study_from_text("age,height", ["18-24", "25-34", "35-44"] * 3, np.arange(160.5, 169) ** 1.01)
    assert study.choice.columns == ("height",)
