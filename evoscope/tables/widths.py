"""Full-width digits, signs and letters, as Japanese and Chinese keyboards type them.

In a number they count as their ASCII twins. Unicode's own NFKC would also turn 10² into 102.
"""

import pyarrow as pa
import pyarrow.compute as pc

from evoscope.tables.cells import Cells, is_text

_ASCII_TWINS = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_WIDE = f"[{chr(min(_ASCII_TWINS))}-{chr(max(_ASCII_TWINS))}]"


def narrow(text: str) -> str:
    return text if text.isascii() else text.translate(_ASCII_TWINS)


def narrow_cells(cells: Cells) -> Cells:
    if not is_text(cells) or pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    is_wide = pc.match_substring_regex(cells, _WIDE)
    wide = cells.filter(is_wide).dictionary_encode()
    twins = pa.array(map(narrow, wide.dictionary.to_pylist()), pa.string())
    return pc.replace_with_mask(cells, is_wide, twins.take(wide.indices)) if len(wide) else cells
