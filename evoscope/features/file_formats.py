"""Settle how a file writes its numbers, which need not be as the training file did."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import pyarrow as pa

from evoscope.arrays import Mask
from evoscope.features.feature import Feature, NumberFeature
from evoscope.tables.cells import Cells, is_among, is_text, sample_of_pieces
from evoscope.tables.number_formats import HINT_CELLS, DecimalHint, decimal_hint, guess_format
from evoscope.tables.numbers import NumberFormat
from evoscope.tables.widths import narrow_cells


def settle_formats(
    features: Sequence[tuple[Feature, str]],
    columns: Mapping[str, Iterable[Cells]],
    hints: Mapping[str, DecimalHint],
    mark_was_set: bool,
) -> tuple[dict[str, NumberFormat], bool]:
    """The format for each column of numbers, and whether any cell is unreadable even so.

    Each feature comes with its name in the file, and each column comes in pieces.
    """
    numbers = {name: feature for feature, name in features if isinstance(feature, NumberFeature)}
    marks = {name: feature.number_format.decimal for name, feature in numbers.items()}
    may_have_mixed = mark_was_set or len(set(marks.values())) > 1

    @cache
    def is_news(hint: DecimalHint) -> bool:
        """If the training file may have had both marks, only columns that changed theirs count."""
        if hint.source != "file" or not may_have_mixed:
            return hint.source != "guess"
        others = [columns[name] for name in numbers if hint.mark not in marks[name]]
        samples = [sample_of_pieces(column.__iter__, HINT_CELLS) for column in others]
        return decimal_hint(samples, hint.mark) == hint

    formats, any_fails = {}, False
    for name, feature in numbers.items():
        has_moved = hints[name].mark not in marks[name] and is_news(hints[name])
        formats[name], fails = _settle(feature, columns[name], hints[name], has_moved)
        any_fails |= fails
    return formats, any_fails


def _settle(
    feature: NumberFeature, column: Iterable[Cells], hint: DecimalHint, has_moved: bool
) -> tuple[NumberFormat, bool]:
    """Leave the trained format only if it fails or the decimal mark has moved, and only if sure."""
    trained, missing = feature.number_format, feature.missing

    def texts() -> Iterator[Cells]:
        return map(narrow_cells, filter(is_text, column))

    def failing(number_format: NumberFormat, text: Cells) -> Mask:
        return number_format.read(text, missing)[1]

    fails = any(failing(trained, text).any() for text in texts())
    if not (fails or (has_moved and any(map(len, texts())))):
        return trained, False
    filled = sample_of_pieces(lambda: (text.filter(~is_among(text, missing)) for text in texts()))
    failed = sample_of_pieces(lambda: (text.filter(failing(trained, text)) for text in texts()))
    guess, doubt = guess_format(pa.concat_arrays([filled, failed]), hint)
    # A new unit or percent sign may mean another scale.
    harmless = [s for s in guess.symbols if not any(c.isalpha() or c in "%‰" for c in s)]
    symbols = tuple(sorted({*harmless, *trained.symbols}))
    own = NumberFormat(decimal=guess.decimal, thousands=guess.thousands, symbols=symbols)
    is_certain = has_moved and hint.source != "file"
    losses = ((failing(own, text) & ~failing(trained, text)).any() for text in texts())
    if is_certain or (doubt is None and not any(losses)):
        return own, any(failing(own, text).any() for text in texts())
    return trained, fails
