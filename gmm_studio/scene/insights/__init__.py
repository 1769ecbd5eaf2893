"""Views of why EM works. Each is a figure of the run at the playhead."""
