"""Open compressed files and archives, told by content, as streams of bytes."""

import bz2
import codecs
import io
import lzma
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, Literal

from backports import zstd
from isal import igzip_lib

from chatterscope.errors import UserError

BLOCK_BYTES = 1 << 20
HEAD_BYTES = 1 << 16
MAX_ARCHIVE_DEPTH = 5
MAX_RECORD_BYTES = 16 << 20
TOO_LARGE = f"larger than the limit of {MAX_RECORD_BYTES >> 20} MB a record"

_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[], Any]] = {
    (b"\x1f\x8b",): lambda: igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP),
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.BZ2Decompressor,
    (b"\xfd7zXZ\x00",): lzma.LZMADecompressor,
    # The second mark opens the skippable frame that pzstd writes first.
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): lambda: zstd.ZstdDecompressor(
        options={zstd.DecompressionParameter.window_log_max: 31}
    ),
}
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
    lzma.LZMAError,
    zstd.ZstdError,
    igzip_lib.IsalError,
)


class CutShort(Exception):
    """Raised by a stream after its last good byte, when more should have followed."""

    reason = "the file is cut short or damaged here"


class Unreadable(UserError):
    """A file that cannot be opened as what its first bytes say it is."""


@dataclass
class Member:
    """One plain file: a file on disk, its decompressed content, or an entry of an archive."""

    name: str
    kind: Literal["text", "parquet", "workbook"]
    head: bytes
    blocks: Iterator[bytes]
    path: Path | None = None

    def seekable(self) -> IO[bytes]:
        return self.path.open("rb") if self.path else io.BytesIO(b"".join(self.blocks))


def members(
    path: Path, encoding: str = "utf-8", on_read: Callable[[bytes], object] = len
) -> Iterator[Member]:
    """Every plain file inside `path`, with text as UTF-8. `on_read` hears of each raw block."""

    def raw_blocks() -> Iterator[bytes]:
        with path.open("rb") as file:
            # Small reads, because a decompressor drops the output of a read that hits damage.
            while block := file.read(HEAD_BYTES):
                on_read(block)
                yield block

    raw = raw_blocks()
    try:
        for member in _unpack(str(path), raw, path, 0):
            if member.kind == "text":
                member.head, member.blocks = _peek(_as_utf8(member.blocks, encoding))
            yield member
        deque(raw, maxlen=0)  # so that `on_read` hears of a file that was read by seeking
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from None


def joined(blocks: Iterator[bytes], size: int) -> Iterator[bytes]:
    """The same bytes in blocks of at least `size`, but for the last."""
    held: list[bytes] = []
    total = 0
    try:
        for block in blocks:
            held.append(block)
            total += len(block)
            if total >= size:
                yield b"".join(held)
                held, total = [], 0
    except CutShort:
        yield b"".join(held)
        raise
    yield b"".join(held)


def whole_lines(blocks: Iterator[bytes], size: int) -> Iterator[bytes | None]:
    """Blocks that end at a line end, spelled `\\n`. None stands for a line past the size limit.

    Only the last block may lack its line end. A cut stream's unfinished line is dropped.
    """
    rest = b""
    overlong = False
    for block in joined(blocks, size):
        block = rest + block
        # A final \r waits for the \n that may follow it.
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
        lines, rest = block[:end], block[end:]
        if b"\r" in lines:
            lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if lines and (overlong or lines.find(b"\n") > MAX_RECORD_BYTES):
            yield None
            lines, overlong = lines.partition(b"\n")[2], False
        if lines:
            yield lines
        if len(rest) > MAX_RECORD_BYTES:
            rest, overlong = b"", True
    if overlong:
        yield None
    elif rest:
        yield rest.replace(b"\r", b"\n")


def _unpack(name: str, blocks: Iterator[bytes], path: Path | None, depth: int) -> Iterator[Member]:
    if depth > MAX_ARCHIVE_DEPTH:
        raise UserError(f"{name} is packed more than {MAX_ARCHIVE_DEPTH} levels deep: unpack it.")
    head, blocks = _peek(blocks)
    member = Member(name, "text", head, blocks, path)
    for marks, decompressor in _DECOMPRESSORS.items():
        if head.startswith(marks):
            yield from _unpack(name, _decompressed(blocks, decompressor), None, depth + 1)
            return
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        yield from _tar_members(member, depth)
    elif head.startswith(b"PK\x03\x04"):
        yield from _zip_members(member, depth)
    else:
        if head.startswith(b"PAR1"):
            member.kind = "parquet"
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            member.kind = "workbook"
        yield member


def _peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    blocks = joined(blocks, HEAD_BYTES)
    head = next(blocks)
    return head[:HEAD_BYTES], chain([head], blocks)


def _decompressed(blocks: Iterator[bytes], start: Callable[[], Any]) -> Iterator[bytes]:
    """Unlike the libraries' file objects, this gives every byte that came before a cut."""
    stream = start()
    for data in blocks:
        while data or not (stream.eof or stream.needs_input):
            if stream.eof:  # concatenated streams, perhaps with padding between
                if not (data := data.lstrip(b"\0")):
                    break
                stream = start()
            try:
                plain = stream.decompress(data, BLOCK_BYTES)
            except _DAMAGE:
                raise CutShort from None
            yield plain
            data = stream.unused_data if stream.eof else b""
    if not stream.eof:
        raise CutShort


def _as_utf8(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name != "utf-8":
        # Undecodable bytes stay invalid, so that their records are set aside like any other.
        text = codecs.iterdecode(blocks, encoding, "surrogateescape")
        blocks = (part.encode(errors="surrogatepass") for part in text)
    try:
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks
    except UnicodeError:
        raise Unreadable(f"it is not {encoding} text: correct this input's `encoding`") from None


class _BlockFile:
    """The `read` that tarfile needs, over a stream of blocks."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.blocks = blocks
        self.cut = False

    def read(self, _size: int) -> bytes:
        try:
            return next(filter(None, self.blocks), b"")
        except CutShort:
            self.cut = True
            return b""


def _tar_members(member: Member, depth: int) -> Iterator[Member]:
    def content(stream: Any, entry: tarfile.TarInfo) -> Iterator[bytes]:
        stream.seek(entry.offset_data)
        left = entry.size
        while left:
            if not (block := stream.read(min(left, HEAD_BYTES))):
                raise CutShort
            left -= len(block)
            yield block

    source: Any = _BlockFile(member.blocks)
    try:
        with tarfile.open(fileobj=source, mode="r|") as archive:
            for entry in filter(tarfile.TarInfo.isfile, archive):
                name = f"{member.name}/{entry.name.removeprefix('./')}"
                yield from _unpack(name, content(archive.fileobj, entry), None, depth + 1)
    except tarfile.TarError:
        raise CutShort from None
    if source.cut:
        raise CutShort


def _zip_members(member: Member, depth: int) -> Iterator[Member]:
    def content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
        with archive.open(entry) as file:
            try:
                yield from iter(lambda: file.read(HEAD_BYTES), b"")
            except _DAMAGE:
                raise CutShort from None

    try:
        with member.seekable() as file, zipfile.ZipFile(file) as archive:
            if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
                file.seek(0)
                yield Member(member.name, "workbook", b"", iter([file.read()]))
                return
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir():
                    name = f"{member.name}/{entry.filename}"
                    yield from _unpack(name, content(archive, entry), None, depth + 1)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise Unreadable(f"the zip archive is cut short, damaged or locked ({error})") from None
