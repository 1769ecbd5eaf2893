"""The Help menu's windows."""

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QWidget

from gmm_studio.gui.dialogs.manual import Manual, Notes, about_html
from gmm_studio.messages import tr
from gmm_studio.results.blocks import Listing, table_html, tag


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
