import csv
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_JOB_ROWS, MAX_UNPACKED_BYTES
from punwright.readers.rows import Layout
from punwright.readers.table import read_upload

CLEAN = 'id,text\n007,"Café, anyone?"\nNA,None\n'


def read(content, name="file.csv", **named):
    data = content if isinstance(content, bytes) else content.encode()
    return read_upload(io.BytesIO(data), name, Layout(named=named))


def texts(table):
    return [row.cells.get(table.fields["text"]) for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id,text", "ID, Text "),
        f"My jokes, 2026\n\n{CLEAN}",
        f"Jokes\n{CLEAN}",
        f"Jokes,\n{CLEAN}",
        "id;text\n007;Café, anyone?\nNA;None",
        "id\ttext\n007\tCafé, anyone?\nNA\tNone",
        'id, text\n007, "Café, anyone?"\nNA, None\n',
    ],
)
def test_a_csv_as_people_save_it_reads_like_the_clean_one(content):
    rows = [list(row.cells.values()) for row in read(content).rows]
    assert rows == [["007", "Café, anyone?"], ["NA", "None"]]


@given(
    st.lists(st.text(st.sampled_from('ab ,;\t|"\n\ré')).filter(str.strip), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_wrote_comes_back(cells, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("n", "text"), *enumerate(cells)])
    assert texts(read(out.getvalue())) == cells


def test_a_typed_single_column_keeps_its_commas_and_speech():
    lines = ["Well, well; well,", '"Ouch," said Tom, sorely.', "Plain"]
    assert texts(read("\n".join(["text", *lines]))) == lines


def test_a_row_with_too_many_cells_fails_alone():
    rows = read("text,id\nfine,1\nnot, quoted,2\n").rows
    assert [(row.number, bool(row.problem)) for row in rows] == [(2, False), (3, True)]


def test_a_broken_json_line_fails_alone():
    table = read('{"text": "a"}\n{"text": \n\n"b"\n' + "[" * 10_000, "file.jsonl")
    assert texts(table) == ["a", None, "b", None]
    assert [row.number for row in table.rows if row.problem] == [2, 5]


def test_a_text_file_has_a_row_per_line_that_is_not_empty():
    assert texts(read("a, b\r\n\r\nc\u2028d\r\n", "file.txt")) == ["a, b", "c\u2028d"]


def test_the_text_column_can_be_named():
    assert texts(read("text,Punch line\na,b\n", text="punch line")) == ["b"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a,b\n1,2\n", "f.csv", "needs a column called 'text', but has 'a', 'b'"),
        ("id,body,type\n1,a,text\n2,b,c\n", "f.csv", "but has 'id', 'body', 'type'"),
        ("Owl be back.\nBees hum.\n", "f.csv", "may be a heading or a text"),
        ('id,text\n1,"open\n2,b\n', "f.csv", "line 2 is not closed"),
        ("text\n", "f.csv", "no rows"),
        ("", "f.txt", "no rows"),
        ("[1,", "f.json", "not valid JSON"),
        ("PK\0\0", "f.txt", "not text"),
        ('["a" "b"]', "f.json", "after element 1"),
        ('["a"] x', "f.json", "after element 1"),
        ("text\n", "f.xlsx", "no xlsx workbook"),
        ("<corpus><text>", "f.xml", "well-formed XML"),
        ('<!DOCTYPE c [<!ENTITY a "b">]><c>&a;</c>', "f.xml", "not plain"),
        ("x", "f.pdf", ".pdf files are not read"),
    ],
)
def test_an_unusable_file_gets_its_reason(content, name, message):
    with pytest.raises(InvalidInput, match=message):
        read(content, name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["f.txt", "f.json"])
def test_a_large_file_is_read_whole_though_its_first_accent_comes_late(encoding, name):
    lines = [*(f"line {n:0100}" for n in range(35_000)), "Café"]
    content = json.dumps(lines, ensure_ascii=False) if name == "f.json" else "\n".join(lines)
    assert texts(read(content.encode(encoding), name)) == lines


@given(st.lists(st.text(), min_size=1), st.sampled_from([None, 0, 2]))
def test_whatever_a_json_writer_wrote_comes_back(cells, indent):
    assert (
        texts(read(json.dumps([{"text": cell} for cell in cells], indent=indent), "f.json"))
        == cells
    )


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_workbook_reads_like_its_csv_export():
    rows = [["Slogans"], [], [None, "ID", "Text", "Day"], [None, 7.0, "007", datetime(2020, 1, 2)]]
    table = read(
        workbook(notes=[["To do"], ["nothing"]], data=[*rows, [], [None, 8, "a", 1, "x"]]), "f.xlsx"
    )
    assert [(row.number, list(row.cells.values())) for row in table.rows] == [
        (4, ["7", "007", "2020-01-02"]),
        (6, ["8", "a", "1", "x"]),
    ]


def test_two_sheets_that_fit_need_a_choice():
    content = workbook(old=[["text"], ["a"]], new=[["text"], ["b"]])
    with pytest.raises(InvalidInput, match="'old', 'new' all fit"):
        read(content, "f.xlsx")
    assert texts(read_upload(io.BytesIO(content), "f.xlsx", Layout(sheet="New"))) == ["b"]


def test_a_workbook_that_unpacks_too_far_is_refused():
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as file,
    ):
        for _ in range(MAX_UNPACKED_BYTES // 2**20 + 1):
            file.write(bytes(2**20))
    with pytest.raises(TooLarge, match="unpacked"):
        read(saved.getvalue(), "f.xlsx")


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a\n" * (MAX_JOB_ROWS + 2), "f.txt", "rows"),
        ("a" * 2_000_000, "f.txt", "characters"),
        ("[" * 100_000, "f.json", "nested"),
        ("<a>" * 100_000, "f.xml", "nested"),
        ("text" + ",a" * 1000, "f.csv", "columns"),
    ],
    ids=["rows", "line", "json", "xml", "columns"],
)
def test_a_file_past_a_limit_is_refused(content, name, message):
    with pytest.raises(TooLarge, match=message):
        read(content, name)
