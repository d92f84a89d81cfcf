import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_JOB_ROWS
from punwright.readers.rows import Layout
from punwright.readers.table import read_table

CLEAN = 'id,text\n007,"Café, anyone?"\nNA,None\n'


def read(content, name="file.csv", **named):
    data = content if isinstance(content, bytes) else content.encode()
    return read_table(data, name, Layout(named=named))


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
        ("x", "f.pdf", ".pdf files are not read"),
    ],
)
def test_an_unusable_file_gets_its_reason(content, name, message):
    with pytest.raises(InvalidInput, match=message):
        read(content, name)


def test_too_many_rows_are_refused():
    with pytest.raises(TooLarge, match="rows"):
        read("a\n" * (MAX_JOB_ROWS + 1), "f.txt")
