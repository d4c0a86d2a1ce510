"""Keep a copy of the visitor's own data in their browser, and restore it to a new session."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

import streamlit as st

from playground.export.link import DECODING_ERRORS
from playground.i18n import translate
from playground.ui.components import bridge
from playground.ui.state.data_file import release_free_memory
from playground.ui.state.store import dispatch, get_state
from playground.ui.state.user_data import UserData
from playground.ui.state.user_data_events import RestoreUserData
from playground.ui.state.user_data_storage import compress, decode_manifest, encode_manifest

KEY = "browser-storage"


@dataclass
class StorageSync:
    """What the browser is known to have, and what has been encoded for it."""

    session_id: str = field(default_factory=lambda: token_hex(8))
    stored_digests: frozenset[str] = frozenset()
    unsent_files: dict[str, str] = field(default_factory=dict)
    manifest: tuple[UserData, str | None] | None = None


def receive_stored_data() -> None:
    """Apply the browser's copy if it has arrived. Call this before the experiment is built."""
    bridge.receive_events(KEY, _handle_event)


def render_browser_storage() -> None:
    sync, user_data = _get_sync(), get_state().user_data
    if sync.manifest is None or sync.manifest[0] is not user_data:
        sync.manifest = user_data, None if user_data.is_empty else encode_manifest(user_data)
    files = user_data.upload.config.files if user_data.upload else []
    sync.stored_digests &= {file.digest for file in files}
    had_unsent_files = bool(sync.unsent_files)
    sync.unsent_files = {
        file.digest: sync.unsent_files.get(file.digest) or compress(content)
        for file in files
        if file.digest not in sync.stored_digests and (content := file.content) is not None
    }
    if had_unsent_files and not sync.unsent_files:
        release_free_memory()  # the copies made in sending them
    bridge.mount_component(
        "ui/static/browser_storage.js#BrowserStorage",
        KEY,
        session_id=sync.session_id,
        is_restored=user_data.is_restored,
        forget_count=user_data.forget_count,
        manifest=sync.manifest[1],
        digests=[file.digest for file in files],
        files=sync.unsent_files,
        error_text=translate(
            "This browser cannot store your data, so a reload will lose it. Keep it with Download."
        ),
    )


def _get_sync() -> StorageSync:
    return st.session_state.setdefault("storage_sync", StorageSync())


def _handle_event(event: dict[str, Any]) -> None:
    if event["type"] == "stored":
        _get_sync().stored_digests = frozenset(event["digests"])
    elif not get_state().user_data.is_restored:
        try:
            stored = (
                decode_manifest(event["manifest"], event["files"]) if event["manifest"] else None
            )
        except DECODING_ERRORS:
            stored = None
        _get_sync().stored_digests |= frozenset(event["files"] if stored else ())
        dispatch(RestoreUserData(stored))
