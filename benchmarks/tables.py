"""How long a large table takes to be ready for training, against pandas and scikit-learn.

    python benchmarks/tables.py [--rows 1000000] [--forms]

Each side runs in a fresh process on the same generated file. Times leave imports out. Memory is
the process's peak, imports included. --forms adds other shapes and formats, and refusals.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np

MEGABYTE = 1_000_000


def mixed_table(rows):
    """30 columns: an id, 14 decimals (4 with gaps), 6 counts, 7 categories, a date, the class."""
    import pandas as pd

    random = np.random.default_rng(0)
    columns = {"id": np.arange(rows)}
    for i in range(14):
        values = random.normal(10 * i, 1 + i, rows).round(3)
        columns[f"measure_{i}"] = np.where(random.random(rows) < 0.03 * (i < 4), np.nan, values)
    for i in range(6):
        columns[f"count_{i}"] = random.integers(0, 10 ** (1 + i % 4), rows)
    for i in range(7):
        columns[f"kind_{i}"] = random.choice([f"level {j}" for j in range(2 + 2 * i)], rows)
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 1_000, rows)
    columns["class"] = random.choice(["yes", "no", "maybe"], rows)
    return pd.DataFrame(columns)


def with_evoscope():
    from evoscope.planning import plan_run
    from evoscope.tables import read_table

    def prepare(path):
        plan = plan_run(read_table(path), {"data": {"target": "class"}})
        return [rows.inputs() for rows in (plan.train, plan.validation, plan.test)]

    return prepare


def with_pandas():
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    def prepare(path):
        read = {".xlsx": lambda: pd.read_excel(path, engine="calamine")}
        marks = {"sep": ";", "decimal": ","} if "comma" in path.name else {}
        table = read.get(path.suffix, lambda: pd.read_csv(path, **marks))()
        table = table.drop(columns=["id", "day"], errors="ignore")
        labels = table.pop("class")
        rest, test = train_test_split(table, test_size=0.2, stratify=labels, random_state=0)
        train, validation = train_test_split(rest, test_size=0.1875, random_state=0)
        numbers = list(table.select_dtypes("number"))
        steps = make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        return [steps.fit_transform(train), steps.transform(validation), steps.transform(test)]

    return prepare


def refusal():
    from evoscope.errors import LimitError
    from evoscope.tables import read_table

    def refuse(path):
        try:
            read_table(path)
        except LimitError:
            return
        raise SystemExit(f"{path.name} was not refused.")

    return refuse


SIDES = {"evoscope": with_evoscope, "pandas": with_pandas, "refusal": refusal}


def measure_here(side, path):
    work = SIDES[side]()
    start, cpu_start = time.perf_counter(), time.process_time()
    work(Path(path))
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    print(json.dumps({"seconds": seconds, "cpu": cpu, "peak": peak_memory()}))


def peak_memory():
    # Linux carries getrusage's peak over from the parent process, which wrote the files.
    if (status := Path("/proc/self/status")).exists():
        return 1_024 * int(status.read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measure(side, path):
    command = [sys.executable, __file__, "--measure", side, str(path)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def compare(title, path):
    ours, theirs, size = measure("evoscope", path), measure("pandas", path), path.stat().st_size
    print(f"{title} ({size / MEGABYTE:,.0f} MB)")
    for side, cost in (("evoscope", ours), ("pandas", theirs)):
        print(
            f"  {side:9}{cost['seconds']:6.2f} s, {cost['cpu']:6.2f} s of CPU, "
            f"{cost['peak'] / MEGABYTE:6,.0f} MB at most ({cost['peak'] / size:.1f}x the file)"
        )
    print(f"  evoscope / pandas: {ratios(ours, theirs)}")
    return ours


def ratios(first, second):
    time, cpu, peak = (first[key] / second[key] for key in ("seconds", "cpu", "peak"))
    return f"{time:.2f}x the time, {cpu:.2f}x the CPU time, {peak:.2f}x the memory"


def main_job(folder, rows):
    table, costs = mixed_table(rows), []
    for count in (rows // 10, rows):
        table[:count].to_csv(folder / "mixed.csv", index=False)
        costs.append(compare(f"{count:,} rows of 30 mixed columns", folder / "mixed.csv"))
    print(f"Ten times the rows: {ratios(costs[1], costs[0])}")
    print("Goals: 2x pandas's time, 8x the file in memory, 12x the cost for ten times the rows.")


def other_forms(folder, rows):
    import pandas as pd

    table = mixed_table(rows // 4)
    table.to_csv(folder / "comma.csv", index=False, sep=";", decimal=",")
    compare(f"{len(table):,} rows with decimal commas", folder / "comma.csv")
    table[: rows // 40].to_excel(folder / "book.xlsx", index=False, engine="openpyxl")
    compare(f"{rows // 40:,} rows in a workbook", folder / "book.xlsx")
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 9_999)).round(3))
    wide.add_prefix("gene_").assign(**{"class": ["a", "b"] * 100}).to_csv(
        folder / "wide.csv", index=False
    )
    compare("200 rows of 10,000 columns", folder / "wide.csv")


def refusals(folder):
    (folder / "rows.csv").write_bytes(b"1.5,2.5,3.5,4.5,5.5,6.5,caf\xe9\n" * 6_000_000)
    (folder / "columns.csv").write_bytes((b"1.5," * 20_000 + b"a\n") * 2_000)
    block = b"1.5,2.5,a\n" * 1_000_000
    (folder / "unpacks.csv.gz").write_bytes(gzip.compress(block) * 210)
    with (
        zipfile.ZipFile(
            folder / "unpacks.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as book,
        book.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as sheet,
    ):
        for _ in range(210):
            sheet.write(block)
    print("Files past a limit (goal: refused within 2 s)")
    for name in ("rows.csv", "columns.csv", "unpacks.csv.gz", "unpacks.xlsx"):
        cost = measure("refusal", folder / name)
        print(f"  {name:16}{cost['seconds']:6.2f} s, {cost['cpu']:6.2f} s of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--forms", action="store_true")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure_here(*arguments.measure)
    else:
        with tempfile.TemporaryDirectory() as name:
            main_job(Path(name), arguments.rows)
            if arguments.forms:
                other_forms(Path(name), arguments.rows)
                refusals(Path(name))
