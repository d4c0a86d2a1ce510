"""Each catalog matches the source. `python -m tests.update_catalogs` updates them."""

import ast
from string import Formatter

import pytest

from playground.i18n import LANGUAGES
from tests.shared_files import ROOT
from tests.update_catalogs import KEYWORDS, extract_template, read_catalog

each_catalog = pytest.mark.parametrize("language", LANGUAGES[1:])


def get_forms(text):
    return [text] if isinstance(text, str) else list(text)


def get_placeholders(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


@each_catalog
def test_no_message_is_missing_or_stale(language):
    catalog, template = read_catalog(language), extract_template()
    source_ids, catalog_ids = ({m.id for m in each if m.id} for each in (template, catalog))
    assert source_ids - catalog_ids == set(), "missing"
    assert catalog_ids - source_ids == set(), "stale"


@each_catalog
def test_every_message_is_translated(language):
    messages = [message for message in read_catalog(language) if message.id]
    assert [m.id for m in messages if m.fuzzy or not all(get_forms(m.string))] == []


@each_catalog
def test_translations_keep_their_placeholders_and_emphasis(language):
    for message in read_catalog(language):
        if source := get_forms(message.id)[-1]:
            translation = get_forms(message.string)[-1]
            assert get_placeholders(translation) == get_placeholders(source), source
            assert translation.count("**") == source.count("**"), source


def test_no_message_id_is_built_at_run_time():
    """Babel cannot extract an f-string or a concatenation, so it would stay in English."""
    locations = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "playground").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in KEYWORDS
        if isinstance(node.args[0], ast.JoinedStr | ast.BinOp)
    ]
    assert locations == []
