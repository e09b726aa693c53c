"""From bytes in a user's encoding to UTF-8."""

import codecs

import charset_normalizer

from evoscope.errors import TableError, quoted


def as_utf8(data: bytes, encoding: str) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    if encoding == "auto":
        known = ["utf_8", "utf_16", "cp1252"]
        matches = charset_normalizer.from_bytes(data, cp_isolation=known, threshold=1.0)
        # Its own ranking, by how much like prose the text is, often garbles UTF-8 such as "5 €".
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        text, encoding = (str(best), best.encoding) if best else ("\0", encoding)
    else:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise TableError(f"There is no encoding {quoted(encoding)}.") from None
        except ValueError:
            raise TableError(f"The file is not in the encoding {quoted(encoding)}.") from None
    start = text[:10_000]
    if sum(c < " " and c not in "\t\r\n" for c in start) > 0.05 * len(start):
        raise TableError(
            "The file is binary, or text in an unusual encoding. Use CSV, xlsx, xls, ods, ARFF or "
            "Parquet, or set the encoding."
        )
    if encoding == "utf_8":  # spare a large file its copy
        return data.removeprefix(codecs.BOM_UTF8), encoding
    return text.removeprefix("\ufeff").encode(errors="replace"), encoding
