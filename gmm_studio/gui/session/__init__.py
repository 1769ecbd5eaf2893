"""The open study, the playhead, and the jobs that run behind the window."""
