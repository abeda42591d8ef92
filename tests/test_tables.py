"""A reader's own table, saved in the ways that spreadsheets save it."""

import csv
import hashlib
import io
import re
from datetime import date

import numpy as np
import openpyxl
import pytest

from helpers import plots, tables
from helpers.datasets import PENGUINS, load_table
from helpers.display import table
from helpers.language import set_language

pytestmark = pytest.mark.filterwarnings("error")

TEXT = PENGUINS.read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(TEXT)))
CLEAN = load_table(PENGUINS, "species")
DECIMAL_COMMAS = TEXT.replace(",", ";").replace(".", ",")


def text(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def workbook(rows, typed=True):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([float(c) if typed and re.fullmatch(r"[\d.]+", c) else c for c in row])
    book.save(file)
    return file.getvalue()


def edited(row, column, cell):
    """The penguins with one cell changed. Rows count from 1, as in a spreadsheet."""
    rows = [list(cells) for cells in ROWS]
    rows[row - 1][ROWS[0].index(column)] = cell
    return rows


def with_column(name, cell):
    return text([[name, *ROWS[0]], *([cell(i), *row] for i, row in enumerate(ROWS[1:]))])


@pytest.fixture
def load(tmp_path):
    def load(content, target="species", name=None, **options):
        content = content.encode() if isinstance(content, str) else content
        path = tmp_path / (name or ("我的 表.xlsx" if content[:2] == b"PK" else "我的 表.csv"))
        path.write_bytes(content)
        return load_table(path, target, **options)

    return load


def assert_is_clean(found):
    np.testing.assert_array_equal(found.X, CLEAN.X)
    np.testing.assert_array_equal(found.labels, CLEAN.labels)
    assert found[2:] == CLEAN[2:]


def test_the_penguins_are_the_published_file_and_are_read_cell_for_cell():
    readme = PENGUINS.with_name("README.md").read_text(encoding="utf-8")
    assert hashlib.sha256(PENGUINS.read_bytes()).hexdigest() in readme
    assert CLEAN.class_names == ["Adelie", "Chinstrap", "Gentoo"]
    assert (CLEAN.X.shape, CLEAN.X.dtype, CLEAN.labels.dtype) == ((344, 10), float, np.int64)
    assert [CLEAN.class_names[k] for k in CLEAN.labels] == [row[0] for row in ROWS[1:]]
    for name, values in zip(CLEAN.feature_names, CLEAN.X.T, strict=True):
        column, _, kind = name.partition("=")
        cells = [row[ROWS[0].index(column)] for row in ROWS[1:]]
        wanted = [np.nan if c == "NA" else c == kind if kind else float(c) for c in cells]
        np.testing.assert_array_equal(values, wanted)


SAME = {
    "semicolons": text(ROWS, delimiter=";"),
    "tabs": text(ROWS, delimiter="\t"),
    "all quoted": text(ROWS, quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + TEXT,
    "mark before a quote": "\ufeff" + text(ROWS, quoting=csv.QUOTE_ALL),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "no last newline": TEXT.rstrip(),
    "spaces after commas": TEXT.replace(",", ", "),
    "spaces on both sides": TEXT.replace(",", " , "),
    "no-break spaces": TEXT.replace(",", "\xa0,"),
    "empty lines": "\n" + TEXT.replace("\n", "\n\n"),
    "rows of commas or spaces": TEXT.replace("2008\n", "2008\n,,,,,,,\n  \n"),
    "empty columns": text(["", *row, "", ""] for row in ROWS),
    "a comma after each row": TEXT.replace("\n", ",\n").replace("year,", "year"),
    "blank for NA": TEXT.replace("NA", ""),
    "#N/A for NA": TEXT.replace("NA", "#N/A"),
    "target in capitals": TEXT.replace("species", " SPECIES"),
    "title": "Penguins, 2007 to 2009\n\n" + TEXT,
    "the target as a title": "Species,,,,,,,\n" + TEXT,
    "title of two lines": '"Penguins\nof Palmer",,\n' + TEXT,
    "sep line": "sep=;\n" + text(ROWS, delimiter=";"),
    "xlsx": workbook(ROWS),
    "xlsx of text": workbook(ROWS, typed=False),
    "xlsx with a title and margins": workbook([["Penguins"], [], *(["", *row] for row in ROWS)]),
}


@pytest.mark.parametrize("way", SAME)
def test_the_same_table_saved_another_way(load, way):
    assert_is_clean(load(SAME[way]))


@pytest.mark.parametrize("content", [DECIMAL_COMMAS, DECIMAL_COMMAS.replace(";", " ;")], ids=len)
def test_decimal_commas_name_their_argument(load, content):
    with pytest.raises(ValueError, match="'bill_length_mm'.*row 2 has '39,1'.*decimal=\",\""):
        load(content)
    assert_is_clean(load(content, decimal=","))
    with pytest.raises(ValueError, match=r'decimal="\."'):
        load(TEXT, decimal=",")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Adélie"), ("gb18030", "阿德利"), ("utf-16", "Adélie")]
)
def test_a_legacy_encoding_names_its_argument(load, encoding, name):
    content = text(ROWS, delimiter="\t").replace("Adelie", name).encode(encoding)
    with pytest.raises(ValueError, match=f'encoding="{encoding}"'):
        load(content, name="t.txt")
    found = load(content, name="t.txt", encoding=encoding)
    assert found.class_names[found.labels[0]] == name
    np.testing.assert_array_equal(found.X, CLEAN.X)


@pytest.mark.parametrize("cell", ["37S0", "3,750", "3750 g", "3.7.5", "-", "inf", "3_750"])
def test_a_mistyped_number_names_its_column_and_row(load, cell):
    rows = [["Penguins"], [], *edited(100, "body_mass_g", cell)]
    for content in [text(rows), *([workbook(rows)] if cell == "37S0" else [])]:
        with pytest.raises(ValueError, match=f"'body_mass_g'.*row 102 has '{cell}'"):
            load(content)


@pytest.mark.parametrize("form", ["{}%", "${}", "{} mm", "1 00{}", "{}kg"])
def test_numbers_with_units_do_not_become_a_category(load, form):
    with pytest.raises(ValueError, match="'size'.*row 2.*no units"):
        load(with_column("size", lambda i: form.format(i % 9)))


def test_numbers_that_are_names_can_be_declared(load):
    content = with_column("doors", lambda i: ["10", "2", "4", "5more"][i % 4])
    with pytest.raises(ValueError, match=r"categories=\['doors'\]"):
        load(content)
    names = load(content, categories=["Doors"]).feature_names
    assert names[:4] == ["doors=2", "doors=4", "doors=10", "doors=5more"]
    found = load(with_column("class", lambda i: ["1st", "2nd", "3rd"][i % 3]))
    assert found.feature_names[0] == "class=1st"


USELESS = {
    "name": (lambda i: f"bird {i}", "'name' has 344 different values"),
    "date": (lambda i: f"2008-{i % 12 + 1:02}-{i % 28 + 1:02}", "'date' has 84.*dates"),
    "day": (lambda i: f"{i % 28 + 1}.{i % 12 + 1}.2008", "'day' has 84.*dates"),
    "number": (lambda i: i + 1, "'number' looks like row numbers"),
    "": (lambda i: 3 * i, "'#1' looks like row numbers"),
    "RingID": (lambda i: i * 7919 % 10007, "'RingID' looks like"),
    "planet": (lambda i: "Earth", "never change.*'planet'"),
    "legs": (lambda i: 2, "never change.*'legs'"),
    "notes": (lambda i: "", "empty.*'notes'"),
}


@pytest.mark.parametrize("name", USELESS)
def test_a_useless_column_is_left_out_and_named(load, name):
    cell, message = USELESS[name]
    with pytest.warns(UserWarning, match=message) as caught:
        assert_is_clean(load(with_column(name, cell)))
    assert [warning.filename for warning in caught] == [__file__]


def test_a_workbooks_dates_truth_values_and_gaps(load):
    rows = [[date(2008, 1, i + 1), i % 2 == 0, i / 2 if i else None, i % 3] for i in range(12)]
    with pytest.warns(UserWarning, match="'day' has 12"):
        found = load(workbook([["day", "wet", "size", "kind"], *rows], typed=False), "kind")
    assert found[2:] == (["0", "1", "2"], ["wet=False", "wet=True", "size"])
    np.testing.assert_array_equal(found.X[:2], [[0, 1, np.nan], [1, 0, 0.5]])


def test_features_chooses_the_columns_and_their_order(load):
    found = load(with_column("id", str), features=["YEAR", "id", "sex"])
    assert found.feature_names == ["year", "id", "sex=female", "sex=male"]
    assert list(found.X[1]) == [2007, 1, 1, 0]
    assert load(TEXT, features="year").X.shape == (344, 1)


def test_a_row_with_no_label_is_left_out_and_counted(load):
    with pytest.warns(UserWarning, match="no 'sex'.*11 in all.*row 5"):
        found = load(TEXT, "sex")
    assert found.class_names == ["female", "male"] and not np.isnan(found.X).any()
    assert len(found.X) == len(found.labels) == 333


def test_spellings_of_one_class_are_merged(load):
    with pytest.warns(UserWarning, match="adelie → Adelie"):
        assert_is_clean(load(text(edited(2, "species", "adelie "))))


def test_a_class_with_one_example_is_named(load):
    with pytest.warns(UserWarning, match="one or two examples.*'Adelei'"):
        assert len(load(text(edited(2, "species", "Adelei"))).class_names) == 4


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["10", "9", "-1"], ["-1", "9", "10"]),
        (["None", "Mild"], ["Mild", "None"]),
        (["True", "False"], ["False", "True"]),
    ],
)
def test_class_names_are_the_files_own(load, cells, names):
    found = load(with_column("kind", lambda i: cells[i % len(cells)]) + "\n\n", "kind")
    assert found.class_names == names and names[found.labels[0]] == cells[0]


REFUSED = {
    "empty": ("", {}, "no table"),
    "web page": ("<html>\n<p>Sign in</p>\n</html>", {}, "no table"),
    "other separator": (TEXT.replace(",", "|"), {}, "commas, semicolons or tabs"),
    "header only": (text(ROWS[:1]), {}, "'species' has 0"),
    "no header": (text(ROWS[1:]), {}, "row of column names"),
    "misspelt": (TEXT, {"target": "specie"}, "no column 'specie'.*'species', 'island'"),
    "misspelt, commas": (DECIMAL_COMMAS, {"target": "x"}, "'species', 'island'"),
    "unknown feature": (TEXT, {"features": ["mass"]}, "no column 'mass'.*'body_mass_g'"),
    "target as feature": (TEXT, {"features": ["species"]}, "is the target"),
    "no features": (TEXT, {"features": []}, "No column is left"),
    "two targets": (TEXT.replace("island", "species"), {}, "Several columns"),
    "one class": (text(ROWS[:100]), {}, "'species' has 1"),
    "measurements": (TEXT, {"target": "bill_length_mm"}, "2 to 100 classes.*has 164"),
    "wanted names": (with_column("n", "x{}".format), {"features": ["n"]}, "344.*limit is 60"),
    "long first row": (TEXT.replace("2007\n", "2007,5\n", 1), {}, "more cells than the header"),
    "long later row": (TEXT.replace("2008\n", "2008,5\n", 1), {}, "more cells.*line 52"),
    "open quote": (TEXT.replace("Dream", '"Dream', 1), {}, "quotation mark"),
    "old Excel": (TEXT, {"name": "t.xls"}, r"\.xlsx.*Save the table"),
    "text as xlsx": (TEXT, {"name": "t.xlsx"}, "cannot be read"),
    "xlsx cut short": (SAME["xlsx"][:3000], {}, "cannot be read"),
    "unknown encoding": (TEXT, {"encoding": "ansi2"}, "no encoding 'ansi2'"),
    "decimal": (TEXT, {"decimal": ";"}, "decimal must be"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause(load, case):
    content, options, message = REFUSED[case]
    with pytest.raises(ValueError, match=message) as refusal:
        load(content, **options)
    assert refusal.type is ValueError  # the reader sees this name before the message


def test_paths(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(FileNotFoundError, match="mine.csv"):
        load_table("~/mine.csv", "species")
    (tmp_path / "mine.csv").write_text(TEXT, encoding="utf-8")
    assert_is_clean(load_table("~/mine.csv", "species"))


def test_the_limits(load, tmp_path, monkeypatch):
    with (tmp_path / "big.xlsx").open("wb") as file:
        file.truncate(25_000_001)
    with pytest.raises(ValueError, match="25 MB"):
        load_table(tmp_path / "big.xlsx", "species")
    with pytest.raises(ValueError, match="5,000 features"):  # 84 categories of 60 values
        load(text([["species", *range(84)], *([i % 2, *[f"v{i % 60}"] * 84] for i in range(120))]))
    monkeypatch.setattr(tables, "_MAX_NUMBERS", 3439)
    with pytest.raises(ValueError, match="344 rows of 10 features"):
        load(TEXT)


def test_a_readers_names_are_shown_as_they_are(load):
    set_language("zh")
    names = load(TEXT.replace("year", "rate").replace("island", "<b>$_$")).feature_names
    html = table(["feature"], [[name] for name in names])._repr_html_()
    assert ">rate<" in html and "&lt;b&gt;$_$=Dream" in html and "mathjax_ignore" in html
    picture = plots.bars([*names, "a long question " * 9], range(11), title="", xlabel="")
    shown = [label.get_text() for label in picture.figure.axes[0].get_yticklabels()]
    assert (shown[0], shown[-2], len(shown[-1])) == (r"<b>\$_\$=Biscoe", "rate", 40)
