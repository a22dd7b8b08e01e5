import pytest

from annotations.lib.pairing import loans
from annotations.lib.pairing.layout import Layout


@pytest.mark.parametrize(
    ("word", "source"),
    [("टेनिस", "tennis"), ("फ़ुटबॉल", "football"), ("கிரிக்கெட்", "cricket"), ("гитара", "guitar")],
)
def test_a_loan_sounds_like_its_source(word, source):
    assert loans.sound(word) == loans.sound(source) != ""


def test_only_words_with_an_echo_in_their_own_pair_are_marked():
    left, right = loans.echoed(Layout([(["वह टेनिस"], ["a tennis ball", "a race"])]))
    assert left.tolist() == [False, True, False, False]
    assert right.tolist() == [False, True, False, False, False]
