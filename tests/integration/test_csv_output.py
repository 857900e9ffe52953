import csv
import io
import json

from support.files import convert, file_ruleset


def write(oort, rows, **sink):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    sink = {"fileType": "csv", "format": "delimited", "hasHeader": True, **sink}
    return convert(oort, lines, sink=sink).decode()


def test_columns_are_sorted_and_keep_their_places(oort):
    rows = [{"b": 1, "a": True, "c": 2.5}, {"c": None, "b": 1741593600000}]
    assert write(oort, rows) == "a,b,c\ntrue,1,2.5\n,1741593600000,\n"


def test_fields_choose_the_columns(oort):
    rows = [{"a": 1, "b": 2}, {"a": 3, "z": 4}]
    assert write(oort, rows, fields=["z", "a"], hasHeader=False, delimiter=";") == ";1\n4;3\n"


def test_any_text_reads_back(oort):
    texts = ["a,b", 'say "hi"', "two\nlines", "cr\r", " padded ", "", "Köln"]
    written = write(oort, [{"a,b": text} for text in texts])
    assert list(csv.reader(io.StringIO(written, newline=""))) == [[t] for t in ["a,b", *texts]]


def test_nested_values_are_json(oort):
    assert write(oort, [{"a": [1, {"b": None}]}]) == 'a\n"[1,{""b"":null}]"\n'


def test_text_that_a_spreadsheet_would_run_stays_text(oort):
    cells = ["=1+1", "@SUM(A1)", "+A1", "-2+3", "+4930123456", -5, -0.5, "-5", "-"]
    expected = ["'=1+1", "'@SUM(A1)", "'+A1", "'-2+3", "'+4930123456", "-5", "-0.5", "-5", "-"]
    assert write(oort, [{"=a": cell} for cell in cells]).splitlines() == ["'=a", *expected]


def test_formulas_can_be_left_alone(oort):
    assert write(oort, [{"a": "=1+1"}], escapeFormulas=False) == "a\n=1+1\n"


def test_decimal_commas(oort):
    written = write(oort, [{"a": 1.5, "b": "v1.2"}], delimiter=";", decimalSeparator=",")
    assert written == "a;b\n1,5;v1.2\n"


def test_a_row_with_a_new_column_is_refused_by_name(oort):
    (oort.folder / "in").write_text('{"a":1}\n{"a":2,"late":3}\n{"a":4}\n')
    result = oort.run(file_ruleset(sink={"format": "delimited", "hasHeader": True}))
    assert (oort.folder / "out").read_text() == "a\n1\n4\n"
    assert "no column late" in result.stderr


def test_the_header_is_written_once_across_runs(oort):
    write(oort, [{"a": 1}])
    assert write(oort, [{"a": 2}], sendSingle=False) == "a\n1\n2\n"


def test_rows_never_go_under_another_header(oort):
    write(oort, [{"a": 1, "b": 2}])
    assert write(oort, [{"a": 3}]) == "a,b\n1,2\n"
    write(oort, [{"a": 4}])
    assert (oort.folder / "out-2").read_text() == "a\n3\n4\n"


def test_a_quote_left_open_by_a_crash_does_not_swallow_the_next_row(oort):
    (oort.folder / "out").write_text('a,b\n1,"cut\nhe')
    written = write(oort, [{"a": 2, "b": "x"}])
    assert list(csv.reader(io.StringIO(written)))[-1] == ["2", "x"]


def test_a_batch_is_a_line_for_each_row(oort):
    rows = [{"a": number} for number in range(4)]
    assert write(oort, rows, sendSingle=False, batchSize=2) == "a\n0\n1\n2\n3\n"
