import pytest

from support.expressions import Fails, check, refusal

TOO_LARGE = Fails("larger than maxMessageBytes")


def test_nulls_and_other_types(oort):
    check(
        oort,
        [
            ('concat(x, y, z, "!")', 1e21, None, True, "1000000000000000000000true!"),
            ("concat(x)", None, ""),
            ("concat(x)", [1], Fails("cannot use an array as text")),
            ("startswith(x, y)", "a", None, False),
            ("endswith(x, y)", 1234567, 67, True),
            ("indexof(x, y)", "a", None, -1),
            ("length(x)", None, 0),
            ("length(x)", {"a": 1}, 1),
            ('length(decode(x, "base64"))', "wrBD", 3),
            ("length(x) / 2", "abc", 1),
            ("numbytes(x)", None, 0),
            ("upper(x)", {}, None),
            ("upper(x)", {"a": 1}, Fails("must be text, not an object")),
        ],
    )


def test_text_is_counted_in_characters(oort):
    check(
        oort,
        [
            ("length(x)", "温度é🔥", 4),
            ("indexof(x, y)", "温度é🔥", "🔥", 3),
            ("indexof(x, y)", "", "", 0),
            ("substring(x, 1, 3)", "温度é🔥", "度é"),
            ("substring(x, 3, 99)", "温度é🔥", "🔥"),
            ("substring(x, 9)", "温度", ""),
            ("substring(x, y)", "abc", -1, Fails("from 0 up, not -1")),
            ("substring(x, y, z)", "abc", 2, 1, Fails("before the start")),
            ("reverse(x)", "a温🔥", "🔥温a"),
            ("upper(x)", "straße ɐǆÿ", "STRAßE ⱯǄŸ"),
            ("lower(x)", "ÄȺΣ", "äⱥσ"),
            ("trim(x)", "\u0085\u3000\t a\u00a0b\u2028\u00a0", "a\u00a0b"),
            ("rtrim(x)", " \u200b ", " \u200b"),
        ],
    )


def test_splitting_and_padding(oort):
    check(
        oort,
        [
            ('split_value(x, "/", y)', "a//c/", 1, ""),
            ('split_value(x, "/", y)', "a//c/", -1, ""),
            ('split_value(x, "/", y)', "a//c/", -4, "a"),
            ('split_value(x, "/", y)', "a//c/", -5, Fails("no piece -5")),
            ('split_value(x, "/", y)', "a//c/", 4, Fails("no piece 4")),
            ('split_value(x, "aa", -1)', "aaa", "a"),
            ('split_value(x, "/", 0)', "", ""),
            ('split_value(x, "", y)', "a温b", 1, "温"),
            ('split_value(x, "", y)', "a温b", 3, Fails("no piece 3")),
            ("lpad(x, y)", "a", -1, Fails("from 0 up")),
            ("lpad(x, y)", "a", 2**63 - 1, TOO_LARGE),
            ("rpad(x, y)", "a", 2**24, TOO_LARGE),
            ("length(rpad(x, y))", "a", 2**24 - 1, 2**24),
            ("concat(rpad(x, y), rpad(x, y))", "a", 2**23, TOO_LARGE),
        ],
    )


def test_regular_expressions(oort):
    replace = "regexp_replace(x, y, z)"
    check(
        oort,
        [
            ("regexp_matches(x, y)", "a", None, False),
            ("regexp_matches(x, y)", "a", "(", Fails("bad regular expression")),
            ("regexp_substr(x, y)", "abc", "[0-9]", ""),
            ("regexp_substr(x, y)", "温", r"\C", Fails("part of a character")),
            (replace, "a温", "", "-", "-a-温-"),
            (replace, "baac", "a*", "-", "-b-c-"),
            (replace, "", "^$", "empty", "empty"),
            (replace, "aaa", "^a", "-", "-aa"),
            (replace, "t=21", r"(?P<key>\w)=(\d+)", "${2}0 $key $0", "210 t t=21"),
            (replace, "ab", "(a)|(c)", "[$1x|$2|$9|$$1|${1|$]", "[|||$1|${1|$]b"),
            (replace, "a" * 5000, "a", "b" * 5000, TOO_LARGE),
        ],
    )


def test_more_patterns_than_are_kept(oort):
    rows = [{"text": f"<{n % 700}>", "regex": f"<{n % 350}>"} for n in range(1400)]
    results = oort.query("SELECT regexp_matches(text, regex) AS r FROM s", rows)
    assert [row["r"] for row in results] == [row["text"] == row["regex"] for row in rows]


def test_format(oort):
    check(
        oort,
        [
            ("format(x, 1)", 2**53 + 1, "9007199254740993.0"),
            ("format(x, 0)", 1234.6, "1235"),
            ("format(x, 0, y)", 2**53 + 1, "en_US", "9,007,199,254,740,993"),
            ("format(x, 2, y)", -1234.5, "es-ES", "-1.234,50"),
            ("format(x, 2, y)", 1234567, "en_IN", "12,34,567.00"),
            ("format(x, 2, y)", 1, "klingon", Fails("no locale")),
            ("format(x, 2, y)", 1, None, None),
        ],
    )


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("upper(5)", "argument 1 must be text, not 5"),
        ("substring(x, -1)", "from 0 up"),
        ("substring(x, 3, 2)", "before the start"),
        ('regexp_matches(x, "(")', "bad regular expression"),
        ("format(x, y)", "argument 2 must be a constant"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
