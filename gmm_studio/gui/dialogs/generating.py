"""Making a table from a mixture whose parameters are typed in."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from gmm_studio.arrays import outer
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.widgets import Chooser, column, plain_text, row, spin
from gmm_studio.messages import UserError, number, tr
from gmm_studio.mixture import Mixture
from gmm_studio.study.written import checked_mixture

USUAL = Mixture(
    np.array([0.6, 0.4]), np.array([[0.0, 0], [4, 2]]), np.array([[[1, 0.6], [0.6, 1]], [[2.25, -0.4], [-0.4, 0.49]]])
)


class GeneratingDialog(Dialog):
    """It begins from the mixture on show, if that has one or two columns."""

    def __init__(self, parent: QWidget, shown: Mixture | None, make: Callable[[Mixture, int, int], object]) -> None:
        super().__init__(parent, tr("Generate data from a mixture"), tr("Generate"))
        mixture = shown if shown and shown.d <= 2 else USUAL
        self._make = make
        self.d = Chooser(
            tr("Columns"),
            tr("How many columns to make"),
            self._arrange,
            [(1, tr("One column")), (2, tr("Two columns"))],
        ).snug()
        self.d.pick(mixture.d)
        self.k = spin(tr("Groups"), tr("How many groups to make"), 1, 12, self._arrange, mixture.k)
        self.rows = spin(tr("Rows"), tr("How many rows to make"), 10, 2_000_000, lambda _: None, 500)
        self.seed = spin(tr("Seed"), tr("The same seed gives the same table"), 0, 10**6, lambda _: None)
        self.table = QTableWidget(12, 6)
        self.table.setAccessibleName(tr("Components"))
        names = [tr("Mean of {name}", name=axis) for axis in "xy"], [tr("SD of {name}", name=axis) for axis in "xy"]
        self.table.setHorizontalHeaderLabels(
            [tr("Share"), names[0][0], names[1][0], names[0][1], names[1][1], tr("Correlation")]
        )
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for k in range(12):
            values = [0.3, 3.0 * k, 1, 3.0 * (k % 3), 1, 0]
            if k < mixture.k:
                spreads = mixture.spreads[k]
                values[: 1 + 2 * mixture.d] = mixture.weights[k], *np.column_stack([mixture.means[k], spreads]).ravel()
                values[5] = mixture.covariances[k, 0, -1] / spreads.prod() if mixture.d == 2 else 0
            for place, value in enumerate(values):
                self.table.setItem(k, place, QTableWidgetItem(f"{float(number(value)):g}"))
        self.message = plain_text(
            tr("Shares are scaled to add up to 1. The true groups are drawn faintly under the fit."),
            "faint",
            wrap=True,
        )
        fields = [part for box in (self.k, self.rows, self.seed) for part in (plain_text(box.accessibleName()), box)]
        self.setLayout(
            column(row(self.d, *fields, None), self.table, self.message, self.buttons, grow=self.table, margin=10)
        )
        self.resize(680, 340)
        self._arrange()

    def _arrange(self, *_: object) -> None:
        for k in range(self.table.rowCount()):
            self.table.setRowHidden(k, k >= self.k.value())
        for place in (3, 4, 5):
            self.table.setColumnHidden(place, self.d.value == 1)

    def mixture(self) -> Mixture:
        d = self.d.value
        try:
            cells = np.array(
                [
                    [float(self.table.model().index(k, place).data()) for place in range(6)]
                    for k in range(self.k.value())
                ]
            )
        except ValueError:
            raise UserError("Type a number, such as 12.5.") from None
        spreads = cells[:, 2 : 2 * d + 1 : 2]
        if not (
            (cells[:, 0] > 0).all()
            and (spreads > 0).all()
            and (np.abs(cells) < 1e30).all()
            and (d == 1 or (np.abs(cells[:, 5]) < 1).all())
        ):
            raise UserError("Shares and SDs must be above 0, and correlations between −1 and 1.")
        covariances = outer(spreads, spreads) * np.where(np.eye(d), 1, cells[:, 5, None, None])
        return checked_mixture(
            {"weights": cells[:, 0] / cells[:, 0].sum(), "means": cells[:, 1 : 2 * d : 2], "covariances": covariances}
        )

    def accept(self) -> None:
        try:
            self._make(self.mixture(), self.rows.value(), self.seed.value())
        except UserError as error:
            self.message.setText(str(error))
            self.message.setStyleSheet("font-weight: 600; color: palette(text)")
        else:
            super().accept()
