import json

import pytest

from support.files import read, rows_of, trickle

CLEAN = "site,temp,count\nhall east,21.5,1200\nKöln,-3.25,7\nroof,1234.5,12\n"
HEADER, *BODY = CLEAN.splitlines()
ROWS = [
    {"site": "hall east", "temp": 21.5, "count": 1200},
    {"site": "Köln", "temp": -3.25, "count": 7},
    {"site": "roof", "temp": 1234.5, "count": 12},
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def numbered(template, start):
    return "".join(template.format(n, line) + "\n" for n, line in enumerate(BODY, start))


SAVED = {
    "clean": CLEAN,
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no final line break": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": 'site,temp,count\nhall east,"21,5",1200\nKöln,"-3,25",7\n'
    'roof,"1234,5",12\n',
    "thousands points": GERMAN.replace("1234,5", "1.234,5"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234").replace("1200", "1\u202f200"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "exponents": CLEAN.replace("21.5", "2.15E+01"),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"\n',
    "spaces": CLEAN.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "title": "Readings\n" + CLEAN,
    "title with a comma": "Readings, March\n" + CLEAN,
    "title over semicolons": "Readings, March\n\n" + GERMAN,
    "padded title": "Readings,,\n,,\n" + CLEAN,
    "notes": "Exported by,Ann\nDate,2024-03-09\n\n" + CLEAN,
    "padded notes": "Exported by,Ann,\nInterval,60,\n,,\n" + CLEAN,
    "group names": "Place,Values,\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "row names from R": '"site","temp","count"\n' + numbered('"r{}",{}', 140),
    "bare row names from R": HEADER + "\n" + numbered("{},{}", 1),
    "title and row names": 'Readings\n"site","temp","count"\n' + numbered('"{}",{}', 1),
    "index from pandas": f",{HEADER}\n" + numbered("{},{}", 0),
    "joined files": f"{HEADER}\n{BODY[0]}\n{HEADER}\n{BODY[1]}\n{BODY[2]}\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(oort, form):
    assert rows_of(oort, SAVED[form]) == ROWS


def test_results_do_not_depend_on_where_reads_are_cut(oort):
    text = '\ufeffTitle\r\n\r\na;b\r\n"x\r\n""y""";1,5\r\n"cut;2\r\n"z";3\r\n4\r\nw;1.200'
    whole, trickled = read(oort, text), trickle(oort, text)
    assert whole.rows == [{"a": 'x\r\n"y"', "b": 1.5}, {"a": "z", "b": 3}]
    assert whole.bad_lines == [6, 8, 9]
    assert (trickled.rows, trickled.bad_lines) == (whole.rows, whole.bad_lines)


def test_quoted_cells(oort):
    text = 'a,b\n"x, y","say ""hi"""\n"two\nlines", " padded "\n5" pipe,"Best" buy\n'
    assert rows_of(oort, text) == [
        {"a": "x, y", "b": 'say "hi"'},
        {"a": "two\nlines", "b": " padded "},
        {"a": '5" pipe', "b": '"Best" buy'},
    ]


def test_only_plain_numbers_are_numbers(oort):
    numbers = {"0": 0, "-7": -7, "+7": 7, "0.50": 0.5, ".5": 0.5, "1e3": 1000, "1.234": 1.234}
    numbers[str(2**64 - 1)] = 2**64 - 1
    texts = ["007", "00.5", "+4930123456", str(2**64), "1e999", "0x1F", "NaN", "-inf", "5.", "-"]
    texts += ["1.2.3", "10.100.200.250", "2024-03-09", "12:30", "true", "1,2", "100,200,300"]
    lines = "".join(f'x,"{cell}"\n' for cell in [*numbers, *texts])
    assert [row["v"] for row in rows_of(oort, "k,v\n" + lines)] == [*numbers.values(), *texts]


def test_a_declared_string_stays_text(oort):
    sql = "CREATE STREAM s (id STRING, n FLOAT) WITH (); SELECT * FROM s"
    assert rows_of(oort, "id,n\n1.50,1.50\n", sql) == [{"id": "1.50", "n": 1.5}]


def test_an_empty_cell_is_null(oort):
    assert rows_of(oort, 'a,b,c\n1,,""\n') == [{"a": 1, "b": None, "c": None}]


def test_every_column_gets_a_distinct_name(oort):
    assert rows_of(oort, "t,t,,t_2,t\n1,2,3,4,5\n") == [
        {"t": 1, "t_3": 2, "col2": 3, "t_2": 4, "t_4": 5}
    ]


def test_one_column(oort):
    assert rows_of(oort, "t\n1\n2\n") == [{"t": 1}, {"t": 2}]
    assert rows_of(oort, "name\nAnn\nBo\n") == [{"name": "Ann"}, {"name": "Bo"}]


def test_a_table_of_text_keeps_its_first_rows(oort):
    assert rows_of(oort, "a,b\nc,d\ne,f\n") == [{"a": "c", "b": "d"}, {"a": "e", "b": "f"}]


@pytest.mark.parametrize("text", ["", "\n\n", "a,b\n"])
def test_a_file_without_rows(oort, text):
    assert rows_of(oort, text) == []


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"1,2", "2 cells, but the table has 3"),
        (b"1,2,3,4", "4 cells, but the table has 3"),
        (b"K\xf6ln,2,3", "not UTF-8"),
        (b'1,"cut', "no closing quote"),
    ],
)
def test_a_bad_row_costs_only_itself(oort, line, reason, place):
    lines = [each.encode() for each in BODY]
    lines.insert(place, line)
    outcome = read(oort, b"\n".join([HEADER.encode(), *lines]))
    assert (outcome.rows, outcome.bad_lines, outcome.status) == (ROWS, [place + 2], 1)
    assert reason in outcome.errors


def test_an_oversized_row_is_skipped(oort):
    outcome = read(oort, f"a,b\n1,2\n3,{'x' * (17 << 20)}\n5,6\n7\n")
    assert (outcome.rows, outcome.bad_lines) == ([{"a": 1, "b": 2}, {"a": 5, "b": 6}], [3, 5])
    assert "maxMessageBytes" in outcome.errors


@pytest.mark.parametrize(
    ("text", "setting", "value", "first_row"),
    [
        ('a,b\nx,"1,200"\n', "decimalSeparator", ".", {"a": "x", "b": 1200}),
        ("a;b\n1,5;1.200\n", "decimalSeparator", ",", {"a": 1.5, "b": 1200}),
        ("a;b\n7;1.200\n1,5;3\n", "decimalSeparator", ",", {"a": 7, "b": 1200}),
        ("a\tb\nx\t1,200\n", "decimalSeparator", ",", {"a": "x", "b": 1.2}),
        ("1,2\n3,4\n", "hasHeader", "false", {"col0": 1, "col1": 2}),
        ("land,2023\nSE,4\n", "hasHeader", "true", {"land": "SE", "2023": 4}),
        ("a,b\nroof,21,5\nhall,19,2\n", "rowNames", "true", {"a": 21, "b": 5}),
        ("Title\na,b\nc,d\n", "ignoreStartLines", 1, {"a": "c", "b": "d"}),
        ("t\n21,5\n19,2\n", "delimiter", ";", {"t": 21.5}),
    ],
)
def test_an_ambiguity_names_the_setting_that_settles_it(oort, text, setting, value, first_row):
    outcome = read(oort, text)
    assert outcome.status != 0
    assert setting in outcome.errors
    assert rows_of(oort, text, **{setting: value})[0] == first_row


def test_a_row_of_totals_is_not_taken_for_data(oort):
    text = CLEAN + "Total,1252.75,1219\n"
    outcome = read(oort, text)
    assert (outcome.rows, outcome.bad_lines) == (ROWS, [5])
    assert rows_of(oort, text, ignoreEndLines=1) == ROWS
    assert rows_of(oort, text, keepTotals="true")[-1]["site"] == "Total"
    assert len(rows_of(oort, "phase,kw\nL1,1\ntotal,1\nL1,2\ntotal,2\n")) == 4


def test_an_unnamed_first_column_can_be_kept(oort):
    assert rows_of(oort, ",a\n17:05,1\n", rowNames="false") == [{"col0": "17:05", "a": 1}]


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_is_named(oort, encoding):
    outcome = read(oort, "größe,b\n1,2\n".encode(encoding))
    assert (outcome.rows, outcome.status != 0) == ([], True)
    assert "UTF-8" in outcome.errors


@pytest.mark.parametrize("name", ["csv", "CSV"])
def test_the_format_csv_has_a_header(oort, name):
    assert rows_of(oort, CLEAN, format=name) == ROWS


def test_file_type_csv_has_no_header_unless_told(oort):
    assert rows_of(oort, "a,b\n1,2\n", fileType="csv") == [
        {"cols0": "a", "cols1": "b"},
        {"cols0": 1, "cols1": 2},
    ]
    assert rows_of(oort, "a,b\n1,2\n", fileType="csv", hasHeader="true") == [{"a": 1, "b": 2}]


def test_columns_name_the_cells_and_lose_none(oort):
    outcome = read(
        oort, "1|2|3\n4\n", fileType="csv", delimiter="|", columns=json.dumps(["x", "y"])
    )
    assert (outcome.rows, outcome.bad_lines) == ([{"x": 1, "y": 2, "cols2": 3}], [2])


def test_a_delimiter_of_several_characters(oort):
    assert rows_of(oort, 'a||b\n"x||y"||p|q\n', delimiter="||") == [{"a": "x||y", "b": "p|q"}]


def test_ignored_lines_keep_their_numbers(oort):
    text = 'x,"y,z\n1,2,3\na,b\n1,2\n3\nTotal,2\nend'
    outcome = read(oort, text, ignoreStartLines=2, ignoreEndLines=2)
    assert (outcome.rows, outcome.bad_lines) == ([{"a": 1, "b": 2}], [5])


def test_a_long_file_with_line_breaks_in_cells(oort):
    text = "n,note,x\n" + "".join(f'{n},"a\n{n}",{n}.5\n' for n in range(30_000))
    outcome = read(oort, text + "ragged\n", "SELECT x, note FROM s")
    assert outcome.rows == [{"x": n + 0.5, "note": f"a\n{n}"} for n in range(30_000)]
    assert outcome.bad_lines == [60_002]


@pytest.mark.parametrize(
    ("schema", "settings", "row"),
    [
        ("a BIGINT, b STRING", {}, {"a": 1, "b": "2.50"}),
        ("a FLOAT, b STRING", {"columns": '["b", "a"]'}, {"a": 2.5, "b": "1"}),
        ("col1 STRING", {}, {"col1": "2.50"}),
        ("cols1 STRING", {"fileType": "csv"}, {"cols1": "2.50"}),
    ],
)
def test_a_schema_names_cells_that_have_no_other_name(oort, schema, settings, row):
    sql = f'CREATE STREAM s ({schema}) WITH (FORMAT="delimited"); SELECT * FROM s'
    assert rows_of(oort, "1,2.50\n", sql, hasHeader="false", **settings) == [row]
