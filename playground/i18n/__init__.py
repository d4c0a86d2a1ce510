"""Translation into the current language. Each `catalogs/<language>.po` adds one language."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from playground.utils.messages import Message, format_template

SOURCE_LANGUAGE = "en"
CATALOG_DIRECTORY = Path(__file__).with_name("catalogs")
LANGUAGES = (SOURCE_LANGUAGE, *sorted(path.stem for path in CATALOG_DIRECTORY.glob("*.po")))

# A context variable, because each visitor's script runs in its own thread.
_language: ContextVar[str] = ContextVar("language", default=SOURCE_LANGUAGE)


def get_language() -> str:
    return _language.get()


@contextmanager
def use_language(language: str) -> Iterator[None]:
    """Translate into `language`, one of `LANGUAGES`, within the block."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def match_language(locale: str | None) -> str:
    """Return the supported language of a locale such as `zh-CN`, or `SOURCE_LANGUAGE`."""
    language = (locale or "").replace("_", "-").partition("-")[0].lower()
    return language if language in LANGUAGES else SOURCE_LANGUAGE


def get_language_name(language: str) -> str:
    """Return the name of `language` in that language."""
    with use_language(language):
        # Translators: give the name of your own language.
        return translate("English")


def translate(message: str, /, **parameters: Any) -> str:
    """Translate a `Message`, or a literal `str.format` template with its `parameters`."""
    if isinstance(message, Message):
        return translate(message.message_id, **message.parameters | parameters)
    template = _load_translations(get_language()).gettext(message) if message else ""
    return _format_translation(template, parameters)


def translate_plural(singular: str, plural: str, count: int, /, **parameters: Any) -> str:
    """Translate the plural form for `count`, which is also the template's `count` field."""
    template = _load_translations(get_language()).ngettext(singular, plural, int(count))
    return _format_translation(template, {"count": count, **parameters})


def _format_translation(template: str, parameters: dict[str, Any]) -> str:
    translated = {
        name: translate(value) if isinstance(value, Message) else value
        for name, value in parameters.items()
    }
    return format_template(template, translated)


@cache
def _load_translations(language: str) -> gettext.NullTranslations:
    """Compile the catalog in memory, so that a checkout needs no build step."""
    if language == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOG_DIRECTORY / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
