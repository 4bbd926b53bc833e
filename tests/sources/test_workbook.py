import datetime
import zipfile

import openpyxl
import pytest

from rocwise.core.workspace import Limits, Workspace
from tests.loading import load, refusal, rows
from tests.sources.reading import texts

TABLE = [["y", "s"], [1, 0.5], [0, 0.25], [1, 2], [0, 1]]
ROWS = [(True, 0.5), (False, 0.25), (True, 2), (False, 1)]


@pytest.fixture
def save(tmp_path):
    def save(change=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, cells in sheets.items():
            sheet = book.create_sheet(name)
            for row in cells:
                sheet.append(row)
        if change:
            change(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_sheet_and_the_header_are_those_with_the_mapped_names(save):
    shifted = [[], ["Study"], [], *([None, None, *row] for row in TABLE)]
    path = save(Empty=[], Notes=[["y", "the outcome"], ["s", "the score"]], Data=shifted)
    assert rows(path) == ROWS
    assert load(path)[1].notes == ['Sheet "Data" was read.', "The header is row 4."]
    assert rows(path, read_options={"header_row": 4}) == ROWS


def test_two_sheets_that_fit_need_a_choice(save):
    path = save(**{"2023": TABLE, "2024": TABLE[:3]})
    assert '"2023" and "2024" each have' in refusal(path)
    assert rows(path, read_options={"sheet": 2024}) == ROWS[:2]
    assert '"2023" and "2024"' in refusal(path, read_options={"sheet": "2025"})


def test_a_hidden_copy_yields_to_the_visible_sheet(save):
    path = save(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"), New=TABLE, Old=TABLE[:3]
    )
    assert rows(path) == ROWS


def test_blank_rows_errors_and_numbers_stored_as_text(save):
    path = save(Data=[*TABLE[:2], [], ["0", "0,25"], [1.0, "#DIV/0!"], *TABLE[3:], [" ", None]])
    assert rows(path) == ROWS
    assert load(path)[1].rows_dropped == {"missing s": 1}


def test_a_cell_merged_downwards_holds_for_each_of_its_rows(save):
    cells = [[], [None, "y", "s"], [None, 1, 5], [None, None, 6], [None, 0, 7]]
    path = save(lambda book: book["Data"].merge_cells("B3:B4"), Data=cells)
    assert rows(path) == [(True, 5), (True, 6), (False, 7)]


def test_a_header_merged_over_two_rows(save):
    def merge(book):
        for cells in ("A1:A2", "B1:B2"):
            book["Data"].merge_cells(cells)

    assert rows(save(merge, Data=[["y", "s", "Lab"], [None, None, "t"], *TABLE[1:]])) == ROWS


def test_a_number_that_excel_made_a_date_is_refused(save):
    assert '"2024-05-01"' in refusal(save(Data=[*TABLE, [1, datetime.date(2024, 5, 1)]]))


def test_an_open_document_spreadsheet(tmp_path):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in TABLE)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{body}</table:table>')
    assert rows(tmp_path / "book.ods") == ROWS


def test_a_damaged_workbook_is_refused(save):
    path = save(Data=TABLE)
    path.write_bytes(path.read_bytes()[:1000])
    assert "cannot be read" in refusal(path)


def test_an_error_cell_is_missing_where_an_empty_cell_is_a_class(save):
    path = save(Data=[["y", "s"], ["yes", 3], [None, 1], ["#DIV/0!", 5], ["#REF!", 6]])
    assert texts(path, "y") == ["yes", "", "#N/A", "#N/A"]
    assert rows(path, positive_class="yes", negative_classes=[""]) == [(True, 3), (False, 1)]


def test_two_dates_for_one_member_of_the_archive(save):
    path = save(Data=TABLE)
    content = bytearray(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            content[member.header_offset + 10] ^= 1
    path.write_bytes(content)
    assert rows(path) == ROWS


def test_cells_far_below_the_rest_cost_no_memory(save):
    def scatter(book):
        book["Notes"]["Z1048576"] = "end"
        for place, value in {"A900000": 1, "B900000": 7, "B900001": 8, "Z900001": 0}.items():
            book["Data"][place] = value
        book["Data"].merge_cells("A900000:A900001")

    path = save(scatter, Notes=[["Read me"]], Data=TABLE)
    frugal = Workspace(confined=False, limits=Limits(reader_bytes=2**29))
    assert rows(path, workspace=frugal) == [*ROWS, (True, 7), (True, 8)]


def test_only_encryption_is_named_as_the_cause(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "password" not in refusal(path)
    path.write_bytes(path.read_bytes() + "EncryptedPackage".encode("utf-16-le"))
    assert "has a password" in refusal(path)
