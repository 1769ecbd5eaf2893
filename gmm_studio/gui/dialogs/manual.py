"""The manual, and the other windows of Help."""

import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QCursor, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from gmm_studio import __version__
from gmm_studio.assets import asset
from gmm_studio.data.samples import SAMPLES
from gmm_studio.gui import theme
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.widgets import HtmlView, button, column, plain_text, row
from gmm_studio.messages import language, mark, tr
from gmm_studio.render.text import typeset
from gmm_studio.results.blocks import Listing, table_html, tag

GUIDES = {
    "quick-start": mark("Quick start"),
    "tables": mark("Opening your table"),
    "values": mark("Codes, limits and titres"),
    "fitting": mark("Fitting and watching"),
    "groups": mark("Finding the groups"),
    "conditions": mark("Sites, months and markers"),
    "roles": mark("Other roles of a column"),
    "recipes": mark("Recipes"),
    "publishing": mark("Results, figures and reports"),
    "learning": mark("Seeing how EM works"),
    "m-step": mark("Where the M-step comes from"),
    "method": mark("The method"),
}
REFERENCE = {
    "accuracy": mark("How often it is right"),
    "reading": mark("Files, columns and labels"),
    "warnings": mark("Warnings"),
    "changelog": mark("Changes"),
    "command-line": mark("The command line"),
    "python": mark("From Python"),
    "formats": mark("Saved files"),
    "performance": mark("Speed"),
    "architecture": mark("For developers"),
}
PAGE = Qt.ItemDataRole.UserRole
PICTURE_WIDTH = 680
LICENCES = {
    "PySide6-Essentials": "LGPL-3.0",
    "pyqtgraph": "MIT",
    "numpy": "BSD-3-Clause",
    "threadpoolctl": "BSD-3-Clause",
    "contourpy": "BSD-3-Clause",
    "polars": "MIT",
    "clevercsv": "MIT",
    "chardet": "0BSD",
    "python-calamine": "MIT",
    "xlsxwriter": "BSD-2-Clause",
    "pillow": "MIT-CMU",
    "ziamath": "MIT",
    "scipy": "BSD-3-Clause",
    "msgspec": "BSD-3-Clause",
    "pyreadstat": "Apache-2.0",
    "lxml": "BSD-3-Clause",
    "liac-arff": "MIT",
}


class Reader(QTextBrowser):
    """Shows one page of the manual, with its formulas and pictures."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.formulas: list[str] = []
        self.document().setDocumentMargin(18)

    def show_page(self, name: str) -> None:
        """A page in the interface's language, if there is one. Formulas between $$ are typeset."""
        translated = asset("docs", f"{name}.{language()}.md")
        text = (translated if translated.exists() else asset("docs", f"{name}.md")).read_text("utf-8")
        self.formulas = re.findall(r"\$\$(.+?)\$\$", text, flags=re.S)
        for place, formula in enumerate(self.formulas):
            text = text.replace(f"$${formula}$$", f"![formula](formula:{name}/{place})", 1)
        self.setMarkdown(text)
        block = self.document().begin()
        while block.isValid():
            cursor = QTextCursor(block)
            style = block.blockFormat()
            if not cursor.currentTable() and not style.nonBreakableLines():
                style.setTopMargin(16 if style.headingLevel() else 3 if block.textList() else 8)
                cursor.setBlockFormat(style)
            block = block.next()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(theme.current().colour("grid"))
                table.setFormat(look)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        url = QUrl(name)
        colours = theme.current()
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        if url.scheme() == "formula":
            return typeset(
                self.formulas[int(url.fileName())].strip(), colours.ink, round(colours.font_pixels * 1.4)
            ).image
        image = QImage(asset("docs", url.path()))
        pixels = min(round(PICTURE_WIDTH * self.devicePixelRatioF()), image.width())
        image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)  # the page's own is jagged
        image.setDevicePixelRatio(max(pixels / PICTURE_WIDTH, 1))
        return image


class Manual(Dialog):
    """The list of pages beside a reader."""

    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, tr("GMM Studio manual"))
        self.contents = QListWidget()
        self.reader = Reader()
        self._items: dict[str, QListWidgetItem] = {}
        self.contents.setSpacing(2)
        self.contents.setAccessibleName(tr("Contents"))
        self._list(tr("How to"), GUIDES)
        self._list(tr("Reference"), REFERENCE)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 20)
        self.contents.currentItemChanged.connect(lambda item: self.reader.show_page(item.data(PAGE)))
        self.reader.anchorClicked.connect(lambda link: self.turn_to(link.fileName().split(".")[0]))
        body = row(self.contents, self.reader, grow=self.reader)
        self.setLayout(column(body, self.buttons, grow=body, margin=8))
        self.resize(1000, 640)
        self.turn_to(page)

    def _list(self, heading: str, pages: dict[str, str]) -> None:
        font = self.contents.font()
        font.setBold(True)
        item = QListWidgetItem(heading, self.contents)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        for page, title in pages.items():
            self._items[page] = QListWidgetItem(tr(title), self.contents)
            self._items[page].setData(PAGE, page)

    def turn_to(self, page: str) -> None:
        if page in self._items:
            self.contents.setCurrentItem(self._items[page])


class Notes(Dialog):
    """A page of text to read."""

    def __init__(self, parent: QWidget, title: str, html: str) -> None:
        super().__init__(parent, title)
        self.page = HtmlView(title)
        self.page.show_html(html)
        self.setLayout(column(self.page, self.buttons, grow=self.page, margin=8))
        self.resize(560, 600)


def about_html() -> str:
    libraries = [["Python", platform.python_version(), "PSF-2.0"]]
    libraries += [[name, metadata.version(name), licence] for name, licence in LICENCES.items()]
    credits = [[tr(sample.title), sample.credit] for sample in SAMPLES.values() if sample.credit]
    return (
        tag("h2", f"GMM Studio {__version__}")
        + tag("p", tr("Watch EM fit a Gaussian mixture to your own table. Free software under the MIT licence."))
        + tag("h3", tr("Built with"))
        + table_html(Listing([], libraries))
        + tag("h3", tr("Samples"))
        + table_html(Listing([], credits))
    )


class ErrorReport(Dialog):
    """An unexpected error, with details to copy."""

    def __init__(self, parent: QWidget | None, details: str, log: Path) -> None:
        super().__init__(parent, tr("Something went wrong"))
        text = tr(
            "GMM Studio met an error that it did not expect. Your work is still open. The details are also in {log}.",
            log=log,
        )
        self.details = QPlainTextEdit(details, readOnly=True)
        self.details.setAccessibleName(tr("Details"))
        self.copy = button(
            tr("Copy the details"), tr("Copy the details"), lambda: QApplication.clipboard().setText(details)
        )
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.setLayout(column(plain_text(text, wrap=True), self.details, self.buttons, grow=self.details, margin=10))
        self.resize(620, 320)


class Helping:
    """The Help menu."""

    def __init__(self, window: QWidget) -> None:
        self.window = window

    def manual(self, page: str) -> None:
        shown = next((manual for manual in self.window.findChildren(Manual) if manual.isVisible()), None) or Manual(
            self.window, page
        )
        shown.turn_to(page)
        shown.show()
        shown.raise_()

    def on_panel(self) -> None:
        """The page for the panel under the pointer, or else for the one with the focus."""
        for widget in (QApplication.widgetAt(QCursor.pos()), self.window.focusWidget()):
            while widget and not widget.property("manual"):
                widget = widget.parentWidget()
            if widget:
                self.manual(widget.property("manual"))
                return
        self.manual("quick-start")

    def shortcuts(self, keys: list[list[str]]) -> None:
        mouse = [
            [tr("Pan"), tr("Drag the background")],
            [tr("Zoom"), tr("Turn the wheel")],
            [tr("Select rows"), tr("Shift and drag")],
            [tr("Add a component"), tr("Double-click")],
        ]
        html = (
            tag("h3", tr("Keyboard"))
            + table_html(Listing([], keys))
            + tag("h3", tr("Mouse"))
            + table_html(Listing([], mouse))
        )
        Notes(self.window, tr("Keyboard shortcuts"), html).show()

    def about(self) -> None:
        Notes(self.window, tr("About GMM Studio"), about_html()).show()
