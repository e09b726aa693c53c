"""ARFF, Weka's format."""

import re

import arff

from evoscope.errors import TableError
from evoscope.limits import limits
from evoscope.tables.grid import Grid, text_cells

_ATTRIBUTE = rb"(?im)^([ \t]*@attribute)"
_NAME = rb"""('[^'\n]*'|"[^"\n]*"|[^\s{]+)"""


def read_arff(data: bytes) -> Grid:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    limits().check_shape(data.count(b"\n"), len(re.findall(_ATTRIBUTE, data)))
    # Weka allows tabs and dates here, and liac-arff does not.
    data = re.sub(_ATTRIBUTE + rb"[ \t]+" + _NAME + rb"[ \t]*", rb"\1 \2 ", data)
    data = re.sub(_ATTRIBUTE + rb" " + _NAME + rb" date\b.*", rb"\1 \2 string", data)
    try:
        relation = arff.loads(data.decode())
    except (arff.ArffException, ValueError) as error:
        raise TableError(f"The ARFF file cannot be read. {error}") from None
    names, kinds = zip(*relation["attributes"], strict=True)
    return Grid(
        [text_cells(row[i] for row in relation["data"]) for i in range(len(names))],
        list(names),
        declared_categories={i for i, kind in enumerate(kinds) if isinstance(kind, list)},
        real_numbers={i for i, kind in enumerate(kinds) if kind in ("NUMERIC", "REAL", "INTEGER")},
    )
