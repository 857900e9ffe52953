import fcntl
import json
import os
import select
import subprocess
import time

import pytest

from support.files import convert, file_ruleset, rows_of, start_query
from support.oort import json_lines
from support.waiting import wait_for


def numbered(start, stop):
    return "".join(f'{{"n":{n}}}\n' for n in range(start, stop))


def written(oort):
    path = oort.folder / "out"
    whole_lines = path.read_text().rpartition("\n")[0] if path.exists() else ""
    return [row["n"] for row in json_lines(whole_lines)]


def test_meta_names_the_file(oort):
    assert rows_of(oort, "{}", "SELECT meta(file) AS f FROM s") == [{"f": "input"}]


@pytest.mark.parametrize(("name", "reason"), [("absent", "No such file"), (".", "is a folder")])
def test_what_is_no_file_is_refused(oort, name, reason):
    result = oort.call("query", "SELECT * FROM s", name)
    assert result.returncode != 0
    assert reason in result.stderr


@pytest.mark.parametrize(
    ("start", "more"),
    [(b'{"n":1}\n', b'{"n":2}\n'), (b"n,m\n1,0\n", b"2,0\n"), (b"n\n1\n", b"2\n")],
)
def test_a_lone_line_on_a_pipe_passes_at_once(oort, start, more):
    with start_query(oort, "SELECT n FROM s") as process:
        for n, text in enumerate([start, more], 1):
            process.stdin.write(text)
            assert select.select([process.stdout], [], [], 20)[0]
            assert json.loads(process.stdout.readline()) == {"n": n}
        process.stdin.close()
        assert process.wait(20) == 0


def query_from(oort, stdin):
    command = [oort.program, "query", "SELECT * FROM s"]
    return subprocess.check_output(command, stdin=stdin, env=oort.environment, timeout=60)


def test_an_inherited_pipe_keeps_its_flags(oort):
    reading, writing = os.pipe()
    os.write(writing, b"{}\n")
    os.close(writing)
    assert query_from(oort, reading) == b"{}\n"
    assert not fcntl.fcntl(reading, fcntl.F_GETFL) & os.O_NONBLOCK
    os.close(reading)


def test_standard_input_may_be_a_file_or_nothing(oort):
    (oort.folder / "in").write_text("{}\n")
    with (oort.folder / "in").open() as file:
        assert query_from(oort, file) == b"{}\n"
    assert query_from(oort, subprocess.DEVNULL) == b""


def test_a_named_pipe_waits_for_its_writer(oort):
    os.mkfifo(oort.folder / "in")
    running = oort.start(file_ruleset())
    running.wait_for_log("stream s is up")
    (oort.folder / "in").write_text(numbered(0, 2))
    assert running.wait() == 0
    assert written(oort) == [0, 1]


@pytest.mark.parametrize(
    ("first", "growth", "expected"),
    [
        (numbered(0, 2), "", [0, 1]),
        (numbered(0, 30_000), numbered(30_000, 30_002), list(range(30_002))),
        ('{"n":0}\n{"n":1}', '\n{"n":2}\n', [0, 1, 2]),
        ('{"n":0}\n{"n"', ':1}\n{"n":2}\n', [0, 1, 2]),
        ('{"n":0}\n{\n', ' "n":1\n}\n', [0, 1]),
        ("Title\nm;n\nx;0,5\n", "y;1,5\n", [0.5, 1.5]),
        ("m,n\nx,0\ny,1", "", [0, 1]),
        ("m,n\nx,0\ny,1", "\r\nz,2\n", [0, 1, 2]),
        ("m,n\nx,0\ny", ",1\n", [0, 1]),
    ],
    ids=range(9),
)
def test_a_later_run_reads_only_what_was_added(oort, first, growth, expected):
    for content in (first, first + growth, first + growth):
        (oort.folder / "in").write_text(content)
        oort.run(file_ruleset())
    assert written(oort) == expected


def test_line_numbers_go_on_in_a_later_run(oort):
    convert(oort, numbered(0, 5))
    (oort.folder / "in").write_text(numbered(0, 5) + "broken\n")
    assert "in:6: " in oort.run(file_ruleset()).stderr


@pytest.mark.parametrize(
    "content",
    [numbered(0, 1), numbered(1, 5000), numbered(0, 3000).replace(":1500}", ":7777}")],
    ids=["shorter", "longer", "changed in the middle"],
)
def test_a_rewritten_file_is_read_from_its_start(oort, content):
    convert(oort, numbered(0, 3000))
    assert convert(oort, content).decode() == numbered(0, 3000) + content


def test_a_stopped_run_goes_on_where_it_was(oort):
    (oort.folder / "in").write_text(numbered(0, 1000))
    running = oort.start(file_ruleset({"sendInterval": 20}))
    wait_for(lambda: len(written(oort)) >= 3, "some rows")
    assert running.stop() == 0
    assert len(written(oort)) < 1000
    oort.run(file_ruleset())
    assert written(oort) == list(range(1000))


def test_a_killed_run_loses_nothing(oort):
    (oort.folder / "in").write_text(numbered(0, 1000))
    running = oort.start(file_ruleset({"sendInterval": 5}))
    wait_for(lambda: len(written(oort)) >= 30, "some rows")
    running.kill()
    oort.run(file_ruleset())
    assert list(dict.fromkeys(written(oort))) == list(range(1000))


def test_send_interval_paces_the_rows(oort):
    start = time.monotonic()
    assert len(rows_of(oort, numbered(0, 4), sendInterval=100)) == 4
    assert time.monotonic() - start >= 0.3


def test_interval_reads_the_whole_file_again(oort):
    (oort.folder / "in").write_text("n,m\n0,x\n1,y\n")
    running = oort.start(file_ruleset({"interval": 20}))
    wait_for(lambda: len(written(oort)) >= 6, "three passes")
    assert running.stop() == 0
    assert written(oort)[:6] == [0, 1] * 3


def test_a_deleted_file_is_read_again_when_it_returns(oort):
    for _ in range(2):
        convert(oort, numbered(0, 2), source={"actionAfterRead": 1})
        assert not (oort.folder / "in").exists()
    assert written(oort) == [0, 1, 0, 1]


def test_a_moved_file_overwrites_nothing(oort):
    for n in range(2):
        convert(oort, numbered(n, n + 1), source={"actionAfterRead": 2, "moveTo": "read/today"})
    moved = {path.name: path.read_text() for path in (oort.folder / "read/today").iterdir()}
    assert moved == {"in": numbered(0, 1), "in-2": numbered(1, 2)}


def test_a_file_is_deleted_only_once_its_rows_are_safe(oort):
    (oort.folder / "in").write_text(numbered(0, 2))
    (oort.folder / "out").mkdir()
    running = oort.start(file_ruleset({"actionAfterRead": 1}))
    running.wait_for_log("stream s is up")
    running.wait_for_log("is down")
    running.kill()
    (oort.folder / "out").rmdir()
    (oort.folder / "in").touch()  # It is gone if the rows had reached the cache.
    oort.run(file_ruleset())
    assert written(oort) == [0, 1]


def test_move_needs_a_folder(oort):
    (oort.folder / "in").touch()
    result = oort.run(file_ruleset({"actionAfterRead": 2}))
    assert result.returncode != 0
    assert "moveTo" in result.stderr
