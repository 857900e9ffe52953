import json
import sqlite3
from contextlib import closing

from support.oort import json_lines
from support.waiting import wait_for

SQL = 'SELECT get_keyed_state(k, type, "unset") AS r FROM s'


def store(path, pairs):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS keyed_state(key TEXT PRIMARY KEY, val BLOB)")
        database.executemany("REPLACE INTO keyed_state VALUES (?, ?)", pairs.items())


def ruleset(stream_options):
    action = {"file": {"path": "out.jsonl", "sendSingle": True}}
    return {
        "streams": [f"CREATE STREAM s () WITH ({stream_options})"],
        "rules": [{"id": "r", "sql": SQL, "actions": [action]}],
    }


def output(oort):
    path = oort.folder / "out.jsonl"
    whole_lines = path.read_text().rpartition("\n")[0] if path.exists() else ""
    return [row["r"] for row in json_lines(whole_lines)]


def look_up(oort, requests):
    """The results for these keys and types, and the log."""
    lines = "".join(json.dumps({"k": key, "type": kind}) + "\n" for key, kind in requests)
    (oort.folder / "in.jsonl").write_text(lines)
    log = oort.run(ruleset('TYPE="file", DATASOURCE="in.jsonl"')).stderr
    return output(oort), log


def test_values_are_cast(oort):
    store(oort.data / "extState.db", {"n": 7, "x": 2.5, "t": "12", "b": b"true", "null": None})
    requests = [("n", "string"), ("x", "bigint"), ("t", "float"), ("b", "boolean")]
    results, _ = look_up(oort, [*requests, ("null", "bigint"), ("other", "bigint")])
    assert results == ["7", 2, 12, True, "unset", "unset"]


def test_a_value_of_another_type_or_a_null_key_fails_its_row(oort):
    store(oort.data / "extState.db", {"t": "warm"})
    results, log = look_up(oort, [("t", "bigint"), (None, "string"), ("t", "string")])
    assert results == ["warm"]
    assert 'cannot convert "warm" to bigint' in log


def test_without_a_data_folder_it_is_the_default(oort):
    assert oort.query(SQL, [{"k": "n", "type": "bigint"}]) == [{"r": "unset"}]


def test_without_the_table_it_is_the_default(oort):
    oort.data.mkdir()
    (oort.data / "extState.db").touch()
    assert look_up(oort, [("n", "bigint")])[0] == ["unset"]


def test_a_damaged_file_is_not_taken_for_an_unset_key(oort):
    oort.data.mkdir()
    (oort.data / "extState.db").write_text("not a database" * 100)
    results, log = look_up(oort, [("n", "bigint")])
    assert results == []
    assert "cannot read extState.db" in log


def test_a_running_rule_follows_the_file(oort):
    def wait_for_result(expected):
        wait_for(lambda: output(oort)[-1:] == [expected], f"the result {expected}")

    settings = json.dumps({"interval": 5, "data": [{"k": "n", "type": "bigint"}]})
    oort.start(ruleset(f'TYPE="simulator", EXTRA={json.dumps(settings)}'))
    path = oort.data / "extState.db"
    wait_for_result("unset")
    for value in (1, 2):
        store(path, {"n": value})
        wait_for_result(value)
    store(oort.folder / "new.db", {"n": 3})
    (oort.folder / "new.db").replace(path)
    wait_for_result(3)
