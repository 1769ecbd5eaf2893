import re
import runpy
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QListWidget, QWidget

from gmm_studio.assets import asset
from gmm_studio.gui.preferences import apply_language
from gmm_studio.gui.session.viewing import DRAWERS
from gmm_studio.messages import tr

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "translations.py"))
NAMES = "K-Means k-means English GMM Studio mclust height SABIC Home Space Shift Delete Right Left"
SAME_IN_BOTH = "|".join(NAMES.split())


def fields(template):
    return {(name, style) for _, name, style, _ in Formatter().parse(template) if name}


def test_every_string_is_translated_and_compiled():
    written = TOOL["translated"](asset("translations", "zh_CN.ts"))
    assert set(written) == set(TOOL["source_strings"]())
    assert [source for source, text in written.items() if not text or fields(text) != fields(source)] == []
    apply_language("zh_CN")
    try:
        assert {source: tr(source) for source in written} == written
    finally:
        apply_language("en")


def test_no_english_is_left_in_the_window(start):
    first = start()
    first.window.preferences.update(language="zh_CN")
    first.window.close_now()
    user = start()
    user.session.viewing.look(overlay=True)
    user.fit()
    window = user.window
    for key in (*DRAWERS, "table", "results"):
        user.go_to(key)
    texts = [one.text() for kind in (QAction, QAbstractButton, QLabel) for one in window.findChildren(kind)]
    texts += [one.itemText(i) for one in window.findChildren(QComboBox) for i in range(one.count())]
    texts += [one.item(i).text() for one in window.findChildren(QListWidget) for i in range(one.count())]
    texts += [one.toolTip() for one in window.findChildren(QWidget)] + [
        user.read_card(key) for key in ("verdict", "groups", "cutoffs", "models", "certainty", "fit")
    ]
    assert [text for text in texts if re.search("[A-Za-z]{4}", re.sub(SAME_IN_BOTH, "", text))] == []


@pytest.mark.parametrize(
    ("template", "one"),
    [
        ("Using {count:,} rows", "Using 1 row"),
        ("A random {count:,.0f} rows were checked.", "A random 1 row was checked."),
        ("There are {count} free parameters in {name}", "There is 1 free parameter in 1 rows"),
    ],
)
def test_one_of_anything_is_singular(template, one):
    assert tr(template, count=1, name="1 rows") == one
    assert tr(template, count=21, name="x") == template.format(count=21, name="x")
