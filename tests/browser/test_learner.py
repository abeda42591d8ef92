"""A learner's copy, with real keys: hidden answers, unruly functions, and a restart."""

import pytest
from playwright.sync_api import expect

from softmax_course.checker.course import lessons as declared
from tests.browser.page import settles

RIGHT = """def my_softmax(logits):
    exps = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)
check("softmax", my_softmax)"""
UNRULY = {
    "return logits.sum(dim=1)": "line 2:   return logits.sum(dim=1)",
    "return input('p?')": "calls input()",
    "exit()": "calls exit()",
    "while True: print(1); display(2)": "was stopped",
}


@pytest.mark.full
def test_an_unruly_answer_gets_one_message(open_lesson):
    lesson = open_lesson("03_softmax.ipynb")
    lesson.run_through("def naive_softmax")
    for body, words in UNRULY.items():
        source = f'def my_softmax(logits):\n    {body}\ncheck("softmax", my_softmax)'
        lesson.type_and_run('check("softmax"', source)
        output = lesson.cell('check("softmax"').locator(".jp-OutputArea-output")
        expect(output).to_have_count(1)
        expect(output).to_contain_text(words)


def test_answers_stay_out_of_sight_and_progress_outlives_a_restart(open_lesson):
    lesson = open_lesson("03_softmax.ipynb")
    page = lesson.page
    ours, prediction = lesson.cell("def softmax"), "with np.errstate"
    expect(ours).to_contain_text("def softmax(logits):")
    expect(ours.get_by_text("logits.max")).to_have_count(0)
    expect(lesson.cell(prediction).locator(".jp-OutputArea-output")).to_have_count(0)
    lesson.run_through("def naive_softmax")
    lesson.type_and_run(prediction)
    expect(lesson.cell(prediction)).to_contain_text("[nan nan nan]")

    lesson.type_and_run('check("softmax"', RIGHT)
    lesson.type_and_run('check("large_logits"', 'answer = "ａ"\ncheck("large_logits", answer)')
    lesson.type_and_run("def softmax")  # a click opens it
    expect(lesson.cell("def softmax").locator(".cm-content")).to_contain_text("logits.max")

    page.locator("[data-command='notebook:restart-kernel']:visible").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'"
    )
    lesson.type_and_run("import numpy")
    assert lesson.ask_kernel("'my_softmax' in globals()") == "False"
    lesson.type_and_run("scoreboard(3)")
    states = lesson.cell("scoreboard(3)").locator("td:last-child")
    tried = {"large_logits": "✗ not yet right", "softmax": "✓ done"}
    wanted = [tried.get(exercise.name, "○ to do") for exercise in declared()[3]]
    expect(states).to_have_text(wanted)

    start = open_lesson("00_start_here.ipynb")
    start.type_and_run("import numpy")
    start.type_and_run("scoreboard()")
    row = start.cell("scoreboard()").locator("tr").nth(4).locator("td")
    expect(row).to_have_text(["03", f"1 / {len(wanted)}", " ".join(state[0] for state in wanted)])


@pytest.mark.full
def test_the_lessons_way_of_running_leaves_our_version_shut_and_undoes_a_double_click(open_lesson):
    lesson = open_lesson("03_softmax.ipynb")
    lesson.run_through('check("softmax"')
    lesson.show('check("softmax"')
    place = lesson.cell('check("softmax"').get_attribute("data-windowed-list-index")
    hints = lesson.page.locator(f".jp-Cell[data-windowed-list-index='{int(place) + 1}']:visible")
    hints.locator("summary").first.dblclick()
    expect(hints.locator(".cm-content")).to_contain_text("<details>")
    hints.locator(".cm-line").first.click()
    active = lesson.page.locator(".jp-Cell.jp-mod-active:visible")
    for below in (1, 2, 3):  # the hints, the solution and our version
        expect(active).to_have_attribute("data-windowed-list-index", str(int(place) + below))
        expect(active.and_(lesson.page.locator(":focus-within"))).to_have_count(1)
        lesson.page.keyboard.press("Shift+Enter")
    settles(lesson.page, lambda: lesson.ask_kernel("'softmax' in globals()"), "True")
    expect(lesson.cell("def softmax").get_by_text("logits.max")).to_have_count(0)
    expect(hints.locator("summary").first).to_be_visible()
