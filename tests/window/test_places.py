"""Table, Watch and Results."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QFileDialog, QTabBar

from gmm_studio.gui.dialogs.exporting import FigureDialog
from gmm_studio.results.cards import CARDS
from gmm_studio.study.storage.project import open_project, save_project
from gmm_studio.study.teaching.lessons import lessons
from gmm_studio.study.view import PRESETS, AxisStyle
from gmm_studio.work import finish


def test_the_plot_has_two_fifths_of_the_window_even_in_a_lesson(user):
    def share():
        return np.prod(user.plot.area) / (user.window.width() * user.window.height())

    user.sample("penguins")
    user.session.viewing.look(overlay=True)
    user.fit()
    assert user.window.watch.data.isVisible() and not user.window.findChildren(QTabBar)
    assert share() >= 0.4
    user.menu("3  " + lessons()[2].title)
    user.settle()
    assert share() >= 0.4


def test_a_heading_opens_its_menu_and_filters_combine(user):
    user.sample("penguins")
    headings = user.rows.headings
    user.click(headings.viewport(), QPoint(headings.sectionViewportPosition(2) + 20, headings.height() - 8))
    menu = QApplication.activePopupWidget()
    assert menu.name == "bill_length_mm"
    menu.close()
    user.filter("species", "Adelie", all_but=True)
    user.filter("body_mass_g", low="5000")
    table = user.session.study.table
    expected = (table.numbers("body_mass_g") >= 5000) & (table.levels("species")[1] > 0)
    assert user.session.shown.prepared.rows.tolist() == np.flatnonzero(expected).tolist()
    assert headings.second_line(5) == "Fit · Filtered ▾"
    assert "lower value" in user.filter("year", low="9", high="1").message.text()


def test_a_card_is_copied_as_a_table_and_ticks_names_and_figure_settings_are_saved(user, tmp_path):
    user.sample("iris")
    run = user.fit()
    user.click(user.card("groups").copy)
    content = QApplication.clipboard().mimeData()
    assert content.text().splitlines()[2].split("\t") == ["Rows", *map(str, run.summary.sizes), "150"]
    assert "<table" in content.html()
    QApplication.clipboard().clear()

    name = user.card("profile").controls.names.fields[0]
    QTest.keyClicks(name, "setosa")
    user.press(Qt.Key.Key_Return, name)
    user.window.places["results"].contents.item(list(CARDS).index("kmeans")).setCheckState(Qt.CheckState.Checked)
    assert "disagree on" in user.read_card("kmeans")

    user.card("groups").export_figure.trigger()
    dialog = user.window.findChild(FigureDialog)
    user.until(lambda: dialog.fields.across.axis.key)
    user.choose(dialog.fields.preset, "One column")
    QTest.keyClicks(dialog.fields.across.low, "x")
    assert "Type a number" in dialog.message.text() and not dialog.ok.isEnabled()
    dialog.fields.across.low.clear()
    QTest.keyClicks(dialog.fields.across.low, "3")
    dialog.reject()

    finish(
        save_project(
            user.session.desk.project_of(user.session.document.piece, user.session.look), tmp_path / "p.gmmstudio"
        )
    )
    study = finish(open_project(tmp_path / "p.gmmstudio")).study
    assert (study.run.names[0], study.cards) == ("setosa", {"kmeans"})
    assert study.page == PRESETS["one-column"].with_axis(AxisStyle("Separating direction 1", low=3))


def test_a_recent_project_is_one_click_from_the_start(start, tmp_path):
    first = start()
    run = first.fit()
    first.answer_file_dialog(tmp_path / "work")
    first.menu("Save project as…")
    first.settle()
    user = start()
    user.click_cell(user.window.watch.data.recent, 0, 0)
    user.settle()
    assert user.session.shown.finished.mixture == run.mixture


@pytest.mark.parametrize("place", ["table", "results"])
def test_a_problem_shows_in_every_place(user, place, tmp_path):
    user.go_to(place)
    user.open(tmp_path / "absent.csv")
    notices = user.window.places[place].notices
    assert notices.isVisible() and "absent.csv" in notices.text.text()


@pytest.mark.parametrize("sample", ["heights", "iris"])
def test_every_control_of_every_card_works_before_anything_is_asked_for(user, sample, monkeypatch):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 0)
    user.sample(sample)
    user.fit()
    user.go_to("results")
    cards = [card for card in user.window.places["results"].cards.values() if card.isVisible()]
    assert len(cards) > 6 and (sample == "iris" or user.card("threshold") in cards)
    for card in cards:
        for action in card.menu.actions():
            if action.isVisible() and card.export.isEnabled():
                action.trigger()
        for dialog in user.window.findChildren(QDialog):
            dialog.reject()
        for control in card.findChildren(QAbstractButton):
            if control.isVisible() and control is not card.export:
                control.click()
                for lane in user.session.lanes:
                    lane.cancel()
        for chooser in card.findChildren(QComboBox):
            for place in range(chooser.count()) if chooser.isVisible() else ():
                chooser.setCurrentIndex(place)
                chooser.activated.emit(place)
    user.settle()
    assert not user.session.problem
    QApplication.clipboard().clear()


def test_a_click_on_a_row_of_the_table_of_models_plays_that_model(user):
    user.sample("faithful")
    user.window.watch.parameters.plan.highest.setValue(3)
    user.compare_by_bic()
    card = user.card("models")
    user.choose(card.controls.shape, "EEI")
    user.settle()
    (listing,) = [block for block in card.card.blocks if getattr(block, "links", None)]
    place = [row[:2] for row in listing.rows].index(["2", "EEI"])
    card.after.anchorClicked.emit(QUrl(listing.links[place]))
    run = user.finish()
    assert (run.mixture.k, run.family.code) == (2, "EEI")
