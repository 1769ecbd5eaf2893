"""An exercise and its key, as a file."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from gmm_studio.export.worksheet import FORMATS, worksheet_workbook
from gmm_studio.files import format_of, write_whole
from gmm_studio.render.pages import in_memory
from gmm_studio.results.blocks import as_html, tag
from gmm_studio.results.worksheet import MOST_ITERATIONS, Iteration, pages, sheets
from gmm_studio.study.runs.run import Run
from gmm_studio.work import Work

UPRIGHT_COLUMNS = 10
GRID = '<table cellspacing="0" cellpadding="3" border="1" width="100%" style="border-collapse: collapse;">'


def _pdf(own: list[tuple[str, Iteration, bool]], count: int) -> bytes:
    """Each sheet begins a page, so that the keys can be kept back."""
    columns = len(own[0][1].columns())
    parts = [tag("h2", title) + as_html(pages(first, count, is_key)) for title, first, is_key in own]
    page = parts[0] + "".join(part.replace("<h2>", '<h2 style="page-break-before: always;">', 1) for part in parts[1:])
    document = QTextDocument()
    document.setDefaultStyleSheet(f"body {{ font-size: {10 if columns < 16 else 7}px; }}")
    page = page.replace('<table cellspacing="0">', GRID).replace(' class="number"', f' width="{100 // (columns + 1)}%"')
    document.setHtml(f"<body>{page}</body>")

    def write(buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setCreator("GMM Studio")
        pdf.setResolution(96)
        way = QPageLayout.Orientation.Landscape if columns > UPRIGHT_COLUMNS else QPageLayout.Orientation.Portrait
        pdf.setPageLayout(QPageLayout(QPageSize(QPageSize.PageSizeId.A4), way, QMarginsF(40, 40, 40, 40)))
        document.setPageSize(QSizeF(pdf.width(), pdf.height()))
        document.print_(pdf)

    return in_memory(write)


def write_worksheet(run: Run, iterations: int, variants: int, path: Path) -> Work[None]:
    encode = _pdf if format_of(path, FORMATS) == ".pdf" else worksheet_workbook
    own = sheets(Iteration.of(run), variants)
    yield None
    yield from write_whole(path, encode(own, min(max(iterations, 1), MOST_ITERATIONS)))
