"""Two runs with a spreadsheet between them. The verdicts are made up, so no notebook runs."""

import csv
import errno
import hashlib
import io
import json
import os
import zipfile
from pathlib import Path

import pytest

from softmax_course.marking import _files, _review, _submission
from softmax_course.marking._results import Answer, Result
from tests.marking.handing_in import contents, write, zipped

pytestmark = pytest.mark.usefixtures("made_up_course", "verdicts_from_files")

ANSWERS = {
    "right": Answer("correct", text="a"),
    "slip": Answer("wrong", "overflow", "It overflows.", text="b"),
    "other slip": Answer("wrong", "overflow", "It overflows.", text="c"),
    "doubt": Answer("wrong", text="d", doubt="=It needs SciPy."),
}
HEADER = "student,item,points,comment\n"
CLASS = {"ada.ipynb": "right/Order stays.", "bo.ipynb": "slip/", "王芳.ipynb": "doubt/Costs move."}


@pytest.fixture
def verdicts_from_files(monkeypatch):
    """A file holds the key of its answer to hw1's softmax, a /, and its written answer."""

    def result(student):
        (way, _), *_ = _files.walk(student.handed_in[-1])
        key, _, written = way[-1].read().decode().partition("/")
        if key not in ANSWERS:
            return Result(concerns=["It is empty."])
        prose = Answer(text=written, is_written=bool(written))
        return Result("a.ipynb", {"softmax": ANSWERS[key], "written_2": prose})

    def mark_all(marker, students, jobs):
        return {student.name: result(student) for student in students}

    monkeypatch.setattr(_submission.Marker, "mark_all", mark_all)


@pytest.fixture
def run(mark, tmp_path):
    """Mark these files, from a folder of their own, once review.csv has been saved as `review`."""

    def run(files=CLASS, *options, review=None):
        write(tmp_path / "marked", {} if review is None else {"review.csv": review})
        source = write(tmp_path / f"class{len(os.listdir(tmp_path))}", files)
        return mark(source, "hw1", *map(str, options))

    return run


def table(path, delimiter=","):
    text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=delimiter))


def totals(marked):
    return {student: float(row["total"]) for student, row in marked.rows.items()}


def test_the_first_run_asks_for_what_it_cannot_decide(run, capsys):
    marked = run(CLASS | {"cy.ipynb": ""})
    header, *rows = table(marked.folder / "review.csv")
    assert header == ["student", "item", "points", "comment", "reason"]
    assert [" ".join(row[:4]).strip() for row in rows] == [
        *("* softmax", "* written_2", "* softmax:overflow"),
        *("王芳 softmax", "ada written_2", "王芳 written_2", "cy adjustment"),
    ]
    assert rows[3][4] == "'=It needs SciPy." and all(row[4] for row in rows)
    assert marked.header == ["student", "softmax", "total", "note"]
    assert totals(marked) == {"ada": 1, "bo": 0, "cy": 0, "王芳": 0}
    assert "Still unmarked, written_2: 2 (ada; 王芳)" in capsys.readouterr().out
    assert "Not marked yet: written_2" in marked.note() and "so far" in marked.page().text
    assert "SciPy" in marked.note("王芳") and "SciPy" in marked.teachers.text


def test_the_second_run_brings_in_what_the_teacher_typed(run, capsys):
    run()
    rows = (
        "*,softmax,4,\n*,written_2,6,\n*,softmax:overflow,1.5,Shift first.\n*,adjustment,0.1,\n"
        'ada,written_2,5,"<b>Good</b>,\nbut short."\nada,adjustment,-1,Late\nada,adjustment,0.2,\n'
        "王芳,softmax,3,'=so\n王芳,written_2,0,\n王芳,,,See me.\n"
    )
    marked = run(review=HEADER + rows)
    assert marked.header == ["student", "softmax", "written_2", "adjustment", "total", "note"]
    assert marked.lines == [
        ["ada", "4", "5", "-0.7", "8.3", ""],
        ["bo", "1.5", "0", "0.1", "1.6", ""],
        ["王芳", "3", "0", "0.1", "3.1", ""],
    ]
    ada, bo, wang = (marked.page(name).text for name in marked.rows)
    assert "Total8.3 / 10" in ada and "<b>Good</b>, but short." in ada and "Late" in ada
    assert "Shift first." in bo and "Shift" not in ada + wang and "Good" not in bo + wang
    assert "See me." in wang and ": =so" in wang
    assert capsys.readouterr().out.endswith("Nothing is left to mark.\n")


def test_a_guides_table_says_what_a_written_question_is_worth(mark, tmp_path, monkeypatch):
    cells = [
        {"cell_type": "markdown", "source": source, "metadata": {"tags": [tag]}}
        for source, tag in [("# Why?", "written"), ("| Part | Points (6 in all) |", "solution")]
    ]
    result = Result("a.ipynb", {"written_1": Answer(text="So.", is_written=True)})
    monkeypatch.setattr(_submission.Marker, "mark_all", lambda *_: {"ada": result})
    write(tmp_path, {"a.ipynb": cells, "marked/review.csv": HEADER + "ada,written_1,55,"})
    marked = mark({"ada.ipynb": ""}, tmp_path / "a.ipynb")
    assert "55 / 6" in marked.page().text and "55 points, and is worth 6" in marked.note()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffstudent;item;points;comment\r\n123;softmax;1,5;a, b, c, d, e, f\r\n",
        "sep=;\nMarks, 1;;\n;;\nmine; Points ;Comment;ITEM;Student\nx;1,50;;Softmax;'00123",
        "student\titem\tpoints\tcomment\r123.0\tsoftmax\t１．５\r\t\t=SUM(C2)\rSum\t\t9\tJo\r",
        f"{HEADER}00123,softmax,,\n{HEADER}" + '00123,softmax,"1,5",\n00123,softmax,+1.5,,\n',
    ],
)
def test_however_it_was_saved_it_means_the_same_and_only_grows(saved, run):
    files = {"00123.ipynb": "slip/Yes.", "=1+1.ipynb": "right/No."}
    marked = run(files, review=saved)
    grown = (marked.folder / "review.csv").read_bytes()
    assert totals(marked) == {"00123": 1.5, "'=1+1": 1}
    assert grown.startswith(saved.encode()) and grown.count(b"written_2") == 3
    run(files)
    assert (marked.folder / "review.csv").read_bytes() == grown


def test_names_that_a_spreadsheet_would_ruin_are_guarded(run):
    names = ["007", "7", "202612345678", "1-2", "=1", "42"]
    files = {f"{name}.ipynb": "right/Yes." for name in names}
    rows = [
        row for row in table(run(files).folder / "review.csv") if row[0] not in ("*", "student")
    ]
    assert [row[0] for row in rows] == ["'007", "'1-2", "'202612345678", "42", "'7", "'=1"]
    typed = "".join(f"{row[0]},written_2,{i},\n" for i, row in enumerate(rows))
    assert list(totals(run(files, review=HEADER + typed)).values()) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(SystemExit, match="Row 2: 7 could be more than one.*'007 or '7"):
        run(files, review=HEADER + "7,written_2,1,")


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ("adda,softmax,1,", "Row 2: no student is named 'adda'"),
        ("2.03E+11,softmax,,Good", "Row 2: no student"),
        ("\nada,sofmax,1,", "Row 3: 'sofmax' is none of softmax, written_2, adjustment"),
        ("ada,,1,", "Row 2: '' is none of"),
        ("ada,softmax:overflow,1,", "Row 2: .* is none of"),
        ("*,softmax:overflwo,1,", "Row 2 of .* no mistake is named"),
        ("*,softmax,-1,", "Row 2: .*cannot be worth"),
        ("ada,softmax,01-May,\nbo,softmax,nan,", "Row 2: '01-May' is no number.*\nRow 3"),
        ("ada,softmax,1,5,", "Row 2: its cells do not fit"),
        ("ada,softmax,1,5", "Row 2: its cells do not fit"),
        ("ada,softmax,1,Good, but", "Row 2: its cells do not fit"),
        ("ada,softmax,1,\nAda,softmax,0,", "Row 3: row 2 has other points"),
        ('ada,softmax,1,"Good\nbo,softmax,1,', "row 2 of .* quotation mark"),
        ("王芳,softmax,1,".encode("gbk"), "CSV UTF-8"),
        (None, "one column with the title points"),
    ],
)
def test_a_row_that_is_not_understood_is_named_and_nothing_changes(rows, error, run):
    rows = rows.encode() if isinstance(rows, str) else rows
    saved = HEADER.encode() + rows if rows else HEADER.replace("points", "marks")
    out = write(run().folder, {"review.csv": saved})
    before = contents(out)
    with pytest.raises(SystemExit, match=error):
        run()
    assert contents(out) == before


def test_an_answer_that_changed_under_a_mark_is_reported_until_the_row_is_edited(run, capsys):
    run()
    again, rows = CLASS | {"bo.ipynb": "other slip/"}, HEADER + "ada,written_2,2,\nbo,softmax,0.5,"
    marked = run(again, review=rows + "\n")
    assert "bo, softmax: The work has changed" in capsys.readouterr().out
    assert "has changed" in marked.note("bo") and "has changed" in marked.teachers.text
    assert totals(marked)["bo"] == 0.5 and marked.note() == ""
    assert "has changed" in run(again).note("bo")
    assert run(again, review=rows + "Seen again\n").note("bo") == ""
    assert "written_2: The work has changed" in run({"ada.ipynb": "right/Other."}).note()


def test_one_student_is_marked_again_and_the_others_stay(run):
    files = {
        "li_11_901_a.ipynb": "right/Yes.",
        "li_12_902_a.ipynb": "slip/",
        "bo_13_903_a.ipynb": "",
    }
    out = run(files, review=HEADER + "li (11),written_2,3,Fine\n").folder
    page = (out / "students/li_11.html").read_bytes()
    marked = run({"li_12_950_b.ipynb": "right/"})
    assert totals(marked) == {"bo": 0, "li (11)": 4, "li (12)": 1}
    assert (out / "students/li_11.html").read_bytes() == page and "Yes." in marked.teachers.text

    marked = run({"bo.ipynb": "right/", "bo_14_960_a.ipynb": "slip/"})
    assert totals(marked) == {"bo": 1, "bo (14)": 0, "li (11)": 4, "li (12)": 1}
    starts = ["bo_13_903", "bo_14_960", "li_11_901", "li_12_950"]
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert archive.namelist() == [f"{start}_feedback.html" for start in starts]
        assert archive.read("li_11_901_feedback.html") == page
    assert totals(run({"bo_13_903_a.ipynb": "", "bo.ipynb": "slip/"}))["bo"] == 0
    assert "It overflows." in marked.page("bo").text
    assert totals(run({"li_11_901_a.ipynb": "right/Yes."}, "--afresh")) == {"li (11)": 4}
    assert os.listdir(out / "students") == ["li_11.html"]


def test_the_download_does_not_undo_a_notebook_that_was_marked_apart(run, mark, tmp_path, capsys):
    download = write(tmp_path / "download", CLASS)
    mark(download, "hw1")
    run({"bo.ipynb": "right/"})
    assert totals(mark(download, "hw1"))["bo"] == 1 and "--afresh: bo\n" in capsys.readouterr().out
    assert totals(mark(download, "hw1", "--afresh"))["bo"] == 0
    run({"bo.ipynb": "right/"})
    assert totals(mark(write(download, {"bo.ipynb": "other slip/"}), "hw1"))["bo"] == 0


def test_a_folder_of_release_1_1_keeps_its_other_students(run, tmp_path):
    old = {
        "marks.csv": "\ufeffstudent,softmax,total,note\r\n'=x,1,1,Late.\r\nbo,0,0,\r\n",
        "students/x.html": "their page",
        "students/bo.html": "old",
    }
    digests = (hashlib.sha256(f"{name}\0{text}".encode()).hexdigest() for name, text in old.items())
    record = "".join("\n" + json.dumps({"version": 1, "sha256": each}) for each in digests)
    out = write(tmp_path / "marked", old | {".softmax-mark": record})
    for _ in range(2):
        marked = run({"bo.ipynb": "right/"})
        assert totals(marked) == {"'=x": 1, "bo": 1} and "Late." in marked.note("'=x")
    assert (out / "students/x.html").read_text() == "their page" and not [*out.rglob("*.kept*")]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"version": 1', '"version": 2', "a later release"),
        ("}", "", "is damaged"),
        ('"softmax"', '"top_k"', "another assignment"),
    ],
)
def test_results_that_cannot_be_used_are_left_alone(old, new, error, run):
    stored = run().folder / ".softmax-results.json"
    stored.write_text(stored.read_text().replace(old, new))
    before = contents(stored.parent)
    with pytest.raises(SystemExit, match=error):
        run()
    assert contents(stored.parent) == before


@pytest.mark.parametrize("name", ["review.csv", ".softmax-results.json", "bo.html", "marks.csv"])
def test_a_file_that_cannot_be_replaced_costs_nothing(name, run, monkeypatch):
    def replace(draft, target, original=Path.replace):
        if target.name == name:
            raise OSError(errno.EACCES, "Permission denied", str(draft), None, str(target))
        return original(draft, target)

    out, typed = run().folder, HEADER + "ada,written_2,2,\n"
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=f"{name}.*Excel"):
        patch.setattr(Path, "replace", replace)
        run({"bo.ipynb": "right/"}, review=typed)
    assert (out / "review.csv").read_text(encoding="utf-8").startswith(typed)
    assert totals(run({"bo.ipynb": "right/"})) == {"ada": 3, "bo": 1, "王芳": 0}
    assert not [*out.rglob("*.part"), *out.rglob("*.kept*")]


def test_a_save_at_the_last_moment_is_not_overwritten(run, monkeypatch, tmp_path):
    path = tmp_path / "marked" / "review.csv"
    monkeypatch.setattr(_review.shutil, "copymode", lambda *_: path.write_text("newer"))
    with pytest.raises(SystemExit, match="saved just now"):
        run(review=HEADER)
    assert path.read_text() == "newer"


CANVAS = """\
Student,ID,SIS User ID,Section,hw10 (5),HW 1 (6),hw1 Current Score
    Points Possible,,,,10.00,10.00,(read only)
"Li, Wei",11,12,=A,3.00,{},1
"Li, Wei",12,00011,A,,{},
"Ng, Bo",13,14,A,,EX,
"Oz, Cy",15,,A,,2.00,
"""
MOODLE = """\
\ufeffID;Name;Status;Bewertung;Bestwertung;Zuletzt geändert\r
Teilnehmer/in12;Li Wei;11;{1};100,00;Montag, 5. Mai, 14:02\r
Teilnehmer/in11;Li Wei;12;{0};100,00;-\r
Teilnehmer/in13;Bo;;;100,00;-\r
Teilnehmer/in15;Cy;;;100,00;-\r
"""
HANDED_IN = {("li", 11): "right/", ("li", 12): "slip/", ("bo", 13): "", ("di", 14): "right/"}


@pytest.mark.parametrize(
    ("export", "name", "options", "half"),
    [
        (CANVAS, "{}_{}_900_a.ipynb", [], "0.5"),
        (CANVAS.replace("HW 1", "First"), "{}_{}_900_a.ipynb", ["--column", "first"], "0.5"),
        (MOODLE, "{}_{}_assignsubmission_file/a.ipynb", ["--column", 4], "0,5"),
        (MOODLE.replace("Bewertung", "Grade"), "{}_{}_assignsubmission_file_a.ipynb", [], "0,5"),
    ],
)
def test_an_export_is_filled_by_id_and_is_otherwise_the_same(
    export, name, options, half, run, tmp_path, capsys
):
    path = write(tmp_path, {"export.csv": export.format("9", "")}) / "export.csv"
    files = {name.format(*who): content for who, content in HANDED_IN.items()}
    review = HEADER + "*,softmax:overflow,0.5,\n*,written_2,2,\n"
    out = run(files, "--gradebook", path, *options, review=review).folder
    assert (out / "gradebook.csv").read_bytes() == export.format("1", half).encode()
    said = capsys.readouterr().out
    absent = next(line for line in said.splitlines() if line.startswith("No submission"))
    assert "Cy" in absent and ";" not in absent and "as they were: bo\n" in said
    assert "use --afresh: di\n" in said and "out of 3 points.\nBut it is out of 10" in said
    assert "Replaced: li (11), 9 by 1\n" in said
    run(files)
    assert "gradebook.csv is from an earlier run" in capsys.readouterr().out


def test_an_excused_student_stays_so_and_late_work_is_matched_by_its_files_name(run, tmp_path):
    path = write(tmp_path, {"export.csv": CANVAS.format("", "")}) / "export.csv"
    run({"bo_13_900_a.ipynb": "right/"})
    rows = table(run({"15.ipynb": "right/"}, "--gradebook", path).folder / "gradebook.csv")
    assert [row[5] for row in rows[4:]] == ["EX", "1"]
    for column in ("1", "hw1 Current Score"):
        with pytest.raises(SystemExit, match="which column"):
            run({"15.ipynb": "right/"}, "--gradebook", path, "--column", column)


@pytest.mark.parametrize(
    ("roster", "half"),
    [('name,hw1,a\nbo,,"2,0"', "0,5"), ("name;hw1;a\nbo;;2.0", "0.5"), ("name;hw1\nbo;", "0,5")],
)
def test_a_total_has_the_gradebooks_own_decimal_sign(roster, half, run, tmp_path):
    path = write(tmp_path, {"roster.csv": roster}) / "roster.csv"
    out = run(CLASS, "--gradebook", path, review=HEADER + "bo,softmax,0.5,").folder
    assert table(out / "gradebook.csv", roster[4])[1][1] == half


def test_a_late_notebook_must_say_whose_it_is(run, mark, tmp_path):
    folder = write(tmp_path / "bo_5_assignsubmission_file", {"hw1.ipynb": "slip/"})
    for _ in range(2):
        assert totals(mark(folder / "hw1.ipynb", "hw1")) == {"hw1": 0}
    with pytest.raises(SystemExit, match="whose is"):
        run({"hw1.ipynb": "right/"})
    assert totals(mark(folder, "hw1")) == {"bo": 0, "hw1": 0}


def test_a_roster_is_matched_by_its_best_column_and_may_get_a_new_one(run, tmp_path):
    roster = "Autumn,,\nno,name,number\n1,ada,123\n2,Bo,2\n3,cy,\n4,cy,\n"
    path = write(tmp_path, {"roster.csv": roster}) / "roster.csv"
    files = {"00123.ipynb": "right/", "2.ipynb": "slip/", "cy.ipynb": "right/"}
    with pytest.raises(SystemExit, match="--column.*\n +1  no\n +2  name\n +3  number"):
        run(files, "--gradebook", path)
    with pytest.raises(SystemExit, match="rows are matched by number"):
        run(files, "--gradebook", path, "--column", "number")
    rows = table(run(files, "--gradebook", path, "--column", "mark").folder / "gradebook.csv")
    assert [row[3:] for row in rows[1:]] == [["mark"], ["1"], ["0"], [""], [""]]


def test_a_student_whom_two_columns_put_in_different_rows_gets_neither(run, tmp_path, capsys):
    path = write(tmp_path, {"roster.csv": "no,number,hw1\n1,2,\n2,1,\n3,3,\n"}) / "roster.csv"
    out = run({"1.ipynb": "right/", "3.ipynb": "right/"}, "--gradebook", path).folder
    assert [row[2] for row in table(out / "gradebook.csv")] == ["hw1", "", "", "1"]
    assert "use --afresh: 1\n" in capsys.readouterr().out


def test_two_columns_that_may_be_this_assignments_are_asked_about(run, tmp_path):
    write(tmp_path, {"export.csv": CANVAS.replace("hw10", "hw1: again")})
    with pytest.raises(SystemExit, match="which column"):
        run(CLASS, "--gradebook", tmp_path / "export.csv")


ATTEMPT = "HW_1_{}_attempt_2026-10-03-14-02-11{}"
METADATA = """\
submission_7:
  :submitters:
  - {":name": Li Wei, ":sid": 00123, ":email": li@example.org}
  - {":name": "No", ":sid": "", ":email": no@example.org}
submission_8:
  :submitters:
  - :name: Li Wei
    :sid: '9'
"""


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["team_1_1041_88231_hw1.ipynb", "team_2_LATE_1042_88232_a.ipynb", "pair_1_7_text.html"],
            {"pair_1": ["7"], "team_1": ["1041"], "team_2": ["1042"]},
        ),
        (
            ["li_41_882_10_bug_clinic.ipynb", "bo_1042_883_2026_a.ipynb"],
            {"bo": ["1042"], "li": ["41"]},
        ),
        (
            [ATTEMPT.format("li_wei", "_my_1_2_hw.ipynb"), ATTEMPT.format("bo", "_a.ipynb")],
            {"bo": ["bo"], "li_wei": ["li_wei"]},
        ),
        ([ATTEMPT.format("s_1", "_a.ipynb"), ATTEMPT.format("s_1", ".txt")], {"s_1": ["s_1"]}),
        (
            ["x/submission_7/a.ipynb", "x/submission_8/hw1.ipynb", "x/submission_metadata.yml"],
            {"Li Wei (00123)": ["00123", "li@example.org"], "Li Wei (9)": ["9"]}
            | {"No": ["no@example.org"]},
        ),
    ],
)
def test_the_platforms_name_their_students(names, expected, mark, tmp_path):
    texts = {".txt": "Name: Li (Lee) Wei (s_1)\nAssignment: HW (1)", ".yml": METADATA}
    write(tmp_path, {"all.zip": zipped({name: texts.get(name[-4:], "") for name in names})})
    marked = mark(tmp_path / "all.zip", "hw1")
    students = json.loads((marked.folder / ".softmax-results.json").read_bytes())["students"]
    assert {student["name"]: student["ids"] for student in students} == expected
    assert "Left out" not in marked.teachers.text


@pytest.mark.parametrize(
    ("name", "inside"),
    [
        ("Li Wei_5_assignsubmission_file_a.ipynb", "Li Wei_5_assignsubmission_file/feedback.html"),
        ("team_1_LATE_11_901_a.ipynb", "team_1_LATE_11_901_feedback.html"),
        ("team1_11_901_a.ipynb", "team1_11_901_feedback.html"),
        ("Li Wei.ipynb", "Li_Wei.html"),
    ],
)
def test_the_feedback_is_named_for_the_bulk_upload(name, inside, run):
    out = run({name: "right/"}).folder
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert archive.namelist() == [inside]
    assert ("adjustment" in (out / "review.csv").read_text(encoding="utf-8")) == ("LATE" in name)
