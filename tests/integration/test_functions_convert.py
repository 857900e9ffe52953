"""The plugins convert, hash and general."""

import base64
import gzip
import hashlib
import random
import time
import uuid
import zlib

import pytest

from support.expressions import Fails, check, refusal

DECOMPRESS = 'cast(decompress(decode(x, "base64"), y), "string")'


def b64(data):
    return base64.b64encode(data).decode()


def test_cast(oort):
    cast = "cast(x, y)"
    check(
        oort,
        [
            ('cast(x, "bigint") / 2', 7, 3),
            ('cast(x, "float") / 2', "7", 3.5),
            (cast, "0x1F", "bigint", 31),
            (cast, "007", "bigint", 7),
            (cast, "7.9", "bigint", Fails('cannot convert "7.9" to bigint')),
            (cast, 1e19, "bigint", Fails("cannot convert")),
            (cast, 2**63, "bigint", Fails("cannot convert")),
            (cast, "inf", "float", Fails("cannot convert")),
            (cast, "T", "boolean", True),
            (cast, 1710003900250, "datetime", "2024-03-09T17:05:00.25Z"),
            ('cast(cast(x, "datetime"), "bigint")', -1, -1),
            (cast, "pump one", "bytea", b64(b"pump one")),
            (cast, "fan", "bytea", b64(b"fan")),
            (cast, 1, "bytea", Fails("cannot convert")),
            ('cast(cast(x, "bytea"), "string")', b64(b"a\0b"), "a\0b"),
            ('cast(cast(x, "bytea"), "string")', b64(b"a\xff"), Fails("not UTF-8")),
            ('cast(cast(x, "bytea"), "string")', b64(b"\xed\xa0\x80"), Fails("not UTF-8")),
            (cast, [], "string", None),
            (cast, 1, "colour", Fails("the type must be")),
        ],
    )


def test_codes(oort):
    check(
        oort,
        [
            ("chr(x)", 0x1F525, "🔥"),
            ("chr(x)", "é", "é"),
            ("chr(x)", 0xD800, Fails("not the code point")),
            ("chr(x)", 2**32 + 65, Fails("not the code point")),
            ("chr(x)", "ab", Fails("not the code point")),
            ("hex2dec(x)", "F" * 16, 2**64 - 1),
            ("hex2dec(x)", "0x", Fails("not a hexadecimal number")),
            ("hex2dec(x)", "1" + "0" * 16, Fails("up to 64 bits")),
            ("hex2dec(dec2hex(x))", -(2**63), -(2**63)),
            ("dec2hex(x)", 2**64 - 1, "0x" + "f" * 16),
            ('encode(decode(x, "base64"), "base64")', "/+8A\r\n/w==", "/+8A/w=="),
            ('decode(x, "base64")', "abc", Fails("not base64")),
        ],
    )


def test_compressed_data_is_what_other_programs_read(oort):
    text = random.Random(1).randbytes(50_000).hex()
    readers = {
        "zlib": zlib.decompress,
        "gzip": gzip.decompress,
        "flate": lambda data: zlib.decompress(data, -zlib.MAX_WBITS),
    }
    rows = [{"x": x, "y": y} for y in readers for x in (text, "", text)]
    results = oort.query("SELECT compress(x, y) AS r FROM s", rows)
    for row, result in zip(rows, results, strict=True):
        assert readers[row["y"]](base64.b64decode(result["r"])).decode() == row["x"]


def test_decompress(oort):
    zstd = bytes.fromhex("28b52ffd2002110000") + b"on"
    noise = random.Random(1).randbytes(50_000).hex()
    check(
        oort,
        [
            (DECOMPRESS, b64(gzip.compress(b"a") + gzip.compress(b"b")), "gzip", "ab"),
            (DECOMPRESS, b64(zlib.compress(b"a" * 4096)), "zlib", "a" * 4096),
            (DECOMPRESS, b64(zstd + zstd), "zstd", "onon"),
            (DECOMPRESS, b64(zstd[:-1]), "zstd", Fails("cut short")),
            (DECOMPRESS, b64(zlib.compress(b"abc")[:-2]), "zlib", Fails("cut short")),
            (DECOMPRESS, "", "zlib", Fails("cut short")),
            (DECOMPRESS, b64(b"plain text"), "gzip", Fails("header")),
            (DECOMPRESS, b64(zlib.compress(bytes(2**24 + 1))), "zlib", Fails("maxMessageBytes")),
            ('cast(decompress(compress(x, y), y), "string") = x', noise, "zstd", True),
        ],
    )


def test_a_damaged_message_does_not_spoil_the_next(oort):
    good = gzip.compress(b"on")
    lines = "".join(f'{{"x": "{b64(data)}", "y": "gzip"}}\n' for data in (good[:-9], good))
    assert (
        oort.call("query", f"SELECT {DECOMPRESS} AS r FROM s", stdin=lines).stdout == '{"r":"on"}\n'
    )


def test_hashes(oort):
    data = bytes(range(256))
    digests = [
        (f'{name}(decode(x, "base64"))', b64(data), hashlib.new(name, data).hexdigest())
        for name in ("md5", "sha1", "sha256", "sha384", "sha512")
    ]
    check(
        oort,
        [
            *digests,
            ("md5(x)", 1234567, hashlib.md5(b"1234567").hexdigest()),
            ("md5(x)", None, None),
            ("crc32(x)", "", "0"),
            ("crc32(x)", "c", "6b9df6f"),
        ],
    )


def test_uuids_are_distinct_and_tell_the_time(oort):
    rows = oort.query("SELECT newuuid() AS a, newuuid() AS b FROM s", [{}] * 1000)
    made = {uuid.UUID(text) for row in rows for text in row.values()}
    assert len(made) == 2000
    assert {(each.version, each.variant) for each in made} == {(1, uuid.RFC_4122)}
    assert all(abs(each.time / 1e7 - 12_219_292_800 - time.time()) < 60 for each in made)


def test_delay_waits_for_each_row(oort):
    start = time.monotonic()
    assert oort.query("SELECT delay(100, 1) AS r FROM s", [{}, {}]) == [{"r": 1}, {"r": 1}]
    assert time.monotonic() - start >= 0.2


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('cast(x, "BIGINT")', "the type must be"),
        ('encode(x, "hex")', "must be base64"),
        ('compress(x, "lz4")', "zlib, gzip, flate or zstd"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
