"""Joins ES modules into one script, because a page opened from disk cannot import any."""

import re
from pathlib import Path

IMPORT_PATTERN = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
EXPORT_PATTERN = re.compile(r"^export ", re.MULTILINE)


def bundle_modules(entry_path: Path) -> str:
    """Return the module `entry_path` after all that it imports.

    The modules share one scope, so their top-level names must differ, and imports cannot rename.
    """
    sources: dict[Path, str] = {}

    def add_module(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for relative_path in IMPORT_PATTERN.findall(source):
                add_module((path.parent / relative_path).resolve())
            sources[path] = EXPORT_PATTERN.sub("", IMPORT_PATTERN.sub("", source))

    add_module(entry_path)
    return "\n".join(sources.values())
