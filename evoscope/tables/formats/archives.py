"""Unpacking within the limits."""

import gzip
import io
import zipfile
import zlib
from typing import IO

from evoscope.errors import TableError, listed, quoted
from evoscope.limits import MEGABYTE, limits

#: What `zipfile` raises on an archive that is damaged, locked or packed in an unknown way.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, UnicodeDecodeError)
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}


def check_unpacked(size: int) -> None:
    limits().check("unpacked_mb", size / MEGABYTE, "The file unpacks to")


def gunzip(data: bytes) -> bytes:
    declared = int.from_bytes(data[-4:], "little")
    if declared <= 1_032 * len(data):  # deflate packs no tighter, so a larger claim is damage
        check_unpacked(declared)
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            return _unpack(packed)
    except (OSError, EOFError, zlib.error):
        raise TableError("The gzip file is damaged or cut short.") from None


def unzip(data: bytes) -> bytes:
    """The one file in a zip archive. A workbook, which is such an archive too, stays as it is."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked(sum(part.file_size for part in archive.infolist()))
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return data
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if len(names) != 1:
                held = listed([quoted(name) for name in names]) or "no file"
                raise TableError(f"The zip archive holds {held}. Unpack it and choose one table.")
            with archive.open(names[0]) as packed:
                return _unpack(packed)
    except ZIP_ERRORS:
        raise TableError(
            "The workbook or zip archive is damaged, cut short or locked by a password."
        ) from None


def _unpack(packed: IO[bytes] | gzip.GzipFile) -> bytes:
    unpacked, lines = io.BytesIO(), 0
    while block := packed.read(16 * MEGABYTE):
        unpacked.write(block)
        lines += block.count(b"\n")
        check_unpacked(unpacked.tell())
        if len(block) == 16 * MEGABYTE:  # a large file reaches this limit much sooner
            limits().check("rows", lines - 1, "The table has")
    return unpacked.getvalue()
