"""A reader's own table, saved in the ways that spreadsheets save it."""

import csv
import hashlib
import io
import json
import pickle
import re
import tracemalloc
from datetime import date

import numpy as np
import openpyxl
import pytest

from helpers import plots, tables
from helpers.datasets import PENGUINS, load_table
from helpers.display import table
from helpers.language import set_language
from helpers.tables import features_of

pytestmark = pytest.mark.filterwarnings("error")

TEXT = PENGUINS.read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(TEXT)))
CLEAN = load_table(PENGUINS, "species")
DECIMAL_COMMAS = TEXT.replace(",", ";").replace(".", ",")


def text(rows, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(rows)
    return file.getvalue()


def workbook(rows, typed=True, edit=lambda sheet: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([float(c) if typed and re.fullmatch(r"[\d.]+", c) else c for c in row])
    edit(book.active)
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
        found, load.path = load_table(path, target, **options), path
        if not any("are left out" in note for note in found.notes):  # so every test checks this
            stored = json.loads(json.dumps(found.preparation))
            np.testing.assert_array_equal(features_of(path, stored), found.X)
        return found

    return load


def made(**columns):
    """Sixty rows, sorted by species, with noise and these columns: cycles or functions."""
    noise = np.random.default_rng(0).normal(size=60).round(2)
    columns = {"species": lambda i: "abc"[i // 20], "noise": noise} | columns
    cells = [[c(i) if callable(c) else c[i % len(c)] for c in columns.values()] for i in range(60)]
    return [list(columns), *([str(cell) for cell in row] for row in cells)]


def role(found, name):
    return next(" | ".join(row[1:]) for row in found.roles if row[0] == name)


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
    "bars": text([*ROWS, [""] * 8], delimiter="|"),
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
    "decimal commas": DECIMAL_COMMAS,
    "decimal commas and spaces": DECIMAL_COMMAS.replace(";", " ;"),
    "Excel's errors": TEXT.replace("NA", "#DIV/0!"),
    "full-width digits": TEXT.replace("3", "３"),
    "a zero-width space": TEXT.replace("Dream", "Dream\u200b", 1),
    "details that name the target": "Target,species\n" + TEXT,
    "a quote that closes at a line's start": 'x,"y\n";z\n' + TEXT,
    "quoted empty rows": TEXT + '"",""\n',
    "xlsx": workbook(ROWS),
    "xlsx of text": workbook(ROWS, typed=False),
    "xlsx with a title and margins": workbook([["Penguins"], [], *(["", *row] for row in ROWS)]),
}


@pytest.mark.parametrize("way", SAME)
def test_the_same_table_saved_another_way(load, way):
    assert_is_clean(load(SAME[way]))


def test_a_text_file_may_have_only_spaces_between_its_cells(load):
    content = TEXT.replace(",", "   ").replace("\n", " \n  ")
    assert_is_clean(load(content, name="t.txt"))
    assert_is_clean(load(content.partition("\n")[2], name="t.data", names=ROWS[0]))


@pytest.mark.parametrize(
    "numbers",
    [
        {"USD 12.50": 12.5, "3 USD": 3, "USD -1,200.00": -1200},
        {"12,50 kr": 12.5, "1 200 kr": 1200},
        {"₺5": 5, "₺7": 7},
        {"$1,000.50": 1000.5, "-$3": -3, "$-4": -4, "($5.25)": -5.25, "$1,200": 1200},
        {"−0.37": -0.37, "(5)": -5, "１２．５": 12.5, "1e−2": 0.01, ".5": 0.5, "+2": 2},
        {"12%": 0.12, "7.5 %": 0.075, "0": 0, "#REF!": np.nan},
        {"0,5": 0.5, "1.234,5": 1234.5, "1,234": 1.234, "1\u202f200": 1200, "3 €": 3},
        {"1,234,567": 1234567, "1,200": 1200, "1,23,456": 123456, "1'000": 1000},
    ],
)
def test_numbers_as_people_write_them(load, numbers):
    found = load(text(made(x=list(numbers)), delimiter=";"))
    np.testing.assert_array_equal(found.X[: len(numbers), 1], list(numbers.values()))


@pytest.mark.parametrize(("decimal", "value"), [(".", 1200), (",", 1.2)])
def test_decimal_settles_what_can_be_read_in_two_ways(load, decimal, value):
    assert load(text(made(noise=["1,200", "7"])), decimal=decimal).X[0, 0] == value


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


@pytest.mark.parametrize(
    "cell", ["37S0", "3,750", "3750 g", "3.7.5", "-", "inf", "3_750", "37²", "12%"]
)
def test_a_mistyped_number_names_its_column_and_row(load, cell):
    rows = [["Penguins"], [], *edited(100, "body_mass_g", cell)]
    for content in [text(rows), *([workbook(rows)] if cell == "37S0" else [])]:
        with pytest.raises(ValueError, match=f"'body_mass_g'.*row 102 has '{cell}'"):
            load(content)


@pytest.mark.parametrize("form", ["{} mm", "{}kg"])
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
    "nickname": (lambda i: f"bird {i}", "344 different values"),
    "date": (lambda i: f"2008-{i % 12 + 1:02}-{i % 28 + 1:02}", "84.*dates"),
    "day": (lambda i: f"{i % 28 + 1}.{i % 12 + 1}.2008", "84.*dates"),
    "number": (lambda i: i + 1, "row numbers"),
    "": (lambda i: 3 * i, "row numbers"),
    "RingID": (lambda i: i * 7919 % 10007, "ids"),
    "planet": (lambda i: "Earth", "never change"),
    "legs": (lambda i: 2, "never change"),
    "remark": (lambda i: "ill" * (i == 5), "nearly empty"),
    "notes": (lambda i: "", "empty"),
}


@pytest.mark.parametrize("name", USELESS)
def test_a_useless_column_is_left_out_and_named(load, name):
    cell, message = USELESS[name]
    found = load(with_column(name, cell))
    assert_is_clean(found)
    assert re.match(f"left out.*{message}", role(found, name or "#1")) and found.groups is None


def test_a_workbooks_dates_truth_values_and_gaps(load):
    rows = [[date(2008, 1, i + 1), i % 2 == 0, i / 2 if i else None, i % 3] for i in range(12)]
    found = load(workbook([["day", "wet", "size", "kind"], *rows], typed=False), "kind")
    assert found[2:] == (["0", "1", "2"], ["wet=False", "wet=True", "size"])
    np.testing.assert_array_equal(found.X[:2], [[0, 1, np.nan], [1, 0, 0.5]])
    assert load(load.path.read_bytes(), "day").class_names[0] == "2008-01-01"


def test_features_chooses_the_columns_and_their_order(load):
    found = load(with_column("id", str), features=["YEAR", "id", "sex"])
    assert found.feature_names == ["year", "id", "sex=female", "sex=male"]
    assert list(found.X[1]) == [2007, 1, 1, 0]
    assert load(TEXT, features="year").X.shape == (344, 1)


def test_a_row_with_no_label_is_left_out_and_counted(load):
    found = load(TEXT, "sex")
    assert re.search("no 'sex'.*11 in all.*row 5", repr(found))
    assert "categories=['sex']" in found.notes[1]
    assert load(TEXT, "sex", categories="sex").class_names == ["NA", "female", "male"]
    assert found.class_names == ["female", "male"] and not np.isnan(found.X).any()
    assert len(found.X) == len(found.labels) == 333


def test_a_class_that_is_spelt_like_an_empty_cell_can_be_declared(load):
    content = text(made(species=["null", "alt", "other", ""]))
    assert "If null is a class" in repr(load(content))
    assert load(content, categories="species").class_names == ["alt", "null", "other"]


def test_spellings_of_one_class_are_merged(load):
    found = load(text(edited(2, "species", "adelie ")))
    assert_is_clean(found)
    assert "adelie → Adelie" in role(found, "species")


def test_a_class_with_one_example_is_named(load):
    found = load(text(edited(2, "species", "Adelei")))
    assert len(found.class_names) == 4 and re.search("one or two examples.*'Adelei'", repr(found))


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["10", "9", "-1"], ["-1", "9", "10"]),
        (["None", "Mild"], ["Mild", "None"]),
        (["True", "False"], ["False", "True"]),
        (["3.1", "3.10", "3.2"], ["3.1", "3.10", "3.2"]),
        (["01", "1"], ["01", "1"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AABB", "AaBb", "aabb"], ["AABB", "AaBb", "aabb"]),
        (["Yes", "yes", "No", "no"], ["No", "Yes"]),
        (["EU"] * 30 + ["eu", "US", "US"], ["EU", "US"]),
        (["Adélie", "Ade\u0301lie", "Ｂ", "B", "猫（家）"], ["Adélie", "B", "猫（家）"]),
        (["NA", "EU", "APAC"], ["APAC", "EU", "NA"]),
        (["TRUE", "FALSE", "NA"], ["FALSE", "TRUE"]),
    ],
)
def test_class_names_are_the_files_own(load, cells, names):
    found = load(with_column("kind", lambda i: cells[i % len(cells)]) + "\n\n", "kind")
    assert found.class_names == names and names[found.labels[0]] == cells[0]


REFUSED = {
    "empty": ("", {}, "no table"),
    "web page": ("<html>\n<p>Sign in</p>\n</html>", {}, "no table"),
    "other separator": (TEXT.replace(",", "~"), {}, "commas, semicolons, tabs"),
    "header only": (text(ROWS[:1]), {}, "'species' has 0"),
    "no header": (text(ROWS[1:]), {}, "row of column names"),
    "a class as target": (TEXT, {"target": "Adelie"}, "'Adelie' is a cell of data.*names="),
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
    "too few names": (text(ROWS[1:]), {"names": ROWS[0][:5]}, "5 names.*8 cells"),
    "too many names": (text(ROWS[1:]), {"names": [*ROWS[0], "x"]}, "9 names.*8 cells"),
    "names and a header": (TEXT, {"names": ROWS[0]}, "Row 1.*second header"),
    "header again": (text([*ROWS[:3], *ROWS]), {}, "Row 4.*second header"),
    "questions": (text([ROWS[0], [f"{n}?" for n in ROWS[0]], *ROWS[1:]]), {}, "Row 2.*second h"),
    "unknown sheet": (workbook(ROWS[:3]), {"sheet": "x"}, "no sheet 'x'.*'Sheet'"),
    "sheet of a text": (TEXT, {"sheet": "x"}, "Only a workbook"),
    "unknown id": (TEXT, {"ids": "bird"}, "no column 'bird'"),
    "unknown ignore": (TEXT, {"ignore": "mass"}, "no column 'mass'"),
    "point, two ways": (DECIMAL_COMMAS.replace(";2007", ";2.007"), {}, "'2.007'.*two ways"),
    "wrong decimal": (TEXT, {"decimal": ","}, r'row 2.*decimal="\."'),
    "two currencies": (text(made(x=["$1", "$2", "€3"])), {}, "row 4 has '€3'"),
    "bare per cent": (text(made(x=["5%", "6%", "7"])), {}, "row 4 has '7'"),
    "mostly dashes": (text(made(x=lambda i: "-" if i % 3 else i)), {}, r"missing=\['-'\]"),
    "after two lines": (text(made(x=["a\n\nb", "c"], y=[1] * 9 + ["l"])), {}, "row 11 has 'l'"),
    "ragged": ("species" + ",x" * 9999 + "\na,1" * 9999, {}, "few cells"),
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


def test_the_display_has_every_column_and_a_readers_text_stays_text(load):
    found = load(TEXT.replace("year", "<b>$y$").replace("Dream", "<i>"), ignore="sex")
    html = found._repr_html_()
    assert "<b>" not in html and "<i>" not in html and "&lt;b&gt;$y$" in html
    assert "mathjax_ignore" in html and html.count("<tr>") == 9
    assert [row[1] for row in found.roles[:3]] == ["target", "category", "number"]
    assert "Empty cells: 2" in role(found, "body_mass_g") and "left out" in role(found, "sex")
    assert "categories=['<b>$y$']" in repr(found) and "categories=['body" not in repr(found)
    X, labels, class_names, feature_names = again = pickle.loads(pickle.dumps(found))
    assert X.shape == (344, 8) and repr(again) == repr(found) and not found.notes
    set_language("zh")
    assert not re.search("Role|number|Values|Empty", repr(load(TEXT)))


@pytest.mark.parametrize("cells", [["x", ""], ["x", "", "X", ""], ["1.0", ""], ["✓", " "]])
def test_a_tick_is_one_and_a_blank_is_zero(load, cells):
    found = load(text(made(seen=cells)))
    assert found.feature_names[1:] == ["seen"] and list(found.X[:4, 1]) == [1, 0, 1, 0]
    given = [1, 0] if cells[0] == "1.0" else [1, 0, True, False]
    for cell in given:
        assert features_of([{"noise": 0, "seen": cell}], found.preparation)[0, 1] == cell


def test_na_is_a_region_even_where_it_fills_the_top_of_the_file(load):
    content = with_column("region", lambda i: ["NA", "EU", "APAC"][i // 120])
    assert list(load(content).X[0, :3]) == [0, 0, 1]
    assert np.isnan(load(content, missing="NA").X[0, :2]).all()
    content = text(made(region=["NA", "Europe", "Asia"], zip=["NA", 1, 2]))
    assert np.isnan(load(content).X[0, 1:]).all()
    found = load(content, categories=["region", "zip"])
    np.testing.assert_array_equal(found.X[0, 1:], [0, 0, 1, np.nan, np.nan])


def test_whole_numbers_among_codes_are_codes_but_measurements_are_not(load):
    assert "boat=B" in load(text(made(boat=[1, 2, 3, 4, "A", "B"]))).feature_names
    with pytest.raises(ValueError, match=r"missing=\['ND'\]"):
        load(text(made(lead=[1.5, 2, 3, 4, "ND", "LOW"])))


def test_tickets_are_not_mistyped_numbers(load):
    found = load(text(made(Ticket=lambda i: 113803 + 7 * i if i % 5 else f"PC {17599 + i}")))
    assert found.feature_names == ["noise"] and "60 different values" in role(found, "Ticket")


IDS = {  # the cell, and how many rows share an id
    "patient_id": (lambda i: 500 - i // 2 * 7, 2),
    "Subject": (lambda i: f"s{i // 4}", 4),
    "bird": (lambda i: f"B{i // 3:03}", 3),
    "animal": (lambda i: i // 2 + 1, 2),
    "患者ID": (lambda i: i // 2 * 997, 2),
    "Sample No": (lambda i: i * i, 1),
    "Idx": (lambda i: i * 97, 1),
    "ring number": (lambda i: i * 7919 % 10007, 1),
    "entry": (lambda i: 3 * i + i % 2 + i // 20 * 1000, 1),
    "SEQN": (lambda i: 1000 + 7 * i * i, 1),
    "ref": (lambda i: 99000 - 7 * i * i, 1),
    "mouse": (lambda i: i // 4 * 7919 % 1009, 4),
    "hash": (lambda i: f"{(i // 2) ** 5:x}z", 2),
    "speciesId": (lambda i: i // 20, 1),  # groups would keep a class out of training
}


@pytest.mark.parametrize("name", IDS)
def test_an_id_is_no_feature_and_a_repeated_one_makes_groups(load, name):
    cell, size = IDS[name]
    found = load(text(made(**{name: cell})))
    assert found.feature_names == ["noise"] and re.match("left out.* ids?\\b", role(found, name))
    if size == 1:
        assert found.groups is None
    else:
        assert len(set(found.groups)) == 60 / size
        assert not np.ptp(found.groups.reshape(-1, size), axis=1).any()


@pytest.mark.parametrize("cells", [[0, 1], ["yes", "no", "Yes", ""], [True, False], ["x", ""]])
def test_two_values_are_no_id_unless_they_name_the_classes(load, cells):
    found = load(text(made(species="aab", has_id=cells, species_id=[7, 7, 9])))
    assert {name.partition("=")[0] for name in found.feature_names} == {"noise", "has_id"}


def test_a_rising_id_may_straddle_the_classes_that_the_rows_are_sorted_by(load):
    found = load(text(made(mouse=lambda i: (i // 3) ** 2)))
    assert found.feature_names == ["noise"] and len(set(found.groups)) == 20


@pytest.mark.parametrize("form", ["{}", "m-{:x}"])
def test_what_repeats_like_an_id_is_asked_about_and_can_be_declared_one(load, form):
    content = text(made(mouse=lambda i: form.format((i % 15) ** 3)))
    for options in ({}, {"ignore": "mouse"}):
        found = load(content, **options)
        assert re.search(r"'mouse'.*ids=", found.notes[0]) and found.groups is None
    assert not load(content, categories="mouse").notes
    found = load(content, ids="Mouse")
    assert found.feature_names == ["noise"] and not found.notes
    assert list(found.groups) == [i % 15 for i in range(60)]
    assert "no groups" in role(load(text(made(cage=[1, 2])), ids="cage"), "cage")


def test_a_bar_inside_a_cell_is_text(load):
    assert "x=species|b" in load(text(made(x=["species|b", "c"]))).feature_names


def test_a_name_that_only_may_mean_an_id_needs_values_to_match(load):
    found = load(text(made(PID=range(7), NO2=lambda i: i * i % 47)))
    assert found.feature_names == ["noise", "PID", "NO2"]


def test_ids_typed_as_text_and_subjects_who_have_every_class(load):
    found = load(workbook(made(entry=str, user_id=range(4)), typed=False))
    assert found.feature_names == ["noise"] and list(found.groups[:5]) == [0, 1, 2, 3, 0]


def test_several_ids_and_gaps_in_one(load):
    ids = {"visit_id": lambda i: i // 2, "patient_id": lambda i: i // 4 if i < 56 else ""}
    found = load(text(made(**ids, site_id=[1, 2])), ignore="patient_id")
    assert list(np.bincount(found.groups)) == [4] * 14 + [2, 2]


@pytest.mark.parametrize("name", ["subject", "Patient No", "participant"])
def test_a_small_studys_numbered_subjects_are_no_feature(load, name):
    rows = made(species="abc", **{name: np.arange(60) % 9})
    found = load(text(rows))
    assert found.feature_names == ["noise"] and len(set(found.groups)) == 9


@pytest.mark.parametrize("name", ["mass", "No of eggs", "acid", "air quality index", "1990"])
def test_a_measurement_stays_though_the_file_is_sorted_by_it(load, name):
    rng = np.random.default_rng(0)
    for values in (rng.choice(4000, 60, replace=False), rng.integers(0, 90, 60), rng.random(60)):
        # On rows that are also sorted by class, only its name can tell it from a rising id.
        species = {} if name in ("mass", "No of eggs") else {"species": "abc"}
        rows = made(**species, **{name: np.sort(values)})
        assert load(text(rows)).feature_names == ["noise", name]


@pytest.mark.parametrize(
    ("name", "cell"),
    [("Age", lambda i: 20 + i), ("dose_mg", lambda i: i // 2), ("x", lambda i: i // 2 % 15 * 9)],
)
def test_a_measurement_stays_though_it_counts_or_comes_in_runs(load, name, cell):
    found = load(text(made(**{name: cell})))
    assert found.feature_names == ["noise", name] and found.groups is None


NOTES = {
    "a code for the class": (lambda i: "xyz"[i // 20], r"answer away.*ignore=\['x'\]"),
    "a code with a slip": (lambda i: "xyz"[i // 20 + (i == 7)], "answer away"),
    "a number for the class": (lambda i: i + 0.5, "answer away"),
    "a middle class": (lambda i: i * 7 % 20 + [0.5, 60, 30][i // 20], "answer away"),
    "-9999": ([1.5, 2, -9999, 3, 4, 5, 6], r"missing=\[-9999\]"),
    "one 999": (lambda i: 999 if i == 7 else i % 7, r"missing=\[999\]"),
    "-1": ([10, 20, -1, 80, 40, 50, 60], r"missing=\[-1\]"),
    "a full stop": (["low", "low.", "high"], "alike.*'low', 'low.'"),
    "an accent": (["café", "cafe", "tea"], "alike.*'cafe', 'café'"),
    "dates": (lambda i: 45000 + i % 7, "dates"),
    "an age of 99": (lambda i: 99 if i == 7 else 20 + i % 7 * 10, None),
    "repeated prices": (lambda i: f"${i % 15}.50", None),
    "mostly zeros": (lambda i: i % 2 * (i % 30), None),
    "signs": (["A", "A+", "A-"], None),
    "one class of three": (lambda i: i < 20, None),
}


@pytest.mark.parametrize("case", NOTES)
def test_what_may_be_a_slip_is_pointed_out(load, case):
    cell, note = NOTES[case]
    notes = load(text(made(x=cell))).notes
    assert len(notes) == bool(note) and re.search(note or "", "".join(notes))


def test_labels_that_look_alike_are_pointed_out(load):
    assert "'low', 'low.'" in load(text(made(species=["low", "low.", "high"]))).notes[0]


def test_missing_empties_a_value_in_every_column_or_in_one(load):
    content = text(made(x=["-9999.0", 1, 2], y=[-9999, 1, "-", 2], z=["none", "u", "v"]))
    found = load(content, missing=[-9999, "-", "none"])
    assert list(np.isnan(found.X).sum(axis=0)) == [0, 20, 30, 20, 20] and not found.notes
    found = load(content, missing={"Y": "-"})
    assert list(np.isnan(found.X).sum(axis=0)) == [0, 0, 15, 0, 0, 0]


def test_names_for_a_file_with_no_header(load):
    with pytest.raises(ValueError, match="names="):
        load(text(ROWS[1:]), name="t.data")
    assert len(load(workbook(made()[1:]), names=["species", "noise"]).X) == 60
    found = load(text(ROWS[1:]), name="t.data", names=ROWS[0])
    assert_is_clean(found)
    for rows in (ROWS, [row[1:] for row in ROWS[1:]]):  # with a header; without the target
        load.path.write_text(text(rows), encoding="utf-8")
        np.testing.assert_array_equal(features_of(load.path, found.preparation), CLEAN.X)


def test_a_cell_that_equals_one_of_names_is_no_header(load):
    assert len(load(text(made(x=["x", "y"])[1:]), names=["species", "noise", "x"]).X) == 60


def test_the_sheet_that_has_the_target_or_the_one_named(load):
    def add_sheets(sheet):
        lists = [["species", "what it is"], ["noise", "a number"], ["x", "a number"]]
        for title, rows in {"Key": lists, "Data": made(), "More": made(x=[1, 2])}.items():
            sheet = sheet.parent.create_sheet(title)
            for row in rows:
                sheet.append(row)

    content = workbook([["A cover"]], edit=add_sheets)
    assert "'Data'" in role(load(content), "species")
    assert load(content, sheet="more").feature_names == ["noise", "x"]
    with pytest.raises(ValueError, match="no column 'kind'.*sheet="):
        load(content, "kind")


def test_merged_cells_fill_their_rows(load):
    def merge(sheet):
        sheet.merge_cells("A1:C1")
        for cells in ("A3:A22", "A23:A42", "A43:A62", "C3:C32", "C33:C62"):
            sheet.merge_cells(cells)

    found = load(workbook([["Species"], *made(x=lambda i: i // 30 + 5)], edit=merge))
    assert list(found.labels) == [i // 20 for i in range(60)]
    assert list(found.X[:, 1]) == [5] * 30 + [6] * 30


@pytest.mark.parametrize("far", ["XFD1048576", "blank lines"])
def test_memory_follows_the_filled_cells(load, far):
    if far == "blank lines":
        content = text(made(**{f"x{i}": [1, 2] for i in range(9)})) + "\n" * 50_000
    else:
        content = workbook(made(), edit=lambda sheet: sheet.__setitem__(far, "a note"))
    tracemalloc.start()
    try:
        found, peak = load(content), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(found.X) == 60 and peak < 3e6 and not found.notes


def test_new_rows_are_read_by_name_as_the_table_was(load):
    found = load(text(made(cost=["1,5 €", "2 €"], code=["01", "1", "7"])), categories="code")
    rows = [
        {"Code": "01", "cost": "2,5", "noise": np.float32(0.5), "other": []},
        {"noise": None, "cost": 1.125, "code": 7.0},
    ]
    wanted = [[0.5, 2.5, 1, 0, 0], [np.nan, 1.125, 0, 0, 1]]
    np.testing.assert_array_equal(features_of(rows, found.preparation), wanted)
    load.path.write_text("code;cost;noise\n01;2,5;0.5\n7;1,125;\n", encoding="utf-8")
    np.testing.assert_array_equal(features_of(load.path, found.preparation), wanted)


def test_a_category_given_as_a_number_is_the_one_value_that_equals_it(load):
    found = load(text(made(code=["1.0", "02", "3.1", "3.10", "4.0", "04"])), categories="code")
    X = features_of([{"noise": 0, "code": code} for code in (1, 2.0)], found.preparation)
    assert [found.feature_names[j] for j in X.argmax(axis=1)] == ["code=1.0", "code=02"]
    for code in (4, "2"):
        with pytest.raises(ValueError, match="none of its known values"):
            features_of([{"noise": 0, "code": code}], found.preparation)


PENGUIN = dict(zip(ROWS[0], ROWS[1], strict=True))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([PENGUIN, {"island": "Dream"}], "no column 'bill_length_mm'"),
        ([PENGUIN, PENGUIN | {"island": "Mars"}], "'island', row 2 has 'Mars'.*'Biscoe'"),
        ([PENGUIN | {"year": "soon"}], "'year'.*'soon'"),
        ([PENGUIN | {"year": [48]}], r"'year'.*\[48\]"),
        ([PENGUIN | {"year": True}], "'year'.*'True'"),
        ([PENGUIN | {"year": np.inf}], "'year'.*'inf'"),
        (PENGUIN, "rows must be a list"),
        ([[48]], r"rows\[0\] must be a dict"),
        ([], "no rows"),
    ],
)
def test_a_new_row_that_cannot_be_read_is_named(rows, message):
    with pytest.raises(ValueError, match=message):
        features_of(rows, CLEAN.preparation)
