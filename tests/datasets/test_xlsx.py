import sys
import zipfile
from datetime import datetime

import openpyxl
import pytest

from airjudge.datasets.loading import load_dataset
from airjudge.errors import InputError, SetupError
from airjudge.samples import Sample

HEADER = ["question", "answer", "contexts"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    assert old in parts[name]
    parts[name] = parts[name].replace(old, new)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def test_cells_read_as_they_are_shown(path):
    rows = [
        ["Review"],
        [],
        [None, "ID", *HEADER, "Asked"],
        [None, 7, "q1", 0.5, "one_x000D_\ntwo", datetime(2024, 5, 1)],
        [],
        [None, 8.0, "q2", True, None, "#N/A"],
    ]
    book = workbook(Notes=[["About"]], Data=rows)
    book["Data"]["B4"].number_format = "000"
    book["Data"]["D4"].number_format = "0%"
    book.save(path)
    assert load_dataset(path) == [
        Sample("q1", "50%", ("one\ntwo",), id="007", metadata={"Asked": "2024-05-01"}),
        Sample("q2", "true", id="8", metadata={"Asked": "#N/A"}),
    ]


def test_two_sheets_of_samples_need_a_choice(path):
    book = workbook(Old=[HEADER, ["old", "a", "c"]], New=[HEADER, ["new", "a", "c"]])
    book.save(path)
    with pytest.raises(InputError, match="'Old' and 'New'"):
        load_dataset(path)
    book["Old"].sheet_state = "hidden"
    book.active = 1
    book.save(path)
    assert load_dataset(path) == [Sample("new", "a", ("c",))]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("=1+1", "never calculated"), ("#REF!", "#REF!"), ("x" * 32_767, "cut off")],
    ids=["formula", "error", "long"],
)
def test_a_cell_that_lost_its_text(path, cell, message):
    workbook(Data=[HEADER, ["q", cell, "c"]]).save(path)
    with pytest.raises(InputError, match=f"sheet 'Data', row 2: 'answer' .*{message}"):
        load_dataset(path)


def test_a_formula_reads_as_its_result(path):
    workbook(Data=[HEADER, ["q", "=1+1", "c"]]).save(path)
    rewrite_sheet(path, b"<v />", b"<v>2</v>")
    assert load_dataset(path) == [Sample("q", "2", ("c",))]


def test_a_wrong_size_in_the_file_loses_no_rows(path):
    workbook(Data=[HEADER, ["q", "a", "c"]]).save(path)
    rewrite_sheet(path, b'ref="A1:C2"', b'ref="A1"')
    assert load_dataset(path) == [Sample("q", "a", ("c",))]


def test_not_a_workbook(saved):
    with pytest.raises(InputError, match="as an xlsx workbook"):
        load_dataset(saved("a.xlsx", "question,answer"))


def test_without_openpyxl(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(SetupError, match="pip install openpyxl"):
        load_dataset(saved("a.xlsx", ""))
