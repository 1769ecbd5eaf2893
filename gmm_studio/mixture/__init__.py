"""Gaussian mixtures, EM and K-Means, in numpy."""
