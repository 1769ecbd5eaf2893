"""The Explain tab, and the tab with one row's arithmetic."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import theme, widgets
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import HtmlView, button, column, plain_text, row
from gmm_studio.messages import number, tr
from gmm_studio.mixture import GroupedMixture
from gmm_studio.render.text import Formula, typeset
from gmm_studio.results.blocks import Listing, table_html, tag
from gmm_studio.scene.explanation import FLOW, Explanation, arithmetic, explain, from_log, row_words
from gmm_studio.scene.playhead import Phase, phase_at
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.runs.groups import component_names, partition_of

GAP = 28
REACH = 4  # pixels about a symbol, within which the mouse points at it
SYMBOLS = {"π": "share", "μ": "mean", "σ": "spread", "Σ": "spread", "γ": "row", "x": "row"}


class Formulas(QWidget):
    """Formulas flowed into centred lines, and shrunk if they must be."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.typeset: list[Formula] = []
        self.setMouseTracking(True)

    @property
    def images(self) -> list[QImage]:
        return [formula.image for formula in self.typeset]

    def symbols(self) -> Iterator[tuple[str, QRectF]]:
        """Those that stand for something on the plot, with their places here."""
        for box, formula in zip(self.boxes(), self.typeset):
            scale = box.width() / formula.image.deviceIndependentSize().width()
            placed = QTransform(scale, 0, 0, scale, box.left(), box.top())
            for character, place in formula.characters:
                if character in SYMBOLS:
                    yield character, placed.mapRect(place).adjusted(-REACH, -REACH, REACH, REACH)

    def boxes(self) -> Iterator[QRectF]:
        lines: list[list[QImage]] = []
        for image in self.images:
            if not lines or _width([*lines[-1], image]) > self.width() * 1.1:
                lines.append([])
            lines[-1].append(image)
        if not lines:
            return
        heights = [max(image.deviceIndependentSize().height() for image in line) + 4 for line in lines]
        scale = min(1, self.height() / sum(heights), self.width() / max(map(_width, lines)))
        top = (self.height() - sum(heights) * scale) / 2
        for line, height in zip(lines, heights):
            left = (self.width() - (_width(line) - GAP) * scale) / 2
            for image in line:
                size = image.deviceIndependentSize() * scale
                yield QRectF(left, top + (height * scale - size.height()) / 2, size.width(), size.height())
                left += size.width() + GAP * scale
            top += height * scale

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for character, place in self.symbols():
                if SYMBOLS[character] == self.session.interaction.lit:
                    painter.fillRect(place, theme.current().colour("accent", 0.2))
            for box, image in zip(self.boxes(), self.images):
                painter.drawImage(box, image)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointed = (SYMBOLS[character] for character, place in self.symbols() if place.contains(event.position()))
        self._light(next(pointed, ""))

    def leaveEvent(self, event: QEvent) -> None:
        self._light("")

    def _light(self, meaning: str) -> None:
        self.session.viewing.point(lit=meaning)
        self.update()


def _width(images: list[QImage]) -> float:
    return sum(image.deviceIndependentSize().width() + GAP for image in images)


class ExplainPanel(QWidget):
    """The steps of EM, with the current one's formulas."""

    def __init__(self, session: Session, show_derivation: Callable[[], object]) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "learning")
        self.steps = {phase: plain_text(tr(title), "step") for phase, title in FLOW.items()}
        flow = row(spacing=3)
        for place, step in enumerate(self.steps.values()):
            step.setAlignment(Qt.AlignmentFlag.AlignCenter)
            flow.addWidget(step, 1)
            flow.addWidget(plain_text(" " if place == len(FLOW) - 1 else "→", "faint"))
        flow.addWidget(button(tr("Why?"), tr("Where the M-step comes from"), show_derivation))
        self.sentence = plain_text(wrap=True)
        self.formulas = Formulas(session)
        self.shown: Explanation | None = None
        self.setLayout(
            column(
                widgets.framed(
                    "paper", column(flow, self.sentence, self.formulas, grow=self.formulas, margin=6, spacing=4)
                )
            )
        )
        self.redraw = Redraw(self, session, self._plan, self._show, wait=60, slow=True)
        session.moved.connect(self._light)

    def _light(self) -> None:
        """At once, since typesetting lags behind the playhead. The words of another step go meanwhile."""
        shown = self.session.shown
        phase = self.shown and self.shown.phase
        if shown.run and not shown.draft and self.isVisible():
            phase = phase_at(shown.run, self.session.player.position, self.session.view.half_steps)
            phase = Phase.REPEAT if self.session.shows_repeat else phase
        for own, step in self.steps.items():
            widgets.set_kind(step, "lit" if own is phase else "step")
        if self.shown and self.shown.phase is not phase:
            self.sentence.clear()
            self.formulas.typeset = []
            self.formulas.update()

    def _plan(self) -> Callable[[], tuple[Explanation, list[Formula]]] | None:
        request = self.session.plot_request()
        colours = theme.current()
        if not request or not (
            found := explain(request, self.session.interaction.selected_component or 0, self.session.shows_repeat)
        ):
            return None
        return lambda: (
            found,
            [typeset(text, colours.ink, round(colours.font_pixels * 1.35)) for text in found.formulas],
        )

    def _show(self, made: tuple[Explanation, list[Formula]] | None) -> None:
        self.shown, self.formulas.typeset = made or (None, [])
        self.sentence.setText(
            self.shown.sentence if self.shown else tr("Fit first, and each step is explained here with its numbers.")
        )
        self.formulas.update()
        self._light()


def row_html(request: PlotRequest) -> str:
    snapshot = request.snapshot
    assert snapshot and request.selected is not None
    prepared = request.projections.prepared
    place = int(request.selected[0])
    mixture = snapshot.colouring or snapshot.curves
    grouped = GroupedMixture(mixture, partition_of(request.groups))
    winner = int(grouped.posterior(prepared.data.take([place]))[0].argmax())
    sums = arithmetic(request, mixture, place)
    names = component_names(request.groups) | ({mixture.k: request.palette.names[-1]} if grouped.has_background else {})
    lines = []
    for component, name in names.items():
        group = grouped.group_of(component) if component < mixture.k else grouped.count
        weight = sums.weights[component]
        term = sums.log_terms[component]
        share = _pointed(f"{sums.responsibilities[component]:.4f}", group == winner)
        lines.append([name, f"{weight:.4f}", from_log(sums.log_densities[component]), from_log(term), share])
        if sums.distances is not None and group < len(sums.distances):
            lines[-1].append(_pointed(number(sums.distances[group]), group == sums.distances.argmin()))
    density = tr("Density") if mixture.d else tr("Probability of its answers")
    headings = [tr("Component"), tr("Share π"), density, tr("Product"), tr("Responsibility")]
    if sums.distances is not None:
        headings.append(tr("K-Means distance"))
    row = row_words(prepared, place)
    if winner == grouped.count:
        title = tr("Row {row} ({cells}) goes to the background.", **row)
    else:
        title = tr("Row {row} ({cells}) goes to group {name}.", name=request.palette.names[winner], **row)
    return tag("p", title) + table_html(Listing(headings, [*lines, [tr("Sum"), "1", "", from_log(sums.log_sum), "1"]]))


def _pointed(text: str, wins: object) -> str:
    return f"{text} ◀" if wins else text


class RowPage(HtmlView):
    """The selected row's arithmetic."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("One row"))
        self.session = session
        self.setProperty("manual", "learning")
        self.redraw = Redraw(self, session, self._plan, self.show_html, 60)

    def _plan(self) -> Callable[[], str]:
        request = self.session.plot_request()
        if request and request.snapshot and request.selected is not None and len(request.selected):
            return lambda: row_html(request)
        return lambda: tag("i", tr("After a fit, click a row in the plot or the table to see its arithmetic."))
