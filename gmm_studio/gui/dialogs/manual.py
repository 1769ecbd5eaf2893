"""The manual, offline."""

import re
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from gmm_studio.assets import asset
from gmm_studio.gui import theme
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.widgets import column, row
from gmm_studio.messages import language, mark, tr
from gmm_studio.render.formulas import formula_image

GUIDES = {
    "quick-start": mark("Quick start"),
    "tables": mark("Opening your table"),
    "values": mark("Codes, limits and titres"),
    "fitting": mark("Fitting and watching"),
    "groups": mark("Finding the groups"),
    "conditions": mark("Sites, months and markers"),
    "roles": mark("Errors, trends and answers"),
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
            return formula_image(
                self.formulas[int(url.fileName())].strip(), colours.ink, round(colours.font_pixels * 1.4)
            )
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
