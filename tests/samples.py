"""Small generated tables, and runs on them."""

import numpy as np
import pandas as pd

from evoscope import train
from evoscope.settings.presets import merged


def blobs(rows=120, classes=3, seed=0, spread=0.5):
    """Classes around points of a circle, in columns x and y; the target is `kind`."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    angles = 2 * np.pi * labels / classes
    x, y = 2 * np.array([np.cos(angles), np.sin(angles)]) + random.normal(0, spread, (2, rows))
    return pd.DataFrame({"x": x, "y": y, "kind": [f"c{label}" for label in labels]})


def lopsided(rows=3_000, rare=0.05, seed=0):
    """A rare class that overlaps the common one, so that the likelier class is seldom it."""
    random = np.random.default_rng(seed)
    is_rare = random.random(rows) < rare
    x, y = random.normal(size=(2, rows)) + 0.9 * is_rare
    return pd.DataFrame({"x": x, "y": y, "kind": np.where(is_rare, "ill", "well")})


def mixed(rows=150, seed=0):
    """Numbers and categories with gaps."""
    random, frame = np.random.default_rng(seed), blobs(rows, seed=seed)
    frame["colour"] = random.choice(["red", "green", "Blue", None], rows)
    frame["income"] = random.lognormal(10, 1, rows).round(2)
    frame.loc[random.random(rows) < 0.1, "x"] = np.nan
    return frame


def settings(algorithm="pso", **changes):
    """A brief run's settings."""
    algorithm = {"name": algorithm} if isinstance(algorithm, str) else algorithm
    brief = {
        "data": {"target": "kind"},
        "network": {"hidden": [5]},
        "algorithm": {"population": 16} | algorithm,
        "stop": {"max_iterations": 20},
    }
    return merged(brief, changes)


def run(algorithm="pso", table=None, **changes):
    return train(blobs() if table is None else table, settings(algorithm, **changes))
