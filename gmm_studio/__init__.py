"""GMM Studio. `GaussianMixture`, `show`, the command line and the file formats are public; the modules are not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gmm_studio.library.estimator import GaussianMixture
    from gmm_studio.library.showing import show

__version__ = "1.0.0"
__all__ = ["GaussianMixture", "show"]
_HOMES = {"GaussianMixture": "estimator", "show": "showing"}


def __getattr__(name: str) -> Any:
    """They are imported when first used, so that the program starts without them."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gmm_studio' has no attribute {name!r}")
    return getattr(import_module(f"gmm_studio.library.{_HOMES[name]}"), name)
