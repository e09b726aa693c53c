"""From a file to a typed table.

A format turns bytes into a `Grid` of cells. One pass, the same for all formats, then finds the
table in the grid (`layout`) and what each column holds (`kinds`).
"""

from evoscope.tables.reader import read_table
from evoscope.tables.table import Column, Table

__all__ = ["Column", "Table", "read_table"]
