"""ARFF, Weka's format."""

import csv
import re

import arff

from evoscope.errors import TableError
from evoscope.limits import limits
from evoscope.tables.grid import Grid, text_cells

_ATTRIBUTE = re.compile(
    r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(\{[^}]*\}|\w*).*"""
)
_NUMBERS = ("numeric", "real", "integer")


def read_arff(data: bytes) -> Grid:
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    declarations, *rest = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    attributes = _ATTRIBUTE.findall(declarations)
    if not attributes or not rest:
        raise TableError("The ARFF file has no @attribute lines, or no @data line.")
    limits().check_shape(rest[0].count("\n") - 1, len(attributes))

    # liac-arff refuses dates, ranges and undeclared values, and cuts fractions off integers, so it
    # is told that all is text. Only a sparse row needs the categories: it leaves out the first.
    sparse = bool(re.search(r"\n[ \t]*\{", rest[0]))
    lines = [
        f"@attribute column{i} {' '.join(kind.split()) if sparse and '{' in kind else 'string'}"
        for i, (_, kind) in enumerate(attributes)
    ]
    lines += [""] * (declarations.count("\n") - len(lines) - 1)  # errors keep their line numbers
    body = re.sub(r",[ \t]*\n", "\n", rest[0] + "\n")
    try:
        rows = arff.loads("\n".join(["@relation table", *lines, "@data"]) + body)["data"]
    except arff.ArffException as error:
        raise TableError(
            f"Line {error.line:,} of the ARFF file does not fit the {len(attributes)} attributes "
            "that it declares."
        ) from None
    except (ValueError, csv.Error) as error:
        raise TableError(f"The ARFF file cannot be read: {error}.") from None
    return Grid(
        [text_cells(row[i] for row in rows) for i in range(len(attributes))],
        [name for name, _ in attributes],
        declared_categories={i for i, (_, kind) in enumerate(attributes) if "{" in kind},
        real_numbers={i for i, (_, kind) in enumerate(attributes) if kind.lower() in _NUMBERS},
    )
