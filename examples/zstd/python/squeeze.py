"""Compresses a file at once and as a stream, and reads both back. Usage: python squeeze.py FILE"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import zstd
from zstd import BufferCursor, Compressor, Decompressor, EndDirective


def compress(data: bytes) -> bytearray:
    packed = bytearray(zstd.compress_bound(len(data)))
    del packed[zstd.compress(packed, data, level=5) :]
    return packed


def compress_stream(file: BinaryIO) -> Iterator[bytearray]:
    room = bytearray(zstd.c_stream_out_size())
    with Compressor.create_c_ctx() as compressor:
        while chunk := file.read(zstd.c_stream_in_size()):
            source = BufferCursor(chunk)
            while source.remaining:
                sink = BufferCursor(room)
                compressor.compress_stream2(sink, source, EndDirective.CONTINUE)
                yield room[: sink.position]
        unwritten = 1
        while unwritten:
            sink = BufferCursor(room)
            unwritten = compressor.compress_stream2(sink, BufferCursor(b""), EndDirective.END)
            yield room[: sink.position]


def decompress_stream(packed: bytes) -> Iterator[bytearray]:
    source, room = BufferCursor(packed), bytearray(zstd.d_stream_out_size())
    with Decompressor.create_d_ctx() as decompressor:
        while True:
            sink = BufferCursor(room)
            unfinished = decompressor.decompress_stream(sink, source)
            yield room[: sink.position]
            if not unfinished:
                return
            if not source.remaining and sink.remaining:
                raise EOFError("the frame is cut short")


def main(path: Path) -> None:
    data = path.read_bytes()
    whole = compress(data)
    restored = bytearray(zstd.get_frame_content_size(whole) or 0)
    zstd.decompress(restored, whole)
    Path(f"{path}.zst").write_bytes(whole)
    print(f"at once: {len(data)} to {len(whole)} bytes, {'same' if restored == data else 'different'}")

    with path.open("rb") as file:
        streamed = b"".join(compress_stream(file))
    same = b"".join(decompress_stream(streamed)) == data
    Path(f"{path}.stream.zst").write_bytes(streamed)
    print(f"streamed: {len(data)} to {len(streamed)} bytes, {'same' if same else 'different'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
