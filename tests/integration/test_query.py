import os
import pty
import signal
import subprocess

from support.oort import json_lines
from support.waiting import wait_for


def test_prints_a_row_a_line_with_columns_as_selected(oort):
    result = oort.call("query", "SELECT b, a FROM s", stdin='{"a":1,"b":18446744073709551615}\n')
    assert (result.stdout, result.stderr) == ('{"b":18446744073709551615,"a":1}\n', "")


def test_a_bad_row_is_reported_with_its_place_and_the_query_goes_on(oort):
    (oort.folder / "in.jsonl").write_text('{"a":1}\n{"a":0}\n{"a":\n{"a":4}\n')
    result = oort.call("query", "SELECT 8 / a AS q FROM s", "in.jsonl")
    assert json_lines(result.stdout) == [{"q": 8}, {"q": 2}]
    assert "in.jsonl:2: division by zero\n" in result.stderr
    assert "in.jsonl:3: " in result.stderr
    assert "2 bad messages" in result.stderr
    assert result.returncode == 1


def test_a_mistyped_column_gets_a_caret_and_the_nearest_name(oort):
    result = oort.call("query", "SELECT room FROM s WHERE celcius > 1", stdin="room,celsius\na,2\n")
    assert result.stderr == (
        "oort: line 1, column 26: no row has a field celcius; did you mean celsius?\n"
        "  SELECT room FROM s WHERE celcius > 1\n"
        "                           ^\n"
    )
    assert result.returncode == 1


def test_a_missing_file_is_named(oort):
    result = oort.call("query", "SELECT * FROM s", "absent.csv")
    assert result.returncode == 1
    assert "absent.csv" in result.stderr


def test_open_windows_are_sent_when_the_file_ends(oort):
    rows = [
        {"at": "2026-01-01 10:20:00"},
        {"at": "2026-01-01T10:59:59Z"},
        {"at": "2026-01-01 11:00:00"},
    ]
    sql = 'SELECT format_time(window_start(), "HH:mm") AS h, count(*) AS n FROM s '
    sql += "GROUP BY TUMBLINGWINDOW(hh, 1)"
    assert oort.query(sql, rows, "--time", "at") == [{"h": "10:00", "n": 2}, {"h": "11:00", "n": 1}]


def test_rows_that_are_out_of_order_are_not_lost_in_silence(oort):
    result = oort.call("query", "SELECT t FROM s", "--time", "t", stdin='{"t":9000}\n{"t":1000}\n')
    assert result.returncode == 1
    assert "lateTolerance" in result.stderr
    rows = oort.query(
        "SELECT t FROM s", [{"t": 9000}, {"t": 1000}], "--time", "t", "--set", "lateTolerance=1h"
    )
    assert rows == [{"t": 1000}, {"t": 9000}]


def test_joins_a_table_from_another_file(oort):
    (oort.folder / "rooms.csv").write_text(
        "id,name\n" + "".join(f"{n},r{n}\n" for n in range(30_000))
    )
    sql = 'CREATE TABLE rooms () WITH (DATASOURCE="rooms.csv"); '
    sql += "SELECT rooms.name FROM s JOIN rooms ON s.room = rooms.id"
    assert oort.query(sql, [{"room": 29_999}, {"room": -1}, {"room": 0}]) == [
        {"name": "r29999"},
        {"name": "r0"},
    ]


def test_explain_shows_the_graph_and_reads_nothing(oort):
    sql = "EXPLAIN SELECT k, avg(v) AS m FROM s WHERE v > 1 GROUP BY k, COUNTWINDOW(5)"
    assert oort.call("query", sql, "absent.csv").stdout.splitlines() == [
        "s: read s from file",
        "2_analytic <- s: work out analytic functions",
        "3_window <- 2_analytic: count window of 5 rows",
        "4_filter <- 3_window: keep (v > 1)",
        "5_aggregate <- 4_filter: aggregate by k",
        "6_project <- 5_aggregate: select k, avg(v) AS m",
        "output <- 6_project: send to file",
    ]


def start_long_query(oort, **streams):
    (oort.folder / "long.jsonl").write_text("".join(f'{{"n":{n}}}\n' for n in range(1_000_000)))
    command = [oort.program, "query", "SELECT n FROM s", oort.folder / "long.jsonl"]
    return subprocess.Popen(command, env=oort.environment, stdout=subprocess.PIPE, **streams)


def test_a_signal_stops_it_after_a_whole_prefix(oort):
    with start_long_query(oort) as process:
        output = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rows = json_lines((output + process.stdout.read()).decode())
    assert 0 < len(rows) < 1_000_000
    assert rows == [{"n": n} for n in range(len(rows))]
    assert process.returncode == 130


def test_ends_quietly_when_its_reader_does(oort):
    with start_long_query(oort, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_long_file_shows_progress_on_a_terminal(oort):
    screen, terminal = pty.openpty()
    with start_long_query(oort, stderr=terminal) as process:
        wait_for(lambda: b" MB " in os.read(screen, 4096), "a line of progress")
        assert len(process.stdout.read().splitlines()) == 1_000_000
    os.close(screen)
    os.close(terminal)
