"""Unpacking within the limits."""

import gzip
import io
import zlib

from evoscope.errors import TableError
from evoscope.limits import MEGABYTE, limits


def check_unpacked(size: int) -> None:
    limits().check("unpacked_mb", size / MEGABYTE, "The file unpacks to")


def gunzip(data: bytes) -> bytes:
    declared = int.from_bytes(data[-4:], "little")
    if declared <= 1_032 * len(data):  # deflate packs no tighter, so a larger claim is damage
        check_unpacked(declared)
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            while block := packed.read(16 * MEGABYTE):
                check_unpacked(unpacked.tell() + unpacked.write(block))
    except (OSError, EOFError, zlib.error):
        raise TableError("The gzip file is damaged or cut short.") from None
    return unpacked.getvalue()
