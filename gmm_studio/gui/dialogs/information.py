"""Small windows that only tell: About, the shortcuts, and an unexpected error."""

import platform
from importlib import metadata
from pathlib import Path

from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QWidget

from gmm_studio import __version__
from gmm_studio.data.samples import SAMPLES
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.widgets import HtmlView, button, column, plain_text
from gmm_studio.messages import tr
from gmm_studio.results.blocks import Listing
from gmm_studio.results.markup import table_html, tag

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
