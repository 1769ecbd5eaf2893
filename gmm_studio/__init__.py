"""GMM Studio. The command line and the file formats are public; the Python modules are not."""

__version__ = "1.0.0"
