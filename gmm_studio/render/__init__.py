"""Paints scenes with Qt, on the screen or on a page. With `gui`, the only importer of Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # pyqtgraph would prefer PyQt6 where both are installed
