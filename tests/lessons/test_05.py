from types import SimpleNamespace

import numpy as np
from pytest import approx
from scipy import optimize

from helpers import model, training
from tests.lessons.common import EveryLesson, values
from tests.pictures import assert_winners, goal, move, panel, point, texts


class TestLesson(EveryLesson):
    number, defines = "05", ["gradients"]

    def after(self, lesson, rates):
        """The widget's (loss, accuracy, W, b) after one step at each of `rates`."""
        rng, X, y = np.random.default_rng(0), lesson.X, lesson.labels
        W, b = np.zeros((2, 3)), np.zeros(3)
        for lr in rates:
            rows = rng.choice(150, 10, replace=False)
            dW, db = model.gradients(X[rows], y[rows], W, b)
            W, b = W - lr * dW, b - lr * db
        return *training.evaluate(X, y, W, b), W, b

    def titles(self, lesson, rates):
        loss, accuracy, *_ = self.after(lesson, rates)
        return [f"accuracy {accuracy:.1%}", f"step {len(rates)}: loss {loss:.3f}"]

    def expected(self, lesson, widget):
        lr = values(widget)["lr"]
        for name in ("reset", "step_1", "step_10"):
            widget.controls[name].click()
        *_, W, b = self.after(lesson, [lr] * 11)
        assert_winners(panel(widget, "feature x₀"), lambda X: X @ W + b)
        curve = panel(widget, "loss on all the points").lines[-1].get_xydata()
        assert curve == approx(np.array([(n, self.after(lesson, [lr] * n)[0]) for n in range(12)]))
        return self.titles(lesson, [lr] * 11)

    def test_the_widgets_goal(self, lesson):
        (widget,) = lesson.live

        def loss_after(lr, button):
            move(widget, lr=lr)
            widget.controls["reset"].click()
            widget.controls[button].click()
            return float(texts(widget)[1].split()[-1])

        assert loss_after(3, "step_10") < 0.25 < loss_after(1, "step_10") < 0.3
        loss_after(30, "step_100")
        assert goal(widget._axes) == 0.25
        late = widget._curve.get_ydata()[50:]
        assert np.ptp(late) > 2 and 0.25 < (np.diff(late) > 0).mean() < 0.75
        winners = np.array([(widget._plane.grid @ W + b).argmax(1) for W, b, _ in widget._history])
        assert (winners[51:] != winners[50:-1]).mean(axis=1).max() > 0.25
        loss_after(0.1, "step_100")
        assert texts(widget) == self.titles(lesson, [0.1] * 100)

    def test_the_boundaries_settle_before_the_loss_and_then_the_weights_grow(self, lesson):
        (widget,), X = lesson.live, lesson.X
        move(widget, lr=0.1)
        for name in ["reset"] + ["step_100"] * 4:
            widget.controls[name].click()
        (W, b, early), (V, c, late) = widget._history[10], widget._history[400]
        assert ((X @ W + b).argmax(1) == (X @ V + c).argmax(1)).mean() > 0.85
        assert (np.diff(widget._curve.get_ydata()[::100]) < -0.005).all()
        growth = np.linalg.norm(V) / np.linalg.norm(W)
        only_larger = model.cross_entropy(growth * (X @ W + b), lesson.labels)
        assert early - only_larger > (early - late) / 2

    def test_the_boundaries_hardly_follow_a_dragged_point(self, lesson):
        (widget,) = lesson.live
        X, grid = lesson.X.copy(), widget._plane.grid
        for row in np.flatnonzero(lesson.labels == 0)[:5]:
            move(widget, lr=0.1)
            for name in ("reset", "step_10", "step_100"):
                widget.controls[name].click()
            loss, _, W, b = self.after(lesson, [0.1] * 110)
            shown = point(widget, 0, X[row], (2.8, -1))
            moved = SimpleNamespace(X=X.copy(), labels=lesson.labels)
            moved.X[row] = 2.8, -1
            assert shown == self.titles(moved, [0.1] * 110)
            assert widget._plane.points[0].get_xydata() == approx(moved.X[lesson.labels == 0])
            higher, _, V, c = self.after(moved, [0.1] * 110)
            assert 0 < ((grid @ W + b).argmax(1) != (grid @ V + c).argmax(1)).mean() < 0.06
            assert higher > loss and (moved.X[row] @ V + c).argmax() == 1
        assert (lesson.X == X).all()  # the widget drags a copy

    def test_minibatches_are_right_on_average_and_get_further(self, any_seed):
        tries = any_seed.tries
        spreads = [tries[size].std() for size in (1, 10, 50, 150)]
        assert spreads == sorted(spreads, reverse=True)
        for estimates in tries.values():
            assert estimates.mean() == approx(
                any_seed.dW[0, 0], abs=4 * estimates.std() / 500**0.5 + 1e-9
            )
        _, exact, rough = np.transpose(any_seed.race)
        assert 0 < exact.min() - rough.min() < (exact[0] - rough[0]) / 2
        assert {exact.argmin(), rough.argmin()} <= {1, 2}, "a best rate is at the edge of the grid"

    def test_at_the_best_weights_the_terms_cancel_and_errors_remain(self, lesson):
        def parts(flat):
            return flat[:6].reshape(2, 3), flat[6:]

        X, y = lesson.X, lesson.labels
        best = optimize.minimize(lambda flat: training.evaluate(X, y, *parts(flat))[0], np.zeros(9))
        errors, gradient = lesson.sizes(*parts(best.x))
        assert best.fun > 0.2 and errors > 0.05 and gradient < 1e-4

    def test_training_starts_at_ln_3_and_slows(self, any_seed):
        losses = any_seed.losses
        assert losses[0] == approx(np.log(3)) and 0.2 < losses[-1] < 0.26
        assert any_seed.dW == approx(any_seed.dW_measured, abs=1e-8)
        assert any_seed.db == approx(any_seed.db_measured, abs=1e-8)

    def test_the_formula_gives_the_measured_slopes(self, lesson):
        assert lesson.slopes == approx(lesson.p - lesson.Y, abs=1e-6)

    def test_a_step_adds_x_to_the_true_class_and_takes_it_from_the_others(self, lesson):
        x, W, b = np.array([[2.0, -1.0]]), np.zeros((2, 3)), lesson.o[0]
        stepped, _ = lesson.sgd_step(x, lesson.cat, W, b, 1)
        assert stepped == approx(-lesson.outer)
        assert np.sign(stepped / x.T).tolist() == [[-1, 1, -1]] * 2

    def test_a_small_step_changes_the_loss_by_the_rate_times_the_squared_slopes(self, lesson):
        X, y, W, b = lesson.X, lesson.labels, lesson.W, lesson.b
        before, _ = training.evaluate(X, y, W, b)
        after, _ = training.evaluate(X, y, *lesson.sgd_step(X, y, W, b, 1e-5))
        squares = (lesson.dW**2).sum() + (lesson.db**2).sum()
        assert after - before == approx(-1e-5 * squares, rel=1e-3)

    def claims(self, run):
        parameters = 784 * 10 + 10
        shrunk = np.divide(run.before, run.after)
        rates = [(1 - path[1]) / 2 for path in run.paths.values()]
        yield "5d22b075: We have {7850} numbers", parameters
        yield r"5d22b075: ${784} \times {10}$ weights", 28 * 28, 10
        yield "fd393b6d: At rate {0.03} … At {0.3} … At {1.02}", *rates
        yield "9c6df148: {150} points", len(run.X)
        yield r"40a95bf0: $\ln 3 \approx {1.099}$", run.losses[0]
        yield "40a95bf0: After {100} more steps at rate {0.1} … at rate {30}?", 100, 0.1, 30
        yield "40a95bf0: get the loss below {<0.25} in ten steps", self.after(run, [3] * 10)[0]
        yield "bf2b4dd5: At rate {0.1} … one of {150} … At rate {30}", 0.1, len(run.X), 30
        yield "a2051c87: a factor of less than {<5}, but the gradient by more than {>30}", *shrunk
        yield "c85b8636: which is {15700} times", 2 * parameters
        yield "c85b8636: we draw {500} of each size", len(run.tries[10])
        yield "4ab1c4da: one exact step reaches {0.41} at best", np.min(run.race, axis=0)[1]
        yield r"0b3e3bd4: That is 0 at $\eta = {0.1}$, … passes {0.2}.", 1 / (2 * 5), 2 / (2 * 5)

    def figures(self, run):
        paths = {f"rate {lr}": (1 - 2 * lr) ** np.arange(13) for lr in (0.03, 0.3, 1.02)}
        losses = {"x": np.arange(151), "curves": {"": np.array(run.losses)}}
        return {
            "a737734b": [{"curves": paths, "xlabel": "step", "ylabel": "weight w"}],
            "64c6b6f8": [losses | {"xlabel": "step", "ylabel": "loss on all the points"}],
        }
