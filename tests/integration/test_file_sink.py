import json
import resource
import signal

import pytest

from support.files import convert, file_ruleset, start_query
from support.oort import json_lines
from support.waiting import wait_for


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("before", "kept"),
    [("old\n", b"old\n"), ('{"a":0}', b'{"a":0}\n'), ('{"a":"cu', b'{"a":"cu\n')],
)
def test_it_appends_on_a_line_of_its_own(oort, before, kept):
    (oort.folder / "out").write_text(before)
    assert convert(oort, '{"a":1}') == kept + b'{"a":1}\n'


def test_it_creates_missing_folders(oort):
    (oort.folder / "in").write_text("{}")
    oort.run(file_ruleset(sink={"path": "a/b/c.jsonl"}))
    assert (oort.folder / "a/b/c.jsonl").read_text() == "{}\n"


def test_many_rows_arrive_in_order(oort):
    rows = [{"n": n} for n in range(300_000)]
    assert json_lines(convert(oort, lines(rows)).decode()) == rows


def test_a_json_file_is_one_array_across_runs(oort):
    sink = {"fileType": "json"}
    assert json.loads(convert(oort, "", sink=sink)) == []
    assert json.loads(convert(oort, '{"a":1}{"a":2}', sink=sink)) == [{"a": 1}, {"a": 2}]
    assert json.loads(convert(oort, '{"a":3}', sink=sink)) == [{"a": 1}, {"a": 2}, {"a": 3}]


@pytest.mark.parametrize(
    ("before", "kept"),
    [
        ("[]", []),
        ('[{"a":"]"}, 7 ]' + " " * 50, [{"a": "]"}, 7]),
        ('[\n{"a":0}', [{"a": 0}]),
        ('[\n{"a":0},\n{"a":[1]', [{"a": 0}]),
        ('[\n{"a":0},\n{"a":"a long text that a crash has cu', [{"a": 0}]),
        ('[\n{"a":0},\0\0\0', [{"a": 0}]),
    ],
)
def test_a_json_file_from_elsewhere_or_from_a_crash_is_continued(oort, before, kept):
    (oort.folder / "out").write_text(before)
    assert json.loads(convert(oort, '{"a":1}', sink={"fileType": "json"})) == [*kept, {"a": 1}]


@pytest.mark.parametrize("before", [b'{"a":0}\n', b'[{"a":0}]\n[{"a":0}]\n'])
def test_a_file_that_is_no_array_is_left_alone(oort, before):
    (oort.folder / "out").write_bytes(before)
    assert convert(oort, '{"a":1}', sink={"fileType": "json"}) == before
    assert json.loads((oort.folder / "out-2").read_text()) == [{"a": 1}]


def test_two_sinks_may_share_a_file(oort):
    (oort.folder / "in").write_text(lines({"n": n} for n in range(20_000)))
    ruleset = file_ruleset(sink={"fileType": "json"})
    ruleset["rules"].append({**ruleset["rules"][0], "id": "other"})
    oort.run(ruleset)
    found = sorted(row["n"] for row in json.loads((oort.folder / "out").read_text()))
    assert found == sorted([*range(20_000)] * 2)


def test_a_templated_path_takes_more_files_than_can_be_open(oort):
    (oort.folder / "in").write_text(lines({"id": n % 100, "n": n} for n in range(200)))
    sink = {"path": "by/{{.id}}/rows.csv", "format": "delimited", "hasHeader": True}
    running = oort.start(file_ruleset(sink=sink))
    resource.prlimit(running.process.pid, resource.RLIMIT_NOFILE, (64, 64))
    assert running.wait() == 0
    for n in range(100):
        assert (oort.folder / f"by/{n}/rows.csv").read_text() == f"id,n\n{n},{n}\n{n},{n + 100}\n"


@pytest.mark.parametrize(
    "name", ["../escaped", "a/../../escaped", "nul\0", "x" * 300, "good/below"], ids=range(5)
)
def test_a_bad_rendered_path_rejects_only_its_message(oort, name):
    (oort.folder / "in").write_text(lines({"id": each} for each in ["good", name, "good"]))
    oort.run(file_ruleset(sink={"path": "by/{{.id}}"}))
    assert [path.name for path in (oort.folder / "by").iterdir()] == ["good"]
    assert (oort.folder / "by/good").read_text() == '{"id":"good"}\n' * 2
    assert not (oort.folder / "escaped").exists()


def test_a_rendered_path_cannot_be_absolute(oort):
    (oort.folder / "in").write_text(lines([{"id": str(oort.folder / "absolute")}, {"id": "good"}]))
    oort.run(file_ruleset(sink={"path": "{{.id}}"}))
    assert (oort.folder / "good").exists()
    assert not (oort.folder / "absolute").exists()


@pytest.mark.parametrize("file_type", ["lines", "json"])
def test_a_failed_write_leaves_no_half_record_and_is_tried_again(oort, file_type):
    parse = json.loads if file_type == "json" else json_lines
    old = [{"pad": "x" * 4_000_000}]
    before = convert(oort, lines(old), sink={"fileType": file_type})
    new = [{"n": n} for n in range(100)]
    (oort.folder / "in").write_text(lines(new))

    # The program inherits a limit on file sizes, at which a write fails half way.
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 5, unlimited[1]))
    try:
        running = oort.start(file_ruleset(sink={"fileType": file_type}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        signal.signal(signal.SIGXFSZ, handler)

    running.wait_for_log("File too large")
    wait_for(lambda: (oort.folder / "out").read_bytes() == before, "the file as it was")
    resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert running.wait() == 0
    assert parse((oort.folder / "out").read_text()) == old + new


def test_a_closed_output_ends_a_query(oort):
    with start_query(oort) as process:
        process.stdout.close()
        process.stdin.write(b"{}\n")
        assert process.wait(20) == -signal.SIGPIPE


@pytest.mark.parametrize(
    "sink",
    [
        {"fileType": "csv"},
        {"fileType": "json", "format": "delimited"},
        {"fileType": "json", "path": "-"},
    ],
)
def test_a_file_type_that_cannot_hold_the_format_is_refused(oort, sink):
    (oort.folder / "in").touch()
    result = oort.run(file_ruleset(sink=sink))
    assert result.returncode != 0
    assert "fileType" in result.stderr
