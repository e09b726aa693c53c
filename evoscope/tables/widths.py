"""Full-width digits, signs and letters, as Japanese and Chinese keyboards type them.

In a number they count as their ASCII twins. Unicode's own NFKC would also turn 10² into 102.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evoscope.tables.cells import Cells, is_text

_ASCII_TWINS = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_WIDE = f"[{chr(min(_ASCII_TWINS))}-{chr(max(_ASCII_TWINS))}]"
#: In UTF-8 each of them starts with this, which no commoner character has.
_FIRST_BYTE = 0xEF


def narrow(text: str) -> str:
    return text if text.isascii() else text.translate(_ASCII_TWINS)


def narrow_cells(cells: Cells) -> Cells:
    if not (is_text(cells) and len(cells) and _largest_byte(cells) >= _FIRST_BYTE):
        return cells
    is_wide = pc.match_substring_regex(cells, _WIDE)
    wide = cells.filter(is_wide).dictionary_encode()
    twins = pa.array(map(narrow, wide.dictionary.to_pylist()), pa.string())
    return pc.replace_with_mask(cells, is_wide, twins.take(wide.indices)) if len(wide) else cells


def _largest_byte(text: Cells) -> int:
    """Arrow's own tests go cell by cell, and would add a fifth to the time that a file takes."""
    _, offsets, data = text.buffers()
    places = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    return int(np.frombuffer(data, np.uint8)[places[0] : places[-1]].max(initial=0))
