import time
from datetime import UTC, datetime

import pytest

from support.expressions import Fails, check, refusal


def test_parts_of_a_time(oort):
    check(
        oort,
        [
            ("hour(x)", None, None),
            ("hour(x)", "soon", Fails('must be a time, not "soon"')),
            ("hour(x)", 1e300, Fails("must be a time")),
            ("microsecond(x)", -1, 999000),
            ("to_seconds(x)", -1, -1),
            ("day_of_week(x)", "1969-12-28", 0),
            ("day_of_year(x)", "2024-12-31 23:59:59", 366),
            ("last_day(x)", "2024-02-01", "2024-02-29"),
            ("last_day(x)", "2100-02-01", "2100-02-28"),
            ('day_name(convert_tz(x, "Asia/Tokyo"))', "2024-03-09 17:05:00", "Sunday"),
            ('minute(convert_tz(x, "Asia/Kolkata"))', 0, 30),
            ("convert_tz(x, y)", 0, "Mars/Olympus", Fails('no time zone "Mars/Olympus"')),
        ],
    )


def test_arithmetic(oort):
    check(
        oort,
        [
            ("date_calc(x, y)", "2024-03-01", "1.5h30s", "2024-03-01 01:30:30"),
            ("date_calc(x, y)", "2024-03-01", "-1ns", "2024-02-29 23:59:59"),
            ("date_calc(x, y)", "2024-03-01", None, None),
            ("date_calc(x, y)", "2024-03-01", "1d", Fails("not a duration")),
            ("date_calc(x, y)", "9999-12-31", "24h", Fails("outside the years")),
            ('date_calc(convert_tz(x, "Asia/Tokyo"), "1h")', 0, "1970-01-01 10:00:00"),
            ("date_diff(x, y)", 1, 0, -1_000_000),
            ("date_diff(x, y)", "1700-01-01", "2024-01-01", Fails("overflow")),
            ("from_unix_time(x)", 0, None),
            ("from_unix_time(x)", -1, "1969-12-31 23:59:59"),
            ("from_unix_time(x)", 2**63 - 1, Fails("outside the years")),
            ("from_days(x)", -(2**63), Fails("outside the years")),
        ],
    )


def test_times_are_in_the_configured_zone(oort):
    oort.environment["TZ"] = "Europe/Berlin"
    check(
        oort,
        [
            ("hour(x)", 0, 1),
            ("from_unix_time(x)", 1, "1970-01-01 01:00:01"),
            ('date_calc(x, "1h")', "2024-03-31 01:30:00", "2024-03-31 03:30:00"),
        ],
    )


def test_the_clock(oort):
    sql = "SELECT tstamp() AS ms, now(6) AS fine, now() AS coarse, cur_time(1) AS clock FROM s"
    before = time.time()
    [row] = oort.query(sql, [{}])
    after = time.time()
    fine = datetime.fromisoformat(row["fine"]).replace(tzinfo=UTC).timestamp()
    assert before <= fine <= after
    assert before - 0.001 <= row["ms"] / 1000 <= after
    assert [len(row[name]) for name in ("fine", "coarse", "clock")] == [26, 19, 10]


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("now(7)", "from 0 to 6"),
        ('date_calc(x, "soon")', "not a duration"),
        ('convert_tz(x, "Mars/Olympus")', "no time zone"),
    ],
)
def test_refusals(oort, expression, reason):
    assert reason in refusal(oort, expression)
