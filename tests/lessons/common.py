"""What is tested of every lesson. Each test_NN.py adds its claims, figures and widgets."""

from base64 import b64decode

import ipywidgets
import numpy as np
import pytest

from helpers import model
from helpers.exercises import check, scoreboard
from helpers.language import set_language
from softmax_course.checker.course import lessons as declared
from softmax_course.figures.picture import Picture
from softmax_course.figures.style import percent, rounded
from tests import prose
from tests.pictures import assert_shows, drawn, grey, ink, likeness, move, texts
from tests.running import differences, run
from tools import lessons

ANIMALS = ["dog", "cat", "chicken"]
_rng = np.random.default_rng(0)
_O, _y = _rng.normal(0, 3, (7, 4)), _rng.integers(0, 4, 7)
_EXTREME = (
    np.array([[0.0, -800, 1, 2], [1e4, 1e4 + 1, 1e4 + 2, 1e4 + 3]] * 2),
    np.array([1, 0, 3, 2]),
)
_LAYER = _rng.normal(size=(7, 5)), _y, _rng.normal(size=(5, 4)), _rng.normal(size=4)
# A lesson that defines one of these names must agree with helpers.model on these arguments.
TWINS = {
    "one_hot": [(_y, 4), (_y, 6)],
    "softmax": [(_O,), (_O[0],), (_O[:4],), _EXTREME[:1]],
    "log_softmax": [(_O,), (_O[0],), (_O[:4],), _EXTREME[:1]],
    "cross_entropy": [(_O, _y), _EXTREME],
    "squared_loss": [(_O, _y), _EXTREME],
    "accuracy": [(_O, _y), _EXTREME],
    "gradients": [_LAYER],
}


def values(widget):
    return {name: getattr(control, "value", None) for name, control in widget.controls.items()}


def ends(control):
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        return [control.options[0][1], control.options[-1][1]]
    return [control.min, control.max] if hasattr(control, "min") else []


def fixed(numbers, decimals, limit=np.inf):
    """As a widget writes them. tests/test_widgets.py has the rule's own cases."""
    return [rounded(x, decimals, limit).replace("−", "-") for x in np.ravel(numbers)]


def final_scores(loss, accuracy):
    """How a training widget's key ends."""
    return (f"{loss:.0f}" if loss > 99.9 else f"{loss:#.3g}") + f",  {percent(accuracy)}"


def two_panels(x, xlabel, series):
    """What `loss_and_accuracy` should show of {name: (loss, accuracy) for each x}."""
    return [
        {
            "x": np.asarray(x),
            "xlabel": xlabel,
            "ylabel": label,
            "curves": {name: np.asarray(pairs)[:, column] for name, pairs in series.items()},
        }
        for column, label in enumerate(["cross-entropy", "accuracy"])
    ]


def tiles(images, captions):
    return [
        {"image": np.reshape(image, (28, 28)), "title": caption}
        for image, caption in zip(images, captions, strict=True)
    ]


def planes(X, labels, models):
    """What `regions` should show of {name: function from points to scores}."""
    points = [X[labels == k] for k in np.unique(labels)]
    axes = {"xlabel": "feature x₀", "ylabel": "feature x₁", "points": points}
    return [axes | {"title": name, "winners": scores} for name, scores in models.items()]


class EveryLesson:
    """`lesson` is the lesson as it is saved. `any_seed` is that, and the same at other seeds."""

    number: str
    defines = ()  # the functions of helpers.model that this lesson writes for itself
    chaotic = ()  # the ids of cells whose pictures another processor's rounding would change

    @classmethod
    def path(cls):
        return next(path for path in lessons.ENGLISH if path.name.startswith(cls.number))

    @pytest.fixture(scope="class")
    @classmethod
    def runs(cls):
        return {}

    @pytest.fixture
    def lesson(self, runs):
        if 0 not in runs:
            runs[0] = run(lessons.read(self.path()))
        return runs[0]

    @pytest.fixture
    def any_seed(self, runs, lesson, seed, monkeypatch):
        if "SEED" not in lesson.namespace:
            return lesson
        if seed not in runs:
            monkeypatch.setattr("softmax_course.figures.kernel.OPEN", {})  # seed 0's stay open
            runs[seed] = run(lessons.read(self.path()), seed)
        return runs[seed]

    def expected(self, lesson, widget):
        """Checks what `widget` draws for its controls' values, and gives the texts to show."""
        raise NotImplementedError

    def claims(self, lesson):
        """The numbers in the prose, as tests/prose.py describes."""
        raise NotImplementedError

    def figures(self, lesson):
        """{cell id: the panels that its figure should show}, as in `assert_shows`."""
        raise NotImplementedError

    def test_the_numbers_in_the_prose_are_true(self, any_seed):
        assert prose.false_claims(self.claims(any_seed)) == []

    @pytest.mark.in_step
    def test_every_number_and_figure_is_tested(self, lesson):
        notebook, asked = lessons.read(self.path()), declared()[int(self.number)]
        titles = {i: shown.text for i, shown in lesson.shown.items() if isinstance(shown, Picture)}
        texts, exempt = prose.places(notebook, asked), prose.exercise_places(notebook, asked)
        assert prose.loose_ends(texts | titles, self.claims(lesson), exempt) == []
        assert list(titles) == list(self.figures(lesson))

    def test_the_figures_show_their_data_under_the_right_labels(self, lesson, pytestconfig):
        for cell, panels in self.figures(lesson).items():
            if cell in lesson.shown:
                worded = not pytestconfig.getoption("english_only")
                assert_shows(lesson.shown[cell], *panels, worded=worded)

    def test_the_saved_outputs_are_those_of_the_code(self, lesson):
        """Unlike nbval, this sees pictures, and follows --last-bit."""
        notebook = lessons.read(self.path())
        assert differences(notebook, lesson) == []
        for cell in notebook.cells:
            if isinstance(lesson.shown.get(cell.id), Picture) and cell.id not in self.chaotic:
                saved = grey(b64decode(cell.outputs[-1].data["image/png"]))
                fresh = grey(lesson.shown[cell.id].png)
                assert ink(saved) == pytest.approx(ink(fresh), rel=0.2), cell.source
                assert likeness(saved, fresh) > 0.85, cell.source

    def test_widgets_keep_their_own_state_after_later_cells(self, lesson):
        assert lesson.live or self.number == "10"
        for widget, before in zip(lesson.live, lesson.first_texts, strict=True):
            widget._follow_edits()
            widget._refresh(widget._edited)
            assert texts(widget) == before

    def test_every_control_at_both_ends(self, lesson):
        for widget in lesson.live:
            for name, control in widget.controls.items():
                start = getattr(control, "value", None)
                for end in [end for end in ends(control) if end != start]:
                    frame = drawn(widget)
                    move(widget, **{name: end})
                    wanted, shown = self.expected(lesson, widget), iter(texts(widget))
                    in_order = [text for text in wanted if text in shown]
                    assert in_order == wanted != [], (name, end, texts(widget))
                    # Choosing which class to move, or which paint, changes no picture.
                    changed = drawn(widget) != frame
                    assert changed or name in ("garment", "brush"), (name, end)
                if ends(control):
                    control.value = start

    def test_definitions_match_their_twins(self, lesson):
        own = [
            name
            for name in TWINS
            if lesson.namespace.get(name, getattr(model, name)) is not getattr(model, name)
        ]
        assert own == [name for name in TWINS if name in self.defines]
        for name in own:
            for arguments in TWINS[name]:
                ours, twin = lesson.namespace[name](*arguments), getattr(model, name)(*arguments)
                for a, b in zip(ours, twin, strict=True) if name == "gradients" else [(ours, twin)]:
                    np.testing.assert_allclose(a, b, rtol=1e-10, atol=1e-300, err_msg=name)

    @pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.in_step)])
    def test_blanks_are_not_attempted_and_solutions_are_correct(self, lesson, language):
        set_language(language)
        notebook = lessons.read(self.path() if language == "en" else lessons.chinese(self.path()))
        blanks, hints, solutions = (
            lessons.tagged(notebook, t) for t in ("exercise", "hints", "solution")
        )
        asked = declared()[int(self.number)]
        names = {**lesson.namespace, "check": check}
        for exercise, blank, hint, solution in zip(asked, blanks, hints, solutions, strict=True):
            setup, call = blank.source.rsplit("\n", 1)
            assert call.startswith(f'check("{exercise.name}", ')
            assert hint.source.count("<details>") >= 2 and solution.source.startswith("<details>")
            exec(setup, names)
            assert eval(call, names).status == "not attempted"
            exec(lessons.snippets(solution.source)[0], names)
            feedback = eval(call, names)
            assert feedback.status == "correct", feedback
        assert repr(scoreboard(int(self.number))).count("✓") == len(asked) >= 3
        assert f"scoreboard({int(self.number)})" in [cell.source for cell in notebook.cells]
