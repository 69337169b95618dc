"""The file format of saved modules and cache entries.

The magic bytes, a little-endian u32 version, the SHA-256 of the rest, then the rest, compressed by zlib:
a u64 length, that many bytes of JSON, and named blobs end to end. The JSON is an object with `contents`,
and `blobs`, which lists each name with its size.
"""

from __future__ import annotations

import hashlib
import json
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

MAGIC = b"\x89xmir\r\n\x1a"
VERSION = 2
"""2 has added generic kernels, their instances and the winners of tuning to saved modules."""
_HEADER = struct.Struct("<8sI32s")


class Container(NamedTuple):
    contents: dict[str, Any]
    blobs: Mapping[str, bytes]


def encode(container: Container, *, level: int = 6) -> bytes:
    sizes = [(name, len(blob)) for name, blob in container.blobs.items()]
    index = json.dumps({"contents": container.contents, "blobs": sizes}, separators=(",", ":")).encode()
    body = zlib.compress(
        b"".join([len(index).to_bytes(8, "little"), index, *container.blobs.values()]), level
    )
    return _HEADER.pack(MAGIC, VERSION, hashlib.sha256(body).digest()) + body


def decode(data: bytes) -> Container:
    """Raises ValueError, with a message for the user."""
    if not data.startswith(MAGIC):
        raise ValueError("this is not a module that xmir.save wrote")
    if len(data) < _HEADER.size:
        raise ValueError("the file is damaged: it is cut short")
    _, version, digest = _HEADER.unpack_from(data)
    if version > VERSION:
        raise ValueError(
            f"the file is from a newer xmir: it has format {version}, and this one reads up to {VERSION}"
        )
    body = data[_HEADER.size :]
    if not version or hashlib.sha256(body).digest() != digest:
        raise ValueError("the file is damaged: its checksum is wrong")
    try:
        body = zlib.decompress(body)
        position = 8 + int.from_bytes(body[:8], "little")
        index = json.loads(body[8:position])
        blobs: dict[str, bytes] = {}
        for name, size in index["blobs"]:
            blobs[name], position = body[position : position + size], position + size
        return Container(dict(index["contents"]), blobs)
    except (zlib.error, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"the file is damaged: {error}") from None
