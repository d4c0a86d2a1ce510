"""The exercises accept answers as people type them, and refuse wrong ones."""

import pytest

from playground.lessons.answers import Outcome, check_answer
from playground.lessons.parser import get_answer_words
from playground.lessons.registry import load_steps
from tests.lessons.helpers import get_answered_context

ANSWERS = {
    ("cost", Outcome.CORRECT): [
        *("0.711", "0.71", ".711", "0,711", "0.7111", "0.710", " 0.711 ", "0.711.", "7.11e-1"),
        *("J = 0.711", "j=0.71", "J ≈ 0.71", "J(θ) = 0.711", "J: 0.711", "about 0.71", "~0.71"),
        *("The cost is 0.711.", "2.133/3", "J = (1.313 + 0.693 + 0.127) / 3 = 0.711"),
        *("０．７１１", "0。711", "０。７１。", "Ｊ＝０.７１１", "代价约为0.71", "答：0.711"),
    ],
    ("cost", Outcome.INCORRECT): ["0.7", "0.716", "0.706", "0.72", "-0.711", "J = −0.71", "711"],
    ("cost", Outcome.UNREADABLE): ["", "J =", "no idea", "nan", "1/0", "J > 0.71", "0.71%"],
    ("many-classes", Outcome.CORRECT): [
        *("1", "1.0", "class 1", "Class 1.", "class1", "#1", "ŷ = 1", "it's class 1", "(1)"),
        *("class 1 wins", "１", "类别 1", "类别１。", "第1类", "答案是类别 1"),
    ],
    ("many-classes", Outcome.INCORRECT): ["1.005", "0.999", "0.7", "0", "class 2", "-1", "类别 2"],
    ("many-classes", Outcome.UNREADABLE): ["not 1", "1 or 2", "1 2", "class", "不是1", "ŷ ≠ 1"],
}


def check_exercise(lesson_id, text, **control_values):
    solution = get_answered_context(lesson_id, "exercise", **control_values).variables["solution"]
    tolerance = load_steps(lesson_id)["exercise"].tolerance
    return check_answer(text, get_answer_words(lesson_id, "exercise"), solution, tolerance)


@pytest.mark.parametrize(("lesson_id", "expected"), ANSWERS)
def test_outcomes(lesson_id, expected):
    texts = ANSWERS[lesson_id, expected]
    assert {text: check_exercise(lesson_id, text) for text in texts} == dict.fromkeys(
        texts, expected
    )


def test_solution_follows_the_slider():
    assert check_exercise("many-classes", "class 1", score=0.68) == Outcome.CORRECT
    assert check_exercise("many-classes", "class 1", score=0.72) == Outcome.INCORRECT
    assert check_exercise("many-classes", "class 2", score=0.72) == Outcome.CORRECT


def test_long_text_is_unreadable():
    assert check_exercise("cost", "1/" * 100_000 + "=" + "1" * 100_000 + "x") == Outcome.UNREADABLE
