"""Text that is created in English and can be translated when it is displayed."""

from typing import Any, Self


class Message(str):
    """An English string that keeps its gettext message id and its parameters.

    Use it where text is created before the language is known: in tables, errors and cached results.
    `message_id` is a `str.format` template. A parameter may itself be a `Message`.
    """

    message_id: str
    parameters: dict[str, Any]

    def __new__(cls, message_id: str, /, **parameters: Any) -> Self:
        message = super().__new__(cls, format_template(message_id, parameters))
        message.message_id, message.parameters = message_id, parameters
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.message_id,), self.parameters


def format_template(template: str, parameters: dict[str, Any]) -> str:
    """Substitute `parameters`. Without any, braces in `template` are literal, as in LaTeX."""
    return template.format(**parameters) if parameters else str(template)
