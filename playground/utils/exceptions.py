"""The exceptions and warnings of the public API."""

from typing import Any

from playground.utils.messages import Message


class DataError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    `str(error)` is always English. The page displays `translate(error.message)`.

    Parameters
    ----------
    message_id : str
        A `str.format` template, which is also the gettext message id, or a `Message`.
    **parameters
        The values of the template's fields.
    """

    def __init__(self, message_id: str, /, **parameters: Any) -> None:
        is_message = isinstance(message_id, Message)
        super().__init__(message_id if is_message else Message(message_id, **parameters))

    @property
    def message(self) -> Message:
        return self.args[0]

    @property
    def message_id(self) -> str:
        return self.message.message_id

    @property
    def parameters(self) -> dict[str, Any]:
        return self.message.parameters


class ConvergenceWarning(UserWarning):
    """A fit ended with status `stopped` or `diverged`, so it is not a proven optimum."""
