"""Decode a text file.

Among digits, a few non-ASCII bytes are too little evidence to choose from every encoding. The
candidates are therefore the Unicode encodings and the code pages of the user's locale.
"""

import codecs
import locale
import os
import re

import chardet

from playground.readers.rows import SUPPORTED_FORMATS
from playground.utils.exceptions import DataError

UNICODE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
DEFAULT_CODE_PAGES = ("cp1252", "gb18030")  # for Western and unknown locales
# Each code page's usual name, and a pattern for the locales that use it. The first match applies.
CODE_PAGES = {
    "cp1252": ("Windows-1252", None),
    "big5hkscs": ("Big5", r"(zh|chinese)(?!.*hans).*\b(tw|hk|mo|hant|traditional)"),
    "gb18030": ("GB18030 / GBK", "zh|chinese"),
    "cp932": ("Shift JIS", "ja|japanese"),
    "cp949": ("EUC-KR", "ko|korean"),
    "cp874": ("Windows-874", "th|thai"),
    "cp1250": ("Windows-1250", "cs|pl|hu|ro|sk|sl|hr|bs|sq|sr.*latn|czech|polish|hungarian"),
    "cp1251": ("Windows-1251", "ru|uk|be|bg|sr|mk|kk|ky|mn|russian|ukrainian|bulgarian"),
    "cp1253": ("Windows-1253", "el|greek"),
    "cp1254": ("Windows-1254", "tr|az|turkish"),
    "cp1255": ("Windows-1255", "he|hebrew"),
    "cp1256": ("Windows-1256", "ar|fa|ur|arabic|persian"),
    "cp1257": ("Windows-1257", "et|lt|lv|estonian|lithuanian|latvian"),
    "cp1258": ("Windows-1258", "vi|vietnamese"),
}
ENCODING_NAMES = {code_page: name for code_page, (name, _) in CODE_PAGES.items()} | {
    "mac-roman": "Mac OS Roman",
    "utf-8": "UTF-8",
}


def detect_encoding(content: bytes, locale_name: str | None) -> str:
    """Return the codec name for `content`. Without `locale_name`, use the system's locale."""
    code_pages = get_code_pages(locale_name or _get_system_locale())
    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*UNICODE_ENCODINGS, *code_pages),
        no_match_encoding=code_pages[0],
    )["encoding"]
    if encoding is None:
        raise DataError(
            "This is not text, but an image or other binary data. {remedy}",
            remedy=SUPPORTED_FORMATS,
        )
    return codecs.lookup(encoding).name


def get_code_pages(locale_name: str) -> tuple[str, ...]:
    for code_page, (_, pattern) in CODE_PAGES.items():
        if pattern and re.match(rf"(?:{pattern})\b", locale_name.replace("_", "-").lower()):
            return (code_page,)
    return DEFAULT_CODE_PAGES


def decode_text(content: bytes, encoding: str, errors: str) -> str:
    """Decode `content`, and normalize its line endings to newlines."""
    try:
        text = content.decode(encoding, errors)
    except UnicodeDecodeError as error:
        raise DataError(
            "Row {row} is not valid {encoding} text. Choose another encoding.",
            row=content.count(b"\n", 0, error.start) + 1,
            encoding=encoding,
        ) from error
    except (LookupError, TypeError, ValueError) as error:
        raise DataError("{value!r} is not a text encoding.", value=encoding) from error
    # Concatenated files have byte-order marks inside, and DOS files end with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _get_system_locale() -> str:
    names = (os.environ.get("LC_ALL"), os.environ.get("LANG"), locale.setlocale(locale.LC_CTYPE))
    return next(filter(None, names), "")
