"""The window."""

import gmm_studio.render  # noqa: F401  (it tells pyqtgraph which Qt to use)
