"""Simulated tables for the manual's recipes. Their truth is in the constants here."""

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array

Columns = dict[str, Array | list[str]]

SITES = "Hill", "Lake", "River", "Town"
PREVALENCES = {
    "antigen A": (0.035, 0.12, 0.3, 0.55),
    "antigen B": (0.2, 0.2, 0.25, 0.2),
    "antigen C": (0.02, 0.4, 0.1, 0.05),
}
DETECTION_LIMIT = 5

MONTHS = "March", "May", "July", "September", "November"
COHORTS = (0.5, 9.0, 1.1), (0.33, 19.0, 0.8), (0.17, 28.0, 0.55)  # the share, the length in March, and a month's growth
SPREAD_OF_LENGTH = 0.085  # of the mean

MARKERS = "CD3", "CD4", "CD8", "CD19", "CD56", "CD14"
POPULATIONS = ("CD3", "CD4"), ("CD3", "CD8"), ("CD19",), ("CD56",)  # the markers that each has
SHARES = {"control": (0.45, 0.25, 0.15, 0.1, 0.05), "treated": (0.3, 0.38, 0.12, 0.15, 0.05)}  # debris is last
COFACTOR = 150

SCALES = "anxiety", "low mood", "stress", "support", "coping", "activity"
PROFILES = (0.5, (12, 11, 14, 27, 26, 24), 62), (0.3, (21, 16, 24, 24, 19, 22), 53), (0.2, (25, 26, 25, 14, 15, 13), 41)


def antibodies(rng: Generator) -> Columns:
    """Two hundred people at each site, and forty negative controls. Titres are log-normal, with a lower limit."""
    sites = np.repeat(np.arange(len(SITES) + 1), [200] * len(SITES) + [40])
    columns: Columns = {
        "site": [(*SITES, "")[site] for site in sites],
        "control": ["negative" if site == len(SITES) else "" for site in sites],
    }
    for name, prevalences in PREVALENCES.items():
        is_positive = rng.random(len(sites)) < np.append(prevalences, 0)[sites]
        titres = np.exp(np.where(is_positive, rng.normal(5.2, 0.8, len(sites)), rng.normal(2.6, 0.7, len(sites))))
        columns[name] = [f"<{DETECTION_LIMIT}" if titre < DETECTION_LIMIT else f"{titre:.1f}" for titre in titres]
    return columns


def cohorts(rng: Generator) -> Columns:
    """Counts in classes of 1 cm, down, and months, across."""
    edges = np.arange(5, 45)
    shares, first, growth = np.array(COHORTS).T
    columns: Columns = {"length": [f"{low}-{low + 1}" for low in edges[:-1]]}
    for visit, month in enumerate(MONTHS):
        means = (first + 2 * visit * growth)[rng.choice(len(shares), 500, p=shares)]
        columns[month] = np.histogram(rng.normal(means, SPREAD_OF_LENGTH * means), edges)[0]
    return columns


def cells(rng: Generator) -> Columns:
    """Each population is normal on the asinh scale, and the debris is even on it."""
    has = np.array([[marker in own for marker in MARKERS] for own in (*POPULATIONS, ())])
    kinds = np.concatenate([rng.choice(len(has), 15_000, p=shares) for shares in SHARES.values()])
    values = rng.normal(np.where(has, 3.6, 0.2)[kinds], np.where(has, 0.35, 0.5)[kinds])
    is_debris = kinds == len(POPULATIONS)
    values[is_debris] = rng.uniform(-1.8, 5.2, (is_debris.sum(), len(MARKERS)))
    recorded = (COFACTOR * np.sinh(values)).round(1)
    return {"condition": np.repeat(list(SHARES), 15_000).tolist(), **dict(zip(MARKERS, recorded.T))}


def scores(rng: Generator) -> Columns:
    """Three latent profiles with equal variances, which differ in an outcome."""
    shares, means, outcomes = zip(*PROFILES)
    kinds = rng.choice(len(shares), 600, p=np.array(shares))
    return {
        "id": np.arange(1, len(kinds) + 1),
        **dict(zip(SCALES, rng.normal(np.array(means)[kinds], 4.2).round(1).T)),
        "wellbeing": rng.normal(np.array(outcomes)[kinds], 10).round(),
        "employed": np.where(rng.random(len(kinds)) < np.array([0.8, 0.7, 0.5])[kinds], "yes", "no").tolist(),
    }
