import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from phrasevec.lists.rows import prefixed
from phrasevec.tables.delimited import NO_SEPARATOR
from phrasevec.tables.phrases import read_phrases
from phrasevec.tables.rows import Dialect, TableError
from phrasevec.tables.writing import write_delimited

CLEAN = 'id,title,city\n1,software engineer,Paris\n2,"nurse, senior",Köln\n3,chef,\n'
ROWS = [["1", "software engineer", "Paris"], ["2", "nurse, senior", "Köln"], ["3", "chef", ""]]
SEMICOLONS = "id;title;city\n1;software engineer;Paris\n2;nurse, senior;Köln\n3;chef;\n"


@pytest.fixture
def opened(tmp_path):
    def open_text(text, column=None, name="file.csv", **dialect):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        table = read_phrases(tmp_path / name, Dialect(**dialect), [column] if column else [])
        return table.columns, table.columns[table.text_columns[0]], [row.cells for row in table.rows]

    return open_text


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "bars": SEMICOLONS.replace(";", "|"),
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "spaces": 'id , title, city\n1, software engineer , Paris\n2, "nurse, senior", Köln\n3, chef, \n',
    "empty rows": "\n" + CLEAN.replace("Paris\n", "Paris\n,,\n  \n") + ",,\n\n",
    "padding": CLEAN.replace("\n", ",,\n"),
    "UTF-32": CLEAN.encode("utf-32"),
    "UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "captions": "Report:,Vacancies,\nDate:,2026-03-01,\n" + CLEAN,
    "a remark with a comma": "# exported 2026-03-01, by admin\n" + CLEAN,
    "short row": CLEAN.replace("chef,", "chef"),
    "title": "Staff\n" + CLEAN,
    "padded title": "Staff,,\n,,\n" + CLEAN,
    "title with a comma": "Staff, March\n" + SEMICOLONS,
    "title that is the column's name": "Title\n" + CLEAN,
    "export details": "# Exported: today\n# By: payroll\n" + CLEAN,
    "export details in cells": "Exported,2025-09-21\nBy,payroll\n\n" + CLEAN,
}


@pytest.mark.parametrize("column", [None, " TITLE"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(opened, text, column):
    assert opened(text, column) == (["id", "title", "city"], "title", ROWS)


@pytest.mark.parametrize(
    ("text", "name", "column"),
    [
        ("job\nnurse, senior\nchef, head\n", "file.csv", None),
        ('job\n"nurse, senior"\n"chef, head"\n', "file.csv", None),
        ("Staff\n\ntitle\nnurse, senior\nchef, head\n", "file.csv", None),
        ("Staff\njob\nnurse, senior\nchef, head\n", "file.csv", "job"),
        ("nurse, senior\n\nchef, head", "file.txt", None),
        ("job\nnurse, senior\nchef, head", "file.txt", "job"),
    ],
)
def test_commas_in_a_single_column_are_text(opened, text, name, column):
    assert opened(text, column, name)[2] == [["nurse, senior"], ["chef, head"]]


def test_a_list_has_no_header_and_no_quoting(opened):
    assert opened('"best" chef\n1,000 cuts\nname\n', name="list.txt")[2] == [['"best" chef'], ["1,000 cuts"], ["name"]]


@pytest.mark.parametrize(("header", "name"), [("", "list.txt"), ("title\n", "file.csv")])
def test_a_comma_between_thousands_splits_nothing(opened, header, name):
    phrases = ["red shoes", "1,000 piece puzzle", "2,000 piece puzzle", "power bank 10,000 mAh"]
    assert opened(header + "\n".join(phrases), name=name)[2] == [[phrase] for phrase in phrases]


@pytest.mark.parametrize("noted", [["cook"], ["nurse", "cook", "baker"]])
def test_a_note_in_an_unnamed_column_makes_no_row_the_header(opened, noted):
    rows = [[job, "check" * (job in noted)] for job in ("nurse", "chef", "cook", "baker", "driver")]
    assert opened("\n".join(map(",".join, [["title", ""], *rows]))) == (["title", "column_2"], "title", rows)


def test_a_row_with_a_stray_cell_is_no_header(opened):
    rows = [["red shoes", "10", ""], ["blue hat", "TBC", "ask Bo"], ["green cap", "12", ""]]
    assert opened("\n".join(map(",".join, [["name", "price", ""], *rows])))[2] == rows


def test_the_other_file_s_column_name_in_a_row_is_no_header(tmp_path):
    (tmp_path / "file.csv").write_text("field,n\nemail,1\nname,2\naddress,3\n")
    table = read_phrases(tmp_path / "file.csv", Dialect(), likely=["name"])
    assert list(map(table.phrase, table.rows)) == ["email", "name", "address"]


def test_a_header_that_nothing_marks_as_one_gets_a_note(tmp_path):
    (tmp_path / "file.csv").write_text("head chef,12.50\nnurse,n/a\ndriver,n/a\n")
    assert "give --no-header" in read_phrases(tmp_path / "file.csv", Dialect()).guesses[0]


@pytest.mark.parametrize(
    "text",
    [
        "name,city\nIBM,Armonk\nBMW,Munich\n",
        "name,city\n王伟,Beijing\n李娜,Wuhan\n",
        "name,email\nAl,al@example.org\nAl,reed@example.org\nAl,a.reed@example.org\n",
    ],
)
def test_short_names_are_phrases(opened, text):
    assert opened(text)[1] == "name"


def test_a_quote_that_joins_uneven_rows_between_tabs_is_named(opened, capsys):
    opened('id\ttitle\tnote\n1\t"Deluxe sofa\n2\tlamp\tx\n3\tmonitor 24"\n', name="file.tsv")
    assert "line 2: a quote joins 3 lines" in capsys.readouterr().err


def test_export_details_with_a_usual_name_are_no_header(opened):
    text = "Title,Vacancies,,\nid,job,floor,pay\n1,chef,2,30\n2,nurse,4,40\n"
    assert opened(text)[:2] == (["id", "job", "floor", "pay"], "job")


def test_a_txt_file_with_columns_is_a_table(opened):
    assert opened(SEMICOLONS.replace(";", "\t"), name="export.txt")[2] == ROWS


def test_a_phrase_that_is_a_usual_column_name_is_no_header(opened):
    assert opened("word\nplace\nname\n") == (["word"], "word", [["place"], ["name"]])


def test_contents_overrule_a_usual_name(opened):
    assert opened("sentence,label\nred shoes,0\nblue hat,0\n")[1] == "sentence"
    assert opened("product,label\nred shoes,0\nblue hat,1\n")[1] == "product"


def test_a_usual_name_after_a_blank_row_starts_no_table(opened):
    assert opened("job\nnurse\nchef\n\nname\ndriver\n")[2] == [["nurse"], ["chef"], ["name"], ["driver"]]


@pytest.mark.parametrize("title", ["", "Norvale Group suppliers\n", "Norvale Group suppliers\n\n"])
def test_common_names_of_columns_mark_the_header(opened, title):
    assert opened(f"{title}Supplier\nAcme\nBolt Ltd\n") == (["Supplier"], "Supplier", [["Acme"], ["Bolt Ltd"]])
    for name in ("file.csv", "file.txt"):
        found = opened(f"{title}Account, Company\nA-01, Acme\nA-02, Bolt Ltd\n", name=name)
        assert found == (["Account", "Company"], "Company", [["A-01", "Acme"], ["A-02", "Bolt Ltd"]])


def test_a_decimal_comma_splits_no_list(opened):
    assert opened("Cola 1,5 l\nWater 0,5 l\n", name="list.txt")[2] == [["Cola 1,5 l"], ["Water 0,5 l"]]


def test_a_list_that_could_be_a_table_is_asked_about(opened):
    text = "Smith,John\nReed,Al\n"
    with pytest.raises(TableError, match="--separator none"):
        opened(text, name="list.txt")
    assert opened(text, name="list.txt", separator=NO_SEPARATOR)[2] == [["Smith,John"], ["Reed,Al"]]
    assert opened(CLEAN, name="table.txt")[2] == ROWS


@pytest.mark.parametrize("titles", [['"Deluxe" sofa', "lamp"], ['"Deluxe sofa', "lamp", 'monitor 24"']])
def test_stray_quotes_between_tabs_are_text(opened, titles):
    rows = [[str(i), title] for i, title in enumerate(titles)]
    assert opened("\n".join(map("\t".join, [["id", "title"], *rows])), name="file.tsv")[2] == rows


def test_lines_that_may_be_one_row_or_several_stay_several_with_a_note(opened, capsys):
    rows = [['"Big Bertha driver', "Callaway", "45"], ["Desk", "Ikea", "60"], ['Monitor 27"', "Dell", '27"']]
    assert opened("\n".join(map("\t".join, [["name", "brand", "size"], *rows])), name="file.tsv")[2] == rows
    assert "line 2: 3 lines with quotes are read as separate rows" in capsys.readouterr().err


def test_flags_overrule_what_would_be_guessed(opened):
    assert opened("1,chef\n2,nurse\n", has_header=False) == (
        ["column_1", "column_2"],
        "column_2",
        [["1", "chef"], ["2", "nurse"]],
    )
    assert opened("code\na,b\nc,d\n", separator=NO_SEPARATOR)[2] == [["a,b"], ["c,d"]]
    assert opened("miasto\nŁódź\n".encode("cp1250"), encoding="cp1250")[2] == [["Łódź"]]
    assert opened("a,b,c\n" + CLEAN, skip_rows=1)[2] == ROWS


def test_the_only_column_of_words_is_chosen_and_every_column_gets_its_own_name(opened):
    columns, chosen, _ = opened(",vacancy,uri,code,Code\n0,head chef,http://example.org/chef,A17,2025-01-02\n")
    assert (columns, chosen) == (["column_1", "vacancy", "uri", "code", "Code_2"], "vacancy")


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("", None, "the file is empty"),
        (",,\n,,\n", None, "the file is empty"),
        (CLEAN, "job", "no column is called 'job'; give --column one of 'id', 'title', 'city'"),
        ("job,city\nchef,Rome\n", None, "not clear which column .* 'job', 'city'"),
        ("job,Job\nchef,cook\n", "job", "line 1: 2 columns are called 'job'"),
        (CLEAN + "4,nurse, night,Oslo\n", None, "line 5: 'Oslo' is past the last column"),
        (CLEAN + '4,"nurse,Oslo\n5,chef,Rome\n', None, "line 5: a quote opens a cell"),
        (CLEAN + '4,"' + "x" * 200_000, None, "line 5: a quote opens a cell"),
        (CLEAN + "4,nur", None, "line 5: the file seems cut short"),
        ("Staff\n" + CLEAN + '4,"nurse"', None, "line 6: the file seems cut short"),
        (CLEAN.encode("cp1252"), None, "line 3: this is not UTF-8 text; .* --encoding cp1252"),
        (CLEAN.encode() + b"4,caf\xe9,\n", None, "line 5: this is not UTF-8 text; .* --encoding"),
        ("name\nповар\n".encode("cp1251"), None, "line 2: this is not UTF-8 text; .* --encoding"),
        ("name\n厨师长\n".encode("gbk"), None, "line 2: this is not UTF-8 text; .* --encoding"),
        (CLEAN.encode("utf-8-sig") + b"4,chef,Rome\n" * 2000 + b"5,caf\xe9,\n", None, "line 2005: this is not UTF-8"),
        (bytes(range(256)) * 4, None, "this is not text"),
        ("1.5,head chef\n2.5,nurse\n", None, "line 1: .* looks like a row, not a header; give --no-header"),
        ("firm,staff\nAcme,10\nGlobex, Inc.,200\nHooli,40\n", None, "line 3: '200' is past the last column"),
        ("Product,1,2\nsofa,4,5\nlamp,6,7\n", None, "--skip-rows 0 if it is one"),
        ("label,review\n" + "".join(f"very good,it lasted {n} years\n" for n in range(4)), None, "not clear which"),
        ("sentence,label\nred shoes,yes please\n", None, "not clear which column"),
        ("title,person\nMr,Al Reed\nMs,Bo Hall\nMr,Cy Wood\n", None, "not clear which column .* 'title', 'person'"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named_with_its_file_and_line(opened, text, column, message):
    with pytest.raises(TableError, match=rf"file\.csv.*{message}"):
        opened(text, column)


@pytest.mark.parametrize(("encoding", "text"), [("cp1252", "Société"), ("cp1251", "повар"), ("gbk", "厨师长")])
def test_a_named_encoding_is_read_unless_a_mark_names_another(opened, encoding, text):
    for saved_as in (encoding, "utf-8-sig", "utf-16"):
        assert opened(f"name\n{text}\n".encode(saved_as), encoding=encoding)[2] == [[text]]


def test_a_short_last_row_is_whole_if_it_ends_or_others_are_as_short(opened):
    assert opened(CLEAN + "4,nurse\n")[2][-1] == ["4", "nurse", ""]
    assert opened(CLEAN + "4,cook\n5,nurse")[2][-1] == ["5", "nurse", ""]


def test_a_file_cut_before_a_rows_last_cell_never_passes_for_whole(opened):
    start = CLEAN.index("2,")
    for end in range(start + 1, CLEAN.index(",Köln") + 1):
        with pytest.raises(TableError, match="line 3"):
            opened(CLEAN[:end])


def test_a_long_quoted_cell_is_read(opened):
    note = "word, " * 12_500 + "\n" + "word, " * 12_500 + "end"
    assert opened(f'title,note\nchef,"{note}"\nnurse,none\n')[2] == [["chef", note], ["nurse", "none"]]


@pytest.mark.parametrize("inner", ";\t|")
def test_the_lines_of_a_quoted_cell_do_not_choose_the_separator(opened, inner):
    hours = "\n".join(f"{day}{inner}9-17" for day in ["Mon", "Tue", "Wed", "Thu", "Fri"])
    assert opened(f'title,hours\nchef,"{hours}"\nnurse,none\n')[2] == [["chef", hours], ["nurse", "none"]]


def test_a_row_has_the_line_that_it_starts_on(tmp_path):
    (tmp_path / "file.csv").write_text('a,b\n\n"two\nlines",1\nlast,2\n')
    assert [row.line for row in read_phrases(tmp_path / "file.csv", Dialect()).rows] == [3, 5]


cells = st.text(' ab,;|\t"\r\né', max_size=6).map(str.strip)


@given(st.lists(st.lists(cells, min_size=3, max_size=3).filter(any), max_size=6), st.sampled_from(",;\t|"))
@example(rows=[["1", "Mon\t9\nTue\t10", "Leeds"]], separator="\t")
def test_what_is_written_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("wb") as file:
        write_delimited(file, [["id", "title", "city"], *rows], separator)
    assert [row.cells for row in read_phrases(path, Dialect(), ["title"]).rows] == rows


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    formulas, plain = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", "＝1"], ["-0.5", "+3", "-1,5", "-1e-3", "-", "a=b"]
    formulas += ["-A1", "+1+cmd|x", "-$A$1"]
    plain += ["-1,234.50", "-1.234,50", "-$5.00", "-5 %", "+44 20 7946 0000"]
    file = io.BytesIO()
    write_delimited(file, [formulas, plain])
    assert list(csv.reader(io.StringIO(file.getvalue().decode()))) == [[f"'{cell}" for cell in formulas], plain]


def test_a_prefixed_name_clashes_with_nothing():
    assert prefixed(["ID", "x_id", "city"], ["id"], "x_") == ["x_x_ID", "x_id", "city"]
