"""The claims' notation lets a sentence be reworded, and no number be changed."""

import pytest

from tests import prose

CLAIMS = [("cell: from under {<40}% to about {~80}%, a loss of {0.52}", 0.39, 0.82, 0.5249)]


@pytest.mark.parametrize(
    ("text", "is_tied"),
    [
        ("From under 40% to about 80%, a loss of 0.52.", True),
        ("It was below 40%. In 3 steps it is near 80%, and the loss is 0.52.", True),
        ("From under 40% to about 90%, a loss of 0.52.", False),
        ("From under 80% to about 40%, a loss of 0.52.", False),
        ("From under 40% to 80%, a loss of 0.52.", False),
        ("From under 40% to about 80%, a loss of −0.52.", False),
        ("From under 40% to about 80%, a loss of 0.52, in 25 steps.", False),
        ("From under 40% to about 80%, a loss of 0.52. Guessing gets 40%.", False),
    ],
)
def test_the_words_are_free_and_the_numbers_are_not(text, is_tied):
    assert (prose.loose_ends({"cell": text}, CLAIMS) == []) == is_tied


@pytest.mark.parametrize("values", [(0.4, 0.82, 0.52), (0.39, 0.86, 0.52), (0.39, 0.82, 0.526)])
def test_a_value_must_bear_its_number_out(values):
    assert prose.false_claims(CLAIMS) == []
    assert len(prose.false_claims([(CLAIMS[0][0], *values)])) == 1
