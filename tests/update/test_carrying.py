"""A student's work arrives in the right place, whatever they and the teacher did to the cells."""

import copy
import random
from collections import Counter

import pytest

from softmax_course.checker import progress
from softmax_course.checker.course import retired
from softmax_course.notebooks.cells import checked, tags
from tests.update.course import ANSWER, PICTURE, WRITTEN, code, ran, text

IDS = "title imports scores shifted q1 a1 h1 s1 prose q2 a2 h2 q3 a3 s3 last".split()


def answer_all(cells):
    cells["a1"].source, cells["a3"].source = ANSWER, WRITTEN
    cells.edit("a2", "...", '"a"')


def split(cells, id, at):
    """As JupyterLab does: both halves have the tags, and the second has the id."""
    first = copy.deepcopy(cells[id])
    top, _, bottom = first.source.partition(at)
    first.update(id=f"{id}-top", source=top.rstrip("\n"))
    cells[id].source = at + bottom
    cells.insert(cells.place(id), first)


@pytest.mark.parametrize("careless", [False, True])
def test_answers_and_own_cells_arrive_in_their_places(course, careless):
    with course.student() as cells:
        answer_all(cells)
        cells["a3"].attachments = PICTURE
        cells.insert(0, text("name", "王芳"))
        cells.after("prose", code("try", "scores * 2"), text("why", "![](attachment:image.png)"))
        cells["why"].attachments = PICTURE
        cells.append(code("empty", ""))
        if careless:
            cells.lose_ids_and_tags()
    with course.teacher() as cells:
        cells.edit("prose", "largest", "greatest")
        cells.after("title", text("new", "New."))
        cells.after("new", cells.take("q2"), cells.take("a2"), cells.take("h2"))
        cells.insert(1, cells.take("imports"))
        expected = cells.ids()
    cells = course.update()
    assert [id for id in cells.ids() if id in expected] == expected
    assert (cells["a1"].source, cells["a3"].source) == (ANSWER, WRITTEN)
    assert cells["a1"].metadata.tags == ["exercise"] and cells[0].source == "王芳"
    mine, picture = cells[cells.place("prose") + 1 :][:2]
    assert mine.source == "scores * 2" and picture.attachments == cells["a3"].attachments == PICTURE
    assert len(cells) == len(expected) + 3 and 'answer = "a"' in cells["a2"].source
    assert tags(mine) == {"raises-exception"} and not tags(picture)
    assert "answers carried over: 3\n" in course.said and "own carried over: 3\n" in course.said


def test_a_blank_gives_way_and_an_answer_is_shown_the_new_blank(course):
    with course.student() as cells:
        cells["a1"].source = ANSWER
    with course.teacher() as cells:
        cells.edit("a1", "...", "...  # (n, K)")
        cells.edit("a2", "...", "...  # a letter")
        cells.edit("a3", "Write here", "Two sentences")
    cells = course.update()
    assert "a letter" in cells["a2"].source and "Two sentences" in cells["a3"].source
    assert cells["a1"].source == ANSWER
    assert cells.holding("# (n, K)") is cells[cells.place("a1") - 1]
    assert "above your answer: 1\n" in course.said


@pytest.mark.parametrize("careless", [False, True])
def test_work_on_a_replaced_question_is_quoted_at_the_end(course, careless):
    with course.student() as cells:
        cells["a1"].source = ANSWER + "  # ```"
        cells.after("prose", code("again", ANSWER.replace("exps", "second")))
        split(cells, "a1", "check(")
        cells.after("q1", text("idea", "My idea."))
        if careless:
            cells.lose_ids_and_tags()
    with course.teacher() as cells:
        cells["q1"].source = "### Exercise 1\n\nAnother question."
        cells["a1"].source = new = 'answer = ...\ncheck("large_logits", answer)'
    cells = course.update()
    assert cells.ids()[:-1] == IDS and cells["a1"].source == new
    for words in ("Write a softmax.", "exps = ", "second = ", "My idea.", "````"):
        assert cells.holding(words) is cells[-1]
    assert [name for cell in cells for name in checked(cell)] == ["large_logits", "divide_by_sum"]
    assert "quoted at the end: 1\n" in course.said


def test_no_cell_still_checks_an_exercise_that_another_lesson_retired(course):
    with course.student() as cells:
        cells.after("title", code("mine", f'check("{retired()[0]}", 42)'))
    course.reword()
    cells = course.update()
    assert cells.holding("42") is cells[-1] and tags(cells[-1]) == {"update-note"}


def test_an_answer_finds_its_exercise_in_another_cell(course):
    with course.student() as cells:
        cells["a1"].update(source=ANSWER, metadata={"tags": ["mine"], "deletable": False})
    with course.teacher() as cells:
        cells["a1"].update(id="other", source="# Two lines will do.\n" + cells["a1"].source)
    answer = course.update()["other"]
    assert answer.source == ANSWER
    assert answer.metadata == {"tags": ["exercise", "mine"], "deletable": False}


def test_a_teachers_edition_may_still_ask_a_retired_exercise(course):
    with course.teacher() as cells:
        cells.edit("a2", "divide_by_sum", retired()[0])
    course.update()
    with course.student() as cells:
        cells.edit("a2", "...", "42")
    course.reword()
    assert "42" in course.update()["a2"].source


def test_a_replaced_blank_leaves_no_trace(course):
    with course.teacher() as cells:
        cells.edit("a1", '"softmax"', '"log_softmax"')
    assert course.update().ids() == IDS


def test_a_written_answer_is_shown_its_new_blank(course):
    with course.student() as cells:
        cells["a3"].source = WRITTEN
    with course.teacher() as cells:
        cells.edit("a3", "Write here", "Two sentences")
    cells = course.update()
    assert cells["a3"].source == WRITTEN
    assert cells.holding("Two sentences") is cells[cells.place("a3") - 1]


def test_a_teachers_new_ids_mislead_nothing(course):
    with course.student() as cells:
        answer_all(cells)
        expected = cells.sources()
    course.reword()
    with course.teacher() as cells:
        for cell in cells:
            del cell["id"]
    assert course.update().sources()[1:] == expected[1:]


def test_an_edit_stays_while_the_course_leaves_that_cell_alone(course):
    with course.student() as cells:
        cells.edit("scores", "0.1", "0.5")
        cells["prose"].source += "\n\nMy note."
    for _ in range(2):
        course.reword()
        cells = course.update()
        assert cells.ids() == IDS and "edited cells carried over: 2\n" in course.said
        assert "0.5" in cells["scores"].source and "My note." in cells["prose"].source


def outputs(cells):
    return [cell.id for cell in cells if cell.get("outputs") or cell.get("execution_count")]


def test_no_output_stands_below_a_students_code(course):
    with course.student() as cells:
        ran(cells["scores"], "from an old run")
        cells.edit("a2", "...", '"c"')  # and not run
    course.reword()
    cells = course.update()
    assert outputs(cells) == ["scores", "a1"] and "Run All" in course.said
    assert cells["scores"].outputs[0].data["text/plain"] == "0.1"


def test_progress_outlasts_the_outputs_that_held_it(course):
    with course.student() as cells:
        ran(cells["a1"], "✓ Correct.").source = ANSWER
        ran(cells["a2"], "✗ Not yet right.")
    course.reword()
    course.update()
    assert progress.states(course.copy) == {"softmax": "correct", "divide_by_sum": "wrong"}


def test_a_written_answer_is_shown_the_question_that_it_answered(course):
    with course.student() as cells:
        cells["a3"].source = WRITTEN
    with course.teacher() as cells:
        cells["q3"].source = "### Problem 7\n\nGive two uses of a validation set."
    cells = course.update()
    assert cells["a3"].source == WRITTEN
    assert cells.holding("why a shift") is cells[cells.place("a3") - 1]


def test_a_written_answer_whose_question_is_gone_is_quoted_with_its_pictures(course):
    other = {"image.png": {"image/png": "Ynll"}}
    with course.student() as cells:
        cells["a3"].update(source=WRITTEN + " ![a](attachment:image.png)", attachments=PICTURE)
        cells.after("q3", text("sketch", "![b](attachment:image.png)"))
        cells["sketch"].attachments = other
    with course.teacher() as cells:
        cells.take("q3")
        cells["a3"].update(source="Prose that has the id of the answer.", metadata={})
    note = course.update()[-1]
    assert "> Explain why a shift" in note.source and "> Because it cancels." in note.source
    assert "![b](attachment:image.png)" in note.source
    assert "![a](attachment:_image.png)" in note.source
    assert note.attachments == other | {"_image.png": PICTURE["image.png"]}


def test_where_both_edited_a_cell_the_students_edit_is_quoted(course):
    with course.student() as cells:
        cells.edit("scores", "0.1", "0.5")
        cells["title"].update(attachments=PICTURE, source=cells["title"].source + "\n\nMy note.")
        cells.edit("last", "len(scores)", "len(scores)\n# mine")
        cells.edit("prose", "largest", "greatest")  # as the teacher will
    with course.teacher() as cells:
        cells.edit("scores", "0.1", "0.2")
        cells.edit("title", "shares", "probabilities")
        cells.edit("prose", "largest", "greatest")
        cells.take("last")
    for _ in range(2):  # the notes outlast the next update, and do not multiply
        cells = course.update()
        for id, words in [("scores", "rate = 0.5"), ("title", "My note."), ("s3", "# mine")]:
            note = cells[cells.place(id) + 1]
            assert note is cells.holding(words) and note.metadata.tags == ["update-note"]
        assert cells.holding("My note.").attachments == PICTURE and len(cells) == len(IDS) + 2
        assert "rate = 0.2" in cells["scores"].source and "your own" not in course.said
        course.reword()


def test_deleted_and_moved_cells_return_and_an_answer_brings_the_cell_above_it(course):
    with course.student() as cells:
        cells["a1"].source = ANSWER
        cells.extend([code("helper", "def helper(): ..."), cells.take("a1")])
        cells.take("a2")
        cells["prose"].source = " "
        cells["last"].cell_type = "markdown"
    course.reword()
    cells = course.update()
    assert cells.ids() == IDS[:5] + ["helper"] + IDS[5:] and cells["last"].cell_type == "code"
    assert cells["a1"].source == ANSWER and "largest" in cells["prose"].source


@pytest.mark.parametrize("careless", [False, True])
def test_every_attempt_is_kept_in_order(course, careless):
    with course.student() as cells:
        cells.after("q1", code("a1", ANSWER + "  # first", "exercise"))
        cells.after("h1", code("third", ANSWER, "exercise"))
        cells.after("last", code("twin", cells["scores"].source))
        expected = cells.sources()
        if careless:
            cells.lose_ids_and_tags()
    course.reword()
    assert course.update().sources()[1:] == expected[1:]


def test_a_cell_that_was_copied_with_its_id_is_the_students(course):
    with course.student() as cells:
        cells.insert(1, text("prose", "My version."))
    course.reword()
    cells = course.update()
    assert cells[1].source == "My version." and "largest" in cells["prose"].source


def test_an_answer_that_lost_its_check_is_known_by_its_id(course):
    with course.student() as cells:
        cells["a2"].source = "answer = 3"
        cells.after("last", code("later", 'check("divide_by_sum", answer)'))
    course.reword()
    cells = course.update()
    assert cells["a2"].source == "answer = 3" and cells.ids() == [*IDS, "later"]


def test_a_split_answer_stays_whole_through_two_updates(course):
    with course.student() as cells:
        cells["a1"].source = ANSWER
        split(cells, "a1", "check(")
    with course.teacher() as cells:
        cells.take("q1")
        cells.append(cells.take("a1"))
    for _ in range(2):
        assert "\n\n\n".join(course.update().sources()[-2:]) == ANSWER
        course.reword()


def test_an_answer_that_was_merged_into_a_lessons_cell_is_still_the_answer(course):
    with course.student() as cells:
        cells.take("a1")
        merged = cells["shifted"].source = cells["shifted"].source + "\n\n" + ANSWER
    with course.teacher() as cells:
        cells.edit("shifted", "max", "min")
    cells = course.update()
    assert cells.ids() == IDS and cells["a1"].source == merged


def test_a_rewritten_lesson_takes_all_the_work_and_needs_no_note(course):
    with course.student() as cells:
        answer_all(cells)
        answers = [cells[id].source for id in ("a1", "a2", "a3")]
        cells.after("shifted", text("under-dropped", "Mine."))
        cells.after("a1", code("under-answer", "my_softmax(scores)"))
    with course.teacher() as cells:
        cells["title"].source += "\n\n" + cells.take("prose").source
        cells["scores"].source += "\n\n" + cells.take("shifted").source
        cells.insert(2, cells.take("last"))
        cells.extend([cells.take(id) for id in ("q2", "a2", "h2", "q1", "a1", "h1", "s1")])
        cells.edit("q1", "Write a softmax.", "Now write it yourself.")
        cells["a1"].update(id="moved", metadata={"tags": ["exercise"], "slide": "Your turn"})
        expected = cells.ids()
    cells = course.update()
    expected.insert(expected.index("scores") + 1, "under-dropped")
    expected.insert(expected.index("moved") + 1, "under-answer")
    assert cells.ids() == expected and cells["moved"].metadata.slide == "Your turn"
    assert [cells[id].source for id in ("moved", "a2", "a3")] == answers


def meddle(cells, rng, mark):
    """One random change. Whatever is typed is the line `# mark`."""
    i = rng.randrange(len(cells))
    cell, action = cells[i], rng.choice("append append insert copy split merge move delete".split())
    if action == "append":
        cell.source += f"\n# {mark}"
    elif action == "insert":
        cells.insert(i, rng.choice([code, text])(mark, f"# {mark}"))
    elif action == "copy":
        cells.insert(rng.randrange(len(cells)), copy.deepcopy(cell))
    elif action == "split" and "\n" in cell.source:
        top, cell.source = cell.source.split("\n", 1)
        cells.insert(i, copy.deepcopy(cell))
        cells[i].update(id=mark, source=top)
    elif action == "merge" and i:
        cells[i - 1].source += "\n\n" + cells.pop(i).source
    elif action == "move":
        cells.insert(rng.randrange(len(cells)), cells.pop(i))
    elif action == "delete":
        cells.pop(i)


def typed(cells, who):
    return sorted(word for cell in cells for word in cell.source.split() if word.startswith(who))


@pytest.mark.parametrize(
    "seed", [*range(25), *(pytest.param(n, marks=pytest.mark.full) for n in range(25, 100))]
)
def test_no_typed_line_is_lost_in_random_edits_by_both(course, seed):
    """`course.update` also asserts that a second update changes nothing."""
    rng = random.Random(seed)
    for turn in range(3):
        with course.student() as cells:
            for cell in cells:
                if tags(cell) & {"exercise", "written-answer"} and rng.random() < 0.5:
                    cell.source += f"\n# student{turn}answer"
            for step in range(8):
                meddle(cells, rng, f"student{turn}x{step}")
            cells.append(text(f"mine{turn}", f"student{turn}"))
            if rng.random() < 0.3:
                cells.lose_ids_and_tags()
            written = Counter(typed(cells, "student"))
        with course.teacher() as cells:
            for step in range(6):
                meddle(cells, rng, f"teacher{turn}x{step}")
            if rng.random() < 0.3:
                for cell in cells:
                    cell.source = cell.source.replace('"softmax"', '"entropy"')
            cells.append(text(f"end{turn}", f"teacher{turn}"))
            taught = Counter(typed(cells, f"teacher{turn}"))  # the student may have cut older ones
        cells = course.update()
        assert written <= Counter(typed(cells, "student"))
        assert taught <= Counter(typed(cells, "teacher"))
