from itertools import permutations, product

import numpy as np
from pytest import approx
from scipy import special, stats

from tests.lessons.common import ANIMALS, EveryLesson, fixed, two_panels, values
from tests.pictures import assert_bars, move, panel, words


class TestLesson(EveryLesson):
    number, defines = "04", ["log_softmax", "cross_entropy", "accuracy"]

    def expected(self, lesson, widget):
        now = values(widget)
        p = special.softmax([now["dog"], now["cat"], now["chicken"]])
        rest = 1 - now["target_dog"]
        q = [now["target_dog"], rest * now["target_cat"], rest * (1 - now["target_cat"])]
        entropy, kl = stats.entropy(q), stats.entropy(q, p)
        assert_bars(panel(widget, "probability"), ANIMALS * 2, [q, p])
        assert_bars(panel(widget, "logit"), ANIMALS, [now[name] for name in ANIMALS])
        parts = ["entropy", "+ KL", "= cross-\nentropy"]
        assert_bars(panel(widget, "average surprise, in nats"), parts, [entropy, kl, entropy + kl])
        return fixed(q, 2, 1) + fixed(p, 2, 1) + fixed([entropy, kl, entropy + kl], 3)

    def test_the_widgets_goal(self, lesson):
        (widget,) = lesson.live
        assert lesson.first_texts[0][-9:-6] == ["0.50", "0.25", "0.25"]
        *_, entropy, kl, total = move(widget, dog=1, cat=0, chicken=-1)
        assert float(kl) > 0.01
        shown = move(widget, dog=0.7, cat=0, chicken=0)
        assert shown[-3] == entropy and shown[-2] == "<0.001" and shown[-1] != total

        *_, entropy, kl, total = move(widget, target_dog=1)
        assert entropy == "0.000" and kl == total != "0.000"
        shown = move(widget, dog=5, cat=-5, chicken=-5)
        assert (shown[3], shown[6], *shown[-3:]) == ("1.00", ">0.99", "0.000", "<0.001", "<0.001")
        move(widget, dog=1, cat=0, chicken=-1, target_dog=0.5)

    def test_the_best_loss_without_the_picture_is_the_entropy_of_the_labels(self, lesson):
        labels, gaps = np.repeat([0, 1], [90, 10]), np.linspace(-5, 5, 1001)
        losses = [lesson.cross_entropy(np.tile([gap, 0], (100, 1)), labels) for gap in gaps]
        assert min(losses) == approx(stats.entropy([0.9, 0.1]), abs=1e-5)
        assert special.expit(gaps[np.argmin(losses)]) == approx(0.9, abs=0.001)

    def test_the_loss_has_a_slope_where_accuracy_is_flat(self, lesson):
        loss, accuracy = np.transpose(lesson.measured)
        assert (np.diff(loss) != 0).all() and 0 < loss.argmin() < len(loss) - 1
        assert 0.95 < (np.diff(accuracy) == 0).mean() < 1

    def test_the_legend_names_the_look_of_each_set_of_bars(self, lesson):
        ax = panel(lesson.live[0], "probability")
        key = ax.get_legend()
        hatches = {
            words(t): h.get_hatch() for t, h in zip(key.texts, key.legend_handles, strict=True)
        }
        truth, prediction = (group[0].get_hatch() for group in ax.containers)  # as in `expected`
        assert hatches == {"true q": truth, "prediction p": prediction} and truth != prediction

    def test_a_message_can_be_read_back_from_its_bits(self, lesson):
        message = lesson.message[:1000]
        for p in lesson.beliefs.values():
            code = lesson.huffman(lesson.animals, p)
            assert [len(word) for word in code.values()] == approx(-np.log2(p))
            sent, names = "".join(map(code.get, message)), {w: name for name, w in code.items()}
            word, received = "", []
            for bit in sent:
                word += bit
                if word in names:
                    received.append(names[word])
                    word = ""
            assert received == message and lesson.bits(message, code) == len(sent)

    def test_the_counts_agree_with_the_formula(self, any_seed):
        for name, p in any_seed.beliefs.items():
            bits = stats.entropy(any_seed.q, base=2) + stats.entropy(any_seed.q, p, base=2)
            assert any_seed.average_surprise(any_seed.q, p) / np.log(2) == approx(bits)
            assert any_seed.counted[name] == approx(bits, abs=0.01)

    def test_no_code_beats_the_entropy(self, lesson):
        words = ["".join(bits) for length in (1, 2, 3) for bits in product("01", repeat=length)]
        lengths = np.array([
            list(map(len, code)) for code in permutations(words, 4)
            if not any(a.startswith(b) for a, b in permutations(code, 2))
        ])  # fmt: skip
        assert (0.5**lengths).sum(axis=1).max() == 1
        assert (lengths @ lesson.q).min() == approx(stats.entropy(lesson.q, base=2))

    def test_blocks_of_eight_need_under_half_a_bit_close_to_the_entropy(self, any_seed):
        counts = list(any_seed.in_blocks.values())
        assert counts == sorted(counts, reverse=True) and counts[0] == 1
        assert any_seed.in_blocks[8] < 0.5
        assert any_seed.in_blocks[8] == approx(stats.entropy([0.9, 0.1], base=2), rel=0.05)

    def test_being_sure_of_an_unsure_outcome_wastes_more_than_the_reverse(self, lesson):
        assert lesson.kl(lesson.even, lesson.sure) > 2 * lesson.kl(lesson.sure, lesson.even) > 0

    def test_the_four_losses(self, lesson):
        careful, bold, _, equal = lesson.results.values()
        likelihoods = lesson.true_careful.prod(), lesson.true_bold.prod()
        assert [careful, bold] == approx(-np.log(likelihoods) / 3) and careful < bold
        assert equal == approx(np.log(10))
        assert lesson.careful.argmax(1).tolist() == lesson.bold.argmax(1).tolist() == [0, 1, 1]

    def claims(self, run):
        cat, best = special.softmax([2, 1, -1])[1], run.p_dog[run.losses.argmin()]
        shares = best, 1 - best
        yield "f55d7067: The model says {26}% cat", cat
        ratio = run.true_careful.prod() / run.true_bold.prod()
        yield "c206afd0: about {~17} times as likely", ratio
        yield "c206afd0: the true class {0.9} on each of {60000} images", 0.9, 60_000
        yield r"729ef408: {26}% … costs $-\ln {0.26} \approx {1.35}$", cat, cat, -np.log(cat)
        yield "e7747db2: from {0.9} to {0.99} … by only {0.1}", 0.9, 0.99, np.log(0.99 / 0.9)
        yield "e7747db2: from {0.01} to {0.1} … by {2.3}", 0.01, 0.1, np.log(0.1 / 0.01)
        yield r"a534409b: \ln 10 \approx {2.30}$", run.results["ten equal logits"]
        yield "aeb0a971: {70}% are dogs and {30}% are cats", *shares
        yield "lowest_loss: the {70}% that are dogs", best
        yield r"e5a10e75: $-{0.7} \ln 0.7 - {0.3} \ln 0.3$", *shares
        yield (
            r"7922733e: $-{0.7} \ln 0.7 - {0.3} \ln 0.3 \approx {0.611}$",
            *shares,
            min(run.losses),
        )

        gap, loss = run.very_wrong[1], run.results["very wrong"]
        patched = -np.log(run.softmax(run.very_wrong)[1] + 1e-12)
        yield "6e857d96: its logit is {800} below the other", -gap
        yield "294df635: about $e^{{-800}}$, so the loss should be about {800}", gap, loss
        yield "294df635: 1e-{12})`. That reports a loss of {27.6}", 12, patched
        yield "3f2d36ef: the very wrong one gets its {800}", loss

        right, swapped = run.counted["the truth"], run.counted["dog and chicken swapped"]
        waste = run.kl(run.q, run.beliefs["dog and chicken swapped"]) / np.log(2)
        code = run.huffman(run.animals, run.q)
        sent = "".join(code[animal] for animal in ("dog", "cat", "dog", "chicken"))
        yield "49a26a1d: The bits `{1001010}`", int(sent)
        yield "49a26a1d: We draw {100000} animals", len(run.message)
        yield (
            "38609c0d: about {~1.75} bits … about {~2.50} … The {0.75} bits",
            right,
            swapped,
            waste,
        )
        nats = run.entropy(run.mostly_dogs)
        yield (
            "fcad5543: {90}% dogs and {10}% cats … {0.469} bits",
            *run.mostly_dogs,
            nats / np.log(2),
        )
        yield "459f97f7: {0.33} in nats", nats

        near = stats.entropy([0.5, 0.25, 0.25], special.softmax([0.7, 0, 0]))
        yield "6fe36c3e: at first $[{0.5}, {0.25}, {0.25}]$", 0.5, 0.25, 0.25
        yield "6fe36c3e: bring KL below {<0.01}", near
        yield "c01ef36d: $[{0.7}, 0, 0]$ bring KL below {<0.01}", np.log(0.5 / 0.25), near
        yield "c01ef36d: the loss is about {0.00009}", -special.log_softmax([5, -5, -5])[0]

    def figures(self, run):
        curve = {"x": run.p_true, "curves": {"": -np.log(run.p_true)}}
        return {
            "0936f4bc": [
                curve | {"xlabel": "probability given to the true class", "ylabel": "loss"}
            ],
            "efa2b65c": two_panels(run.weights, "one weight", {"": run.measured}),
        }
