"""Bring catalogs up to date with the source: python -m tests.update_catalogs [new language]

A new or changed message is left empty or marked fuzzy, and the tests fail until it is translated.
"""

import sys

from babel.messages import Catalog, extract, pofile

from playground.i18n import CATALOG_DIRECTORY, LANGUAGES
from tests.shared_files import ROOT

KEYWORDS = {"translate": None, "translate_plural": (1, 2), "Message": None, "DataError": None}


def extract_template():
    template = Catalog()
    messages = extract.extract_from_dir(
        ROOT / "playground", keywords=KEYWORDS, comment_tags=["Translators:"]
    )
    for filename, _, message_id, comments, _ in messages:
        message = template.add(message_id, locations=[(filename, None)], auto_comments=comments)
        message.flags.clear()  # Babel takes "50% of" for a printf format
    return template


def read_catalog(language):
    with (CATALOG_DIRECTORY / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


def update_catalog(language, template):
    if language in LANGUAGES:
        catalog = read_catalog(language)
    else:
        catalog = Catalog(language, project="Logistic Playground", fuzzy=False)
    catalog.update(template, update_creation_date=False)
    with (CATALOG_DIRECTORY / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalog, width=0, no_location=True, ignore_obsolete=True)


if __name__ == "__main__":
    template = extract_template()
    for language in {*LANGUAGES[1:], *sys.argv[1:]}:
        update_catalog(language, template)
