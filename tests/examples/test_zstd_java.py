"""The zstd example, with the `zstandard` package as the oracle."""

import random

import pytest
import zstandard

# Larger than the example's buffers both ways: a part that compresses well, and a part that does not.
DATA = "Zwölf Boxkämpfer ".encode() * 60_000 + random.Random(1).randbytes(300_000)


@pytest.fixture
def squeeze(zstd_java, transport, tmp_path):
    def run(command, data, status=0):
        (tmp_path / "in").write_bytes(data)
        done = zstd_java.run(
            "Squeeze", command, "in", "out", transport=transport, cwd=tmp_path, status=status
        )
        return done.stderr if status else (tmp_path / "out").read_bytes()

    return run


@pytest.mark.parametrize("style", ["", "stream-"])
@pytest.mark.parametrize("data", [DATA, b""], ids=["large", "empty"])
def test_each_reads_what_the_other_wrote(squeeze, style, data):
    packed = squeeze(f"{style}pack", data)
    reader = zstandard.ZstdDecompressor().decompressobj()
    assert (reader.decompress(packed), reader.eof) == (data, True)
    assert len(packed) < 310_000
    assert squeeze(f"{style}unpack", zstandard.compress(data, 9)) == data


def test_a_stream_round_trips(squeeze):
    packed = squeeze("stream-pack", DATA)
    assert zstandard.get_frame_parameters(packed).has_checksum
    assert squeeze("stream-unpack", packed * 2) == DATA * 2


def test_an_error_has_the_message_of_zstd(squeeze):
    assert "ZstdException: Unknown frame descriptor" in squeeze("stream-unpack", b"not a frame", status=1)


def test_no_order_of_calls_breaks_a_context(zstd_java, transport):
    assert zstd_java.run("Interleave", transport=transport).stdout == "true true\n"
