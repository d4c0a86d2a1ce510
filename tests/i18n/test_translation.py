import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from playground.i18n import get_language, match_language, translate, translate_plural, use_language
from playground.utils.exceptions import DataError
from playground.utils.messages import Message


@pytest.mark.parametrize(
    ("locale", "expected"),
    [("zh-CN", "zh"), ("ZH_tw", "zh"), ("zh", "zh"), ("en-GB", "en"), ("fr", "en"), (None, "en")],
)
def test_locale_is_matched_by_its_language(locale, expected):
    assert match_language(locale) == expected


def test_nested_messages_are_translated_and_user_text_is_not():
    message = Message("{ours} {theirs}", ours=Message("English"), theirs="English")
    with use_language("zh"):
        assert translate(message) == "中文 English"


def test_braces_in_a_parameter_stay_text():
    assert translate(Message("Column {name}", name="{0} {name}")) == "Column {0} {name}"


def test_plural_form_follows_the_count():
    texts = [translate_plural("{count} cat", "{count:,} cats", count) for count in (1, 1000)]
    assert texts == ["1 cat", "1,000 cats"]


def test_data_error_stays_english_and_keeps_its_id_through_pickling():
    with use_language("zh"):
        error = pickle.loads(pickle.dumps(DataError("Not {name}.", name=Message("English"))))
        assert translate(error.message) == "Not 中文."
        assert str(error) == "Not English."
    assert (error.message_id, error.parameters) == ("Not {name}.", {"name": "English"})


def test_language_belongs_to_one_thread():
    with use_language("zh"), ThreadPoolExecutor(1) as executor:
        assert executor.submit(get_language).result() == "en"
