import numpy as np
import polars as pl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication
from user import LEFT, PLAIN

from gmm_studio.assets import asset
from gmm_studio.gui.dialogs.reading import ReadingDialog
from gmm_studio.gui.dialogs.values import WordsDialog
from gmm_studio.mixture.transforms import Scale


def test_drop_paste_and_recent(user):
    content = QMimeData()
    path = asset("samples", "iris.csv")
    content.setUrls([QUrl.fromLocalFile(str(path))])
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    user.settle()
    assert user.session.shown.prepared.data.d == 4
    QApplication.clipboard().setText("<i>a</i>\tb\n1,5\t2\n2,5\t7\n4,25\t3\n")
    user.menu("Paste a table")
    user.settle()
    assert user.session.shown.prepared.data.values[0].tolist() == [1.5, 2.5, 4.25]
    assert user.plot.across.label.toPlainText().strip() == "<i>a</i>"
    assert user.window.preferences.recent == [path]
    QApplication.clipboard().clear()


def test_an_ambiguous_file_opens_the_preview(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("n;x\na;1,234\nb;2,500\nc;3,100\n")
    user.open(path)
    dialog = user.window.findChild(ReadingDialog)
    user.until(lambda: dialog.preview.model())
    assert "1,234" in dialog.message.text() and not dialog.ok.isEnabled()
    user.choose(dialog.decimal, "Comma")
    user.until(dialog.ok.isEnabled)
    user.click(dialog.ok)
    user.settle()
    assert user.session.shown.prepared.data.values[0, 0] == 1.234
    assert "decimal commas" in user.window.watch.data.source.reading.text()
    assert user.window.watch.data.source.change.isVisible()


def test_ticks_logs_roles_and_filters(user):
    user.sample("penguins")
    session = user.session
    columns = user.window.watch.data.columns
    assert [session.study.role(name) for name in ("species", "island", "year")] == ["groups", "ignore", "ignore"]
    user.click_cell(columns, 2, 0, edge=True)
    user.column_menu("body_mass_g", "Scale", "Log")
    user.click(user.window.watch.parameters.more)
    user.click(user.window.watch.parameters.standardize)
    prepared = session.shown.prepared
    assert (prepared.columns[0], prepared.choice.standardize) == ("bill_depth_mm", True)
    assert [transform.kind for transform in prepared.transforms] == [Scale.NONE, Scale.NONE, Scale.LOG]
    user.column_menu("sex", "Known groups")
    user.filter("species", "Gentoo")
    assert (session.study.truth, session.shown.prepared.data.rows) == ("sex", 123)
    user.click(user.window.watch.data.source.unfilter)
    assert session.shown.prepared.data.rows == 342


def test_many_columns_get_a_search_box(user):
    names = [f"{kind}{i}" for kind in ("gene", "dose") for i in range(6)]
    user.open("\n".join(",".join(map(str, row)) for row in [names, *np.random.default_rng(0).random((40, 12))]))
    panel = user.window.watch.data
    user.click(panel.none)
    assert "No column is chosen" in user.notice and not user.window.watch.parameters.fit.isEnabled()
    panel.search.setText("DOSE")
    user.click(panel.all)
    assert user.session.shown.prepared.columns == tuple(names[6:])


def test_selection_is_linked_through_sorting_and_rows_can_be_left_out(user):
    user.sample("faithful")
    session = user.session
    run = user.fit()
    x, y = run.prepared.data.values
    user.drag((1.5, 42), (3.02, 72.5), Qt.KeyboardModifier.ShiftModifier)
    expected = np.flatnonzero((x < 3.02) & (y < 72.5))
    table = user.rows
    source = user.window.places["table"].source
    assert np.flatnonzero(table.chosen).tolist() == expected.tolist()
    user.click(source.leave)
    assert session.shown.prepared.data.rows == 272 - len(expected)
    user.click(source.bring)
    assert session.shown.finished is run
    header = table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 15, 8))
    user.settle()
    assert [table.rows.index(0, column).data() for column in range(3)] == ["1", "100.0%", "1.6"]
    table.scrollToTop()
    user.click_cell(table, 0, 2)
    user.go_to("watch")
    assert user.plot.shown.named("selected")[0].xy.tolist() == [[x.min(), y[x.argmin()]]]


def test_a_click_in_the_preview_picks_another_table(user, tmp_path):
    tables = ("title\nx,y\n" + "".join(f"{start + i * i},{i % 4}.5\n" for i in range(6)) for start in (0, 100))
    (tmp_path / "t.csv").write_text("\n".join(tables))
    user.open(tmp_path / "t.csv")
    assert "2 tables, and only number 1" in user.notice
    user.click(user.window.watch.notices.buttons[0])
    dialog = user.window.findChild(ReadingDialog)
    user.until(dialog.ok.isEnabled)
    user.click_cell(dialog.whole, 12, 0)
    user.until(lambda: "table 2 of 2" in dialog.message.text())
    user.click(dialog.ok)
    user.settle()
    assert user.session.study.table.numbers("x")[0] == 100


def test_columns_of_different_lengths_are_stacked_with_a_way_back(user):
    user.open("a,b\n" + "".join(f"{i * 7 % 11}.5,{i * i % 13 if i < 12 else ''}\n" for i in range(30)))
    assert "samples of one measurement" in user.decisions[0]
    assert (user.session.study.table.data_rows, user.session.study.choice.by) == (42, "sample")
    user.undo_decision(0)
    assert (user.session.study.table.data_rows, user.session.study.choice.columns) == (30, ("a", "b"))


@pytest.mark.parametrize(("high", "label"), [(10_001, ""), (10_900, "10000")])
def test_a_tick_label_is_whole_or_absent_at_the_right_edge(user, high, label):
    axis = user.plot.across
    [(_, places)] = axis.tickValues(0, high, 700)
    assert places[-1] == 10_000
    *others, last = axis.tickStrings(places, 1, 1)
    assert all(others)
    assert last.replace(",", "") == label


def test_words_and_kinds_are_explained_by_pointing(user, tmp_path):
    cycles = [*np.linspace(20, 30, 20).round(2), *["Undetermined"] * 10]
    (path := tmp_path / "t.csv").write_text("ct,sex\n" + "".join(f"{ct},{row % 2}\n" for row, ct in enumerate(cycles)))
    user.open(path)
    user.column_menu("ct", "Special values", "Words")
    dialog = user.window.findChild(WordsDialog)
    user.choose(dialog.meanings["Undetermined"], "Above")
    dialog.limits["upper_limits"].setText("")
    user.click(dialog.ok)
    assert "give that limit" in dialog.message.text()
    dialog.limits["upper_limits"].setText("40")
    user.click(dialog.ok)
    user.settle()
    assert user.session.shown.prepared.data.is_interval.sum() == 10
    user.column_menu("sex", "Kind", "Measurement")
    assert user.session.study.choice.columns == ("ct", "sex")


def test_a_tick_never_moves_the_list(user, tmp_path):
    rows = np.random.default_rng(0).normal(5, 1, (30, 25)).round(2).astype(str)
    rows[:9, -2:] = "<3", ""
    (path := tmp_path / "t.csv").write_text("\n".join(map(",".join, [[f"m{place}" for place in range(25)], *rows])))
    user.open(path)
    panel = user.window.watch.data
    user.click(panel.none)
    panel.columns.scrollToBottom()
    places = set()
    for row in (24, 23, 22, 23, 22, 24):
        user.click_cell(panel.columns, row, 0, edge=True)
        user.settle()
        corner = panel.columns.visualRect(panel.columns.model().index(24, 0)).topLeft()
        places.add(panel.columns.viewport().mapTo(user.window, corner).toTuple())
    assert len(places) == 1


def serum(word):
    """38% positive, with a limit in words and a code for missing. Also whether each row is positive."""
    rng = np.random.default_rng(0)
    is_positive = np.arange(400) < 152
    values = rng.normal(np.where(is_positive, 12, 4), 1.2).round(2)
    cells = [word if value < 3.5 else str(value) for value in values]
    return "\n".join(
        ["sample,IgG", *(f"s{row},{cell}" for row, cell in enumerate([*cells, *["-999"] * 20]))]
    ), is_positive


def test_a_file_with_codes_and_limits_is_labelled_rightly_by_open_fit_and_labels(user, tmp_path):
    text, is_positive = serum("<LOD")
    (tmp_path / "t.csv").write_text(text)
    user.open(tmp_path / "t.csv")
    assert ["-999" in line for line in user.decisions] == [True, False] and "<LOD" in user.decisions[1]
    user.fit()
    user.answer_file_dialog(tmp_path / "labels.csv")
    user.click(user.window.watch.result.labels)
    user.settle()
    labels = pl.read_csv(tmp_path / "labels.csv", infer_schema_length=None)["cluster"].to_list()
    assert labels == [*(1 + is_positive), *[None] * 20]
    user.undo_decision(1)
    assert len(user.decisions) == 1 and "<LOD" in user.notice
    assert user.session.shown.prepared.data.rows == 400 - text.count("<LOD")


def test_a_doubtful_word_is_asked_about_before_anything_is_fitted(user):
    user.open(serum("ND")[0])
    assert "not detected, or not measured" in user.notice
    assert not user.window.watch.parameters.fit.isEnabled()
    user.click(next(button for button in user.window.watch.notices.buttons if button.text() == "Below a limit"))
    user.settle()
    assert user.fit().summary.share_values[1] == pytest.approx(0.38, abs=0.005)
