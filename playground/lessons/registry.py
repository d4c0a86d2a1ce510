"""The table of lessons. A lesson's module and text are loaded on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from playground.utils.messages import Message

if TYPE_CHECKING:
    from playground.lessons.steps import Step

# The id is the URL path. It also names topics/<id>.py, with _ for -, and content/*/<id>.md.
LESSON_TITLES = {
    "why-not-a-line": Message("Why not a line?"),
    "sigmoid": Message("The sigmoid"),
    "boundary": Message("The decision boundary"),
    "cost": Message("The cost function"),
    "descent": Message("Gradient descent"),
    "overfitting": Message("Overfitting"),
    "l1-and-l2": Message("L1 and L2"),
    "many-classes": Message("Many classes"),
    "svm": Message("Against the SVM"),
}


def load_steps(lesson_id: str) -> "dict[str, Step]":
    """Return the lesson's steps by id. Their order gives the `step` numbers of its URLs."""
    return import_module(f"{__package__}.topics.{lesson_id.replace('-', '_')}").STEPS
