"""Test accuracy of Evoscope and of scikit-learn's usual classifiers, on a folder of tables.

    python benchmarks/accuracy.py FOLDER [--only auto,mlp] [--skip FILE]

Every model gets the same columns and the same stratified 75/25 splits. A `manifest.json` in the
folder may name each file's target, as [{"file": ..., "target": a name, or a position from 1}].
Without one, the suggested target is used. `--only search,mlp` measures a 30 s design search.
"""

import argparse
import json
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from evoscope import EvoClassifier, SearchClassifier, read_table
from evoscope.pipeline import warm_up
from evoscope.settings.registry import algorithms
from evoscope.tables.target import classes_of, suggest_target

PEERS = {
    "mlp": lambda seed: MLPClassifier(random_state=seed),
    "boosting": lambda seed: HistGradientBoostingClassifier(random_state=seed),
    "logistic": lambda seed: LogisticRegression(max_iter=1_000),
}


def classifier(name, seed):
    if name == "search":
        return SearchClassifier(max_seconds=30, random_state=seed)
    if name not in PEERS:
        return EvoClassifier(name, random_state=seed)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    preprocessing = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=categories
    )
    return make_pipeline(preprocessing, PEERS[name](seed))


def load(path, target=None):
    table = read_table(path)
    target = table.names[target - 1] if isinstance(target, int) else target or suggest_target(table)
    inputs = {
        column.name: column.numbers
        if column.kind == "number"
        else np.array([*column.categories.names, "(missing)"], object)[column.categories.codes]
        for column in table.columns
        if column.name != target and not column.left_out
    }
    labels = classes_of(table, table[target]).codes
    return pd.DataFrame(inputs)[labels >= 0], labels[labels >= 0]


def split(X, y, seed):
    stratify = y if np.bincount(y).min() > 1 else None
    return train_test_split(X, y, test_size=0.25, stratify=stratify, random_state=seed)


def measure(name, X, y, splits):
    """The mean test accuracy in percent, and the mean seconds of a fit."""
    results = []
    for seed in range(splits):
        X_train, X_test, y_train, y_test = split(X, y, seed)
        start = time.perf_counter()
        fitted = classifier(name, seed).fit(X_train, y_train)
        results.append((time.perf_counter() - start, 100 * fitted.score(X_test, y_test)))
    seconds, accuracy = np.mean(results, axis=0)
    return accuracy, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--only", type=lambda names: names.split(","), default=[*algorithms(), *PEERS]
    )
    parser.add_argument("--skip", action="append", default=[])
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_args()
    targets = {path.name: None for path in sorted(arguments.folder.iterdir())}
    if (manifest := arguments.folder / "manifest.json").exists():
        targets = {entry["file"]: entry["target"] for entry in json.loads(manifest.read_text())}

    warnings.simplefilter("ignore")
    warm_up()
    names, accuracies, seconds = arguments.only, [], []
    print("| table | rows |", " | ".join(names), "|\n| --- | ---: |", "---: | " * len(names))
    for file in (file for file in targets if file not in arguments.skip):
        X, y = load(arguments.folder / file, targets[file])
        results = [measure(name, X, y, arguments.splits) for name in names]
        accuracies.append([accuracy for accuracy, _ in results])
        seconds.append([took for _, took in results])
        cells = (f"{accuracy:.1f} ({took:.1f} s)" for accuracy, took in results)
        print(f"| {file} | {len(y):,} |", " | ".join(cells), "|", flush=True)
    summary = {"mean": np.mean(accuracies, axis=0), "mean seconds": np.mean(seconds, axis=0)}
    if "mlp" in names:
        gaps = np.array(accuracies) - np.array(accuracies)[:, [names.index("mlp")]]
        summary |= {
            "median gap to mlp": np.median(gaps, axis=0),
            "worst gap to mlp": gaps.min(axis=0),
        }
    for title, figures in summary.items():
        print(f"| **{title}** | |", " | ".join(f"{figure:.1f}" for figure in figures), "|")


if __name__ == "__main__":
    main()
