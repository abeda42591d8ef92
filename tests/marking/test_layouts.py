"""One row a student, however the files arrive, and every choice is stated."""

import json
import os

import pytest

from softmax_course.marking import _files, _notebook, _submission, cli
from tests.marking.handing_in import (
    RIGHT_SOFTMAX,
    answer,
    code,
    contents,
    saved,
    write,
    zipped,
)
from tests.marking.made_up import done, untouched

pytestmark = pytest.mark.usefixtures("in_process", "made_up_course")

FIRST, SECOND = 'check("divide_by_sum", "c")', 'check("large_logits", "c")'
ONE, TWO, WRONG = [code(FIRST)], [code(FIRST), code(SECOND)], [code(FIRST.replace('"c"', '"a"'))]
LITTER = {
    "desktop.ini": "[x]",
    ".DS_Store": "x",
    "__MACOSX/._ada.ipynb": "x",
    ".ipynb_checkpoints/ada-checkpoint.ipynb": TWO,
}
LAYOUTS = {
    "files": {"ada.ipynb": ONE, "王芳.IPYNB": TWO},
    "other endings": {"ada.ipynb.json": ONE, "王芳.txt": TWO},
    "folders": {
        "ada/03_softmax.ipynb": ONE,
        "ada/.ipynb_checkpoints/03_softmax-checkpoint.ipynb": TWO,
        "王芳/作业/最终版.ipynb": TWO,
    },
    "wrapped": {"week 3/all/ada/a.ipynb": ONE, "week 3/all/王芳/b.ipynb": TWO},
    "wrapped, with data": {"all/ada.ipynb": ONE, "all/王芳.ipynb": TWO, "all/grades.csv": "x"},
    "zips": {
        "ada.zip": zipped({"hw/a.ipynb": ONE, "__MACOSX/hw/._a.ipynb": "x"}),
        "王芳/upload.zip": zipped({"inner.zip": zipped({"作业.ipynb": TWO})}),
    },
    "a download in a folder": {"all.zip": zipped({"ada.ipynb": ONE, "王芳.ipynb": TWO})},
    "Canvas": {
        "ada_1041_88231_03_softmax-1.ipynb": ONE,
        "ada_1041_88232_photo.png": "x",
        "王芳_LATE_1042_88240_work_1_2_.zip": zipped({"03_softmax.ipynb": TWO}),
    },
    "Moodle": {
        "ada_501_assignsubmission_file/03_softmax.ipynb": ONE,
        "ada_501_assignsubmission_onlinetext/onlinetext.html": "Sorry",
        "王芳_502_assignsubmission_file_/03_softmax.ipynb": TWO,
    },
    "Moodle without folders": {
        "ada_501_assignsubmission_file_03_softmax.ipynb": ONE,
        "王芳_502_assignsubmission_file_03.zip": zipped({"a.ipynb": TWO}),
    },
    "Hub": {
        "home/jupyter-ada/softmax-lessons/03_softmax.ipynb": ONE,
        "home/jupyter-ada/.local/share/Trash/files/03_softmax.ipynb": TWO,
        "home/jupyter-王芳/softmax-lessons/zh/03_softmax.ipynb": TWO,
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("as_zip", [False, True])
def test_each_layout_gives_one_row_a_student(layout, as_zip, mark, tmp_path):
    files = LAYOUTS[layout] | LITTER
    source = write(tmp_path, {"download.zip": zipped(files)}) / "download.zip" if as_zip else files
    assert mark(source).totals == {"ada": 1, "王芳": 2}


@pytest.mark.parametrize(
    "name",
    [
        "ada.ipynb",
        "ada/mine.ipynb",
        "ada/softmax-lessons/zh/03_softmax.ipynb",
        "home/ada/03_softmax.ipynb",
        "ada_7_assignsubmission_file/a.ipynb",
        "download/ada_7_8_a.ipynb",
    ],
)
def test_a_class_of_one(name, mark):
    assert mark({name: ONE}).totals == {"ada": 1}


def test_a_student_who_did_not_rename_their_file_does_not_make_it_a_class_of_one(mark):
    marked = mark({f"all/{name}.ipynb": ONE for name in ("ada", "bo", "03_softmax")})
    assert list(marked.rows) == ["03_softmax", "ada", "bo"]


def test_one_notebook_may_be_named_directly(mark, tmp_path):
    assert mark(write(tmp_path, {"ada.ipynb": ONE}) / "ada.ipynb").totals == {"ada": 1}


def test_namesakes_and_anonymous_students_stay_apart(mark):
    names = [
        "liwei_11_5_a",
        "liwei_LATE_12_6_a",
        "LATE_anon_x7Kq2_7_a",
        "anon_B3ddf_8_a",
        "s-1",
        "s-2",
        "2026_11_a",
        "2026_12_b",
    ]
    files = {f"{name}.ipynb": ONE for name in names}
    marked = mark(files | {"Participant_9_assignsubmission_file/a.ipynb": ONE})
    assert list(marked.rows) == [
        *("2026_11_a", "2026_12_b"),
        *("anon_B3ddf", "anon_x7Kq2", "liwei (11)", "liwei (12)", "Participant (9)", "s-1", "s-2"),
    ]
    assert "late" in marked.note("liwei (12)") and "late" not in marked.note("liwei (11)")


def test_a_home_folder_gives_the_notebook_that_was_worked_in(mark):
    home = {
        "03_softmax.ipynb": untouched("03"),
        "07_training.ipynb": [code(RIGHT_SOFTMAX + 'check("own_softmax", my_softmax)')],
        "zh/03_softmax.ipynb": untouched("03", "zh"),
    }
    begun = answer(untouched("03", "zh"), "softmax", RIGHT_SOFTMAX)
    homes = {"ada": home | {"zh/Untitled.ipynb": begun}, "bo": home}
    marked = mark({f"{s}/softmax-lessons/{n}": c for s, h in homes.items() for n, c in h.items()})
    assert marked.totals == {"ada": 1, "bo": 0}
    assert marked.note() == "Marked softmax-lessons/zh/Untitled.ipynb, of 4 notebooks."
    assert "Nothing in the notebook was answered" in marked.note("bo")


def test_starting_code_in_the_other_edition_is_no_rival(mark):
    marked = mark({"ada/hw1.ipynb": done("hw1"), "ada/zh/hw1.ipynb": untouched("hw1", "zh")}, "hw1")
    assert marked.lost() == [] and "Need a look0" in marked.teachers.text


def test_of_two_files_the_later_counts_and_the_other_is_named(mark, tmp_path):
    files = {"ada.ipynb": WRONG, "ada (1).ipynb": ONE, "bo/a.ipynb": TWO, "bo/b.ipynb": ONE}
    files |= {
        "cy/a.ipynb": ONE,
        "cy/b.ipynb": WRONG,
        "di_5_10_a.ipynb": ONE,
        "di_5_9_b.ipynb": WRONG,
    }
    folder = write(tmp_path / "class", files)
    for name in files:
        os.utime(folder / name, (0, 2e9 if name in ("bo/b.ipynb", "cy/a.ipynb") else 1e9))
    marked = mark(folder)
    assert marked.totals == {"ada": 1, "bo": 1, "cy": 1, "di": 1}
    assert "Marked b.ipynb, which is the latest, and not a.ipynb." in marked.note("bo")
    assert marked.note("di").startswith("Marked a.ipynb,")
    choice = "Marked ada (1).ipynb, which is the latest"
    assert choice in marked.note() and choice in marked.teachers.text


def test_blackboards_attempts_are_told_apart_by_their_times(mark):
    attempts = {"03": WRONG, "04": ONE}
    marked = mark({f"HW_ada_attempt_2026-10-{d}-14-02-11_a.ipynb": c for d, c in attempts.items()})
    assert marked.totals == {"ada": 1} and "and not 2026-10-03-14-02-11_a.ipynb" in marked.note()


def test_the_file_that_an_update_kept_counts_only_if_no_other_has_an_answer(mark):
    new = {"ada": ONE, "bo": untouched("03")}
    files = {f"{student}/03_softmax.ipynb": cells for student, cells in new.items()}
    marked = mark(files | {f"{student}/before-update-1_03_softmax.ipynb": TWO for student in new})
    assert marked.totals == {"ada": 1, "bo": 2} and "latest" not in marked.note()
    assert "Marked 03_" in marked.note() and "Marked before-update" in marked.note("bo")


def with_flag(archive, flag):
    at = archive.index(b"PK\x01\x02") + 8
    return archive[:at] + flag.to_bytes(2, "little") + archive[at + 2 :]


UNMARKABLE = {
    "empty.ipynb": (b"", "empty"),
    "short.ipynb": (saved(TWO)[:50], "cut short"),
    "web.ipynb": ("<html>Sign in</html>", "not a notebook"),
    "binary.ipynb": (bytes(range(256)), "not a notebook"),
    "packed.tar.gz": ("x", "packed.tar.gz"),
    "list.ipynb": ("[1, 2]", "not a notebook"),
    "odd.ipynb": ('{"cells": [1, null]}', "damaged"),
    "deep.ipynb": ("[" * 100_000, "not a notebook"),
    "long.ipynb": ([code("")] * (_notebook.MOST_CELLS + 1), "more than 2000 cells"),
    "other.ipynb": ([code('check("entropy", f)')], "No notebook of this assignment"),
    "printed.pdf": ("%PDF", "printed.pdf"),
    "folder/notes.docx": ("x", "notes.docx"),
    "broken.zip": (zipped({"a.ipynb": ONE})[:60], "cut short"),
    "locked.zip": (with_flag(zipped({"a.ipynb": ONE}), 1), "password"),
    "typed_4_text.html": ("Sorry", "text.html"),
}


def test_a_file_that_cannot_be_marked_has_a_row_that_says_why(mark, tmp_path):
    (tmp_path / "class" / "nothing").mkdir(parents=True)
    files = {name: content for name, (content, _) in UNMARKABLE.items()}
    marked = mark(files | {"ada.ipynb": ONE, "README.txt": "For the marker"})
    assert len(marked.rows) == len(files) + 2 and sum(marked.totals.values()) == 1
    assert marked.note("nothing") == "The folder is empty."
    for name, (_, reason) in UNMARKABLE.items():
        student = name.replace("/", ".").replace("_", ".").partition(".")[0]
        assert reason in marked.note(student), name
        assert reason in marked.page(student).text and marked.note(student) in marked.teachers.text
    assert "nobody's work: README.txt" in marked.teachers.text


def test_a_damaged_file_beside_a_good_one_is_mentioned(mark):
    marked = mark({"ada/final.ipynb": b"", "ada/draft.ipynb": ONE, "bo.ipynb": ONE})
    assert marked.totals["ada"] == 1 and "final.ipynb: It is empty" in marked.note()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_again_by_a_text_editor(encoding, mark):
    text = json.dumps({"cells": [code(["# 答案\n", FIRST])]}, indent=1, ensure_ascii=False)
    assert mark({"ada.ipynb": text.replace("\n", "\r\n").encode(encoding)}).totals == {"ada": 1}


def test_what_is_past_a_limit_is_refused_unread(mark, tmp_path):
    folder = write(tmp_path / "class", {"ada.ipynb": ONE})
    with (folder / "huge.ipynb").open("wb") as file:
        file.truncate(2**32)
    nested = saved(ONE)
    for name in ["a.ipynb", *["a.zip"] * 25]:
        nested = zipped({name: nested})
    bomb = zipped({"a.ipynb": b" " * (_files.LARGEST_FILE + 1)})
    many = zipped({f"{n}.ipynb": ONE for n in range(_submission.MOST_NOTEBOOKS + 1)})
    marked = mark(write(folder, {"bomb.zip": bomb, "nested.zip": nested, "many.zip": many}))
    assert marked.totals == {"ada": 1, "bomb": 0, "huge": 0, "many": 0, "nested": 0}
    assert "limit of 50 MB" in marked.note("huge") and "limit of 50 MB" in marked.note("bomb")
    assert "20 folders deep" in marked.note("nested") and "200 notebooks" in marked.note("many")


def test_a_crowded_folder_still_gives_its_nearest_notebooks(mark, monkeypatch):
    monkeypatch.setattr(_files, "MOST_FILES", 20)
    monkeypatch.setattr(_files, "MOST_ZIPPED", 300)
    files = {f"ada/data/all/{n}.csv": "x" for n in range(30)} | {"ada/work/a.ipynb": ONE}
    files["bo.zip"] = zipped({f"{n}.zip": zipped({"a.ipynb": ONE}) for n in range(2)})
    marked = mark(files)
    assert marked.totals == {"ada": 1, "bo": 1}
    assert "more than 20 files" in marked.note() and "1.zip: It takes the zips" in marked.note("bo")


@pytest.mark.parametrize(("encoding", "options"), [("utf-8", []), ("gbk", ["--zip-encoding=gbk"])])
def test_names_in_a_zip_that_does_not_state_their_encoding(encoding, options, mark, tmp_path):
    names = {b"A" * len(n.encode(encoding)) + b"%d" % i: n for i, n in enumerate(["王芳", "李娜"])}
    archive = zipped({f"{slot.decode()}\\a.ipynb": ONE for slot in names})
    for slot, name in names.items():
        archive = archive.replace(slot, name.encode(encoding) + b"/")
    source = write(tmp_path, {"download.zip": archive}) / "download.zip"
    assert mark(source, "03", *options).totals == {"王芳": 1, "李娜": 1}
    assert list(mark(source, "03", "--zip-encoding=ascii", "--afresh").totals.values()) == [1, 1]


def test_nothing_is_written_outside_the_output_folder(mark, tmp_path):
    uses = [code("import escape\n" + FIRST.replace('"c"', "escape.c"))]
    files = {"../../up.ipynb": ONE, f"{tmp_path.anchor}root.ipynb": ONE, "..\\back.ipynb": ONE}
    files |= {"ada/a.ipynb": uses, "ada/../../../escape.py": "c = 'c'"}
    source = write(tmp_path / "a" / "b", {"download.zip": zipped(files)}) / "download.zip"
    before = contents(tmp_path)
    marked = mark(source)
    assert marked.totals == {"ada": 1, "back": 1, "root": 1, "up": 1}
    assert {p: c for p, c in contents(tmp_path).items() if "marked" not in p.parts} == before


@pytest.mark.skipif(os.name == "nt", reason="links need rights there")
def test_a_link_or_a_pipe_is_not_followed(mark, tmp_path):
    folder = write(tmp_path / "class", {"ada/a.ipynb": TWO, "bo/a.ipynb": ONE})
    (folder / "bo" / "b.ipynb").symlink_to(folder / "ada" / "a.ipynb")
    (folder / "bo" / "loop").symlink_to(folder)
    os.mkfifo(folder / "bo" / "pipe.ipynb")
    assert mark(folder).totals == {"ada": 2, "bo": 1}


def test_a_home_folder_that_may_not_be_read_says_so(mark, monkeypatch):
    def folder(path, encoding, original=_files._folder):
        if path.name == "bo":
            raise PermissionError
        return original(path, encoding)

    monkeypatch.setattr(_files, "_folder", folder)
    marked = mark({"ada/a.ipynb": ONE, "bo/a.ipynb": ONE})
    assert marked.totals == {"ada": 1, "bo": 0} and "may not read" in marked.note("bo")


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("missing --assignment 03 --out out", "no folder or zip"),
        ("empty --assignment 03 --out out", "holds no submissions"),
        ("broken.zip --assignment 03 --out out", "cannot read .*broken.zip. It is damaged"),
        ("class --assignment 77 --out out", "no assignment 77.* 03 hw1"),
        ("class --assignment 03 --out class", "never changed"),
        ("class --assignment 03 --out class/ada", "never changed"),
        ("class --assignment 03 --out class/ada/marks", "never changed"),
        ("students --assignment 03 --out .", "never changed"),
        ("class --assignment 03 --out broken.zip", "cannot write"),
        ("class --assignment 03 --out out --gradebook none.csv", "no CSV file"),
        ("--assignment 03 --hand-out a.ipynb", "a notebook of your own"),
        ("class --assignment 03 --hand-out a.ipynb", "2"),
        ("class --assignment 03", "2"),
        ("class --assignment 03 --out out --column hw1", "2"),
        ("class --assignment 03 --out out --jobs 0", "2"),
        ("class --assignment 03 --out out --seconds nan", "2"),
        ("class --assignment 03 --out out --seconds 0", "2"),
        ("class --assignment 03 --out out --seconds soon", "2"),
        ("class --assignment 03 --out out --zip-encoding klingon", "2"),
    ],
)
def test_a_slip_on_the_command_line_is_named_and_changes_nothing(
    words, error, tmp_path, monkeypatch
):
    monkeypatch.chdir(write(tmp_path, {"class/ada/a.ipynb": ONE, "broken.zip": "x"}))
    (tmp_path / "empty").mkdir()
    write(tmp_path, {"students/ada.ipynb": ONE})
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match=error):
        cli.main(words.split())
    assert contents(tmp_path) == before


def test_the_marks_may_go_in_a_new_folder_among_the_submissions(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"ada.ipynb": ONE, "bo.ipynb": TWO}))
    for out in ("marked", "marked", "again"):
        cli.main([".", "--assignment", "03", "--out", out])
        assert sorted(os.listdir(tmp_path / out / "students")) == ["ada.html", "bo.html"]


@pytest.mark.parametrize(
    "names",
    [
        ["cs101_2026_1001_zhang", "cs101_2026_1002_zhao"],
        ["cs101_2026_1001_zhang", "cs102_2026_1002_zhao"],
        ["hw1_2026_1003_wang"],
        [f"softmax_2026_100{i}_{name}" for i, name in enumerate(["li", "wu", "xu", "yu"])],
    ],
)
def test_a_course_and_a_year_are_no_canvas_student(names, mark):
    marked = mark({f"{name}.ipynb": ONE for name in names})
    assert list(marked.totals) == names


def test_a_second_copy_is_no_second_student(mark):
    endings = ["", " (2)", "-Copy1", " - Copy", " - 副本", " copy 2"]
    files = {f"José{ending}.ipynb": ONE for ending in endings}
    assert mark(files | {"Jose\u0301(3).ipynb": TWO}).totals == {"José": 2}


def test_only_the_files_that_the_code_names_are_brought_and_only_up_to_the_limit(mark, monkeypatch):
    monkeypatch.setattr(_submission, "MOST_COPIED", 100)
    listing = "import os, uses\nthere = sorted(os.listdir()) == uses.FILES[:1] + ['uses.py']\n"
    files = {
        "ada/work.ipynb": [code(listing + 'check("large_logits", "c" if there else "a")')],
        "ada/uses.py": "FILES = ['a.txt', 'b.txt']",
        "ada/a.txt": "x" * 50,
        "ada/b.txt": "x" * 50,
        "ada/unnamed.txt": "x",
    }
    assert mark(files).totals == {"ada": 1}


def test_the_command_says_what_it_did(mark, capsys):
    mark({"ada.ipynb": done("03"), "bo.ipynb": done("03"), "cy.ipynb": b"", "notes.csv": "x"})
    said = capsys.readouterr().out
    assert "Marked 2 of 3. Submissions that need a look: 1." in said
    assert "large_logits" in said and "nobody's work: notes.csv" in said
