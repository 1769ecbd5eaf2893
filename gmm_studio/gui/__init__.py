"""The window. The only package that imports Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # pyqtgraph would prefer PyQt6 where both are installed
