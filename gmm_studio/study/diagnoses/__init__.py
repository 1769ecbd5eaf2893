"""Reasons not to trust the columns or the fit, in plain words, each with its fix."""
