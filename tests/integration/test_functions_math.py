import pytest

from support.expressions import Fails, check, refusal

ID = 2**53 + 1  # No float holds it.
LEAST = -(2**63)


def test_integers_stay_exact_and_divide_as_they_did(oort):
    check(
        oort,
        [
            ("abs(x)", -ID, ID),
            ("abs(x) / 2", -7, 3.5),
            ('abs(cast(x, "bigint")) / 2', -7, 3),
            ("abs(x)", LEAST, 2**63),
            ('abs(cast(x, "bigint"))', LEAST, Fails("overflow")),
            ("ceil(x)", ID, ID),
            ("floor(x)", 2**64 - 1, 2**64 - 1),
            ("round(x, 2)", ID, ID),
            ('round(cast(x, "bigint")) / 2', 7, 3.5),
            ("mod(x, 10)", ID, 3),
            ("mod(x, y)", LEAST, -1, 0),
            ("sign(x) / 2", 5, 0),
        ],
    )


def test_rounding(oort):
    check(
        oort,
        [
            ("round(x)", -2.5, -3),
            ("round(x)", -0.2, 0),
            ("ceiling(x)", -0.5, 0),
            ("round(x, y)", 1250, -2, 1300),
            ("round(x, y)", -1250, -2, -1300),
            ("round(x, y)", 1249.9, -2, 1200),
            ("round(x, y)", 1.5, 400, 1.5),
            ("round(x, y)", 1.5, -400, 0),
            ("round(x, y)", 7, LEAST, 0),
            ("round(x, y) = x", 1e300, 20, True),
            ("round(x, y)", 1.5, None, None),
            ("round(x, y)", 1.5, 0.5, Fails("argument 2 must be a whole number, not 0.5")),
            ("trunc(x, 2)", 0.29, 0.29),
            ("trunc(x, 2)", -2.718, -2.71),
            ("trunc(x, 2)", 1.15, 1.15),
            ("trunc(x, 0)", -0.9, 0),
            ("trunc(x, -2)", 1299, 1200),
            ("trunc(x, -2)", -1299.5, -1200),
        ],
    )


def test_arguments_outside_the_domain(oort):
    check(
        oort,
        [
            ("acos(x)", 2, None),
            ("log(x)", 0, None),
            ("log(x, y)", 1, 8, None),
            ("log(x, y)", 10, 1000, 3),
            ("sqrt(x)", -1, Fails("must not be negative")),
            ("ln(x)", 0, Fails("must be positive")),
            ("cot(x)", 0, Fails("out of range")),
            ("exp(x)", 1000, Fails("out of range")),
            ("mod(x, y)", 1.5, 0, Fails("division by zero")),
            ("pow(x, y)", -8, 0.5, Fails("whole exponent")),
            ("sin(x)", [], None),
            ("sin(x)", [1], Fails("must be a number, not an array")),
            ("sin(x)", "1", Fails('must be a number, not "1"')),
            ("atan2(x, y)", "warm", None, None),
        ],
    )


def test_bits_and_bases(oort):
    check(
        oort,
        [
            ("bitand(x, 255)", 2**64 - 2, 254),
            ("bitor(x, y)", 2**63, 1, 2**63 + 1),
            ("bitxor(x, y)", -1, 255, -256),
            ("bitnot(x)", 2**64 - 1, 0),
            ("bitand(x, 6)", 12.0, 4),
            ("bitand(x, 6)", 1.5, Fails("whole number")),
            ("conv(x, 10, 16)", 2**64 - 1, "F" * 16),
            ("conv(x, 10, 16)", "-1", "F" * 16),
            ("conv(x, 10, -18)", -17, "-H"),
            ("conv(x, 2, 10)", " 1012", "5"),
            ("conv(x, 10, 2)", "none", "0"),
            ("conv(x, 10, 37)", "1", None),
            ("conv(x, 16, 10)", "1" + "0" * 16, Fails("more than 64 bits")),
        ],
    )


def test_rand_differs_between_rows_and_calls(oort):
    rows = oort.query("SELECT rand() AS a, rand() AS b FROM s", [{}] * 100)
    numbers = {number for row in rows for number in row.values()}
    assert len(numbers) == 200
    assert 0 <= min(numbers) < 0.2 < 0.8 < max(numbers) < 1


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('sqrt("warm")', 'argument 1 must be a number, not "warm"'),
        ("bitand(x, 1.5)", "argument 2 must be a whole number"),
        ("conv(x, y, 2)", "argument 2 must be a constant"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
