"""The form in which a browser stores `UserData`: a manifest, and each file under its digest.

Both are base64 of zlib. The manifest is a JSON object that reuses the objects of the link format.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

from playground.data.limits import MAX_FILE_BYTES
from playground.export.link import LinkPayload, parse_payload, serialize_payload
from playground.ui.state.data_file import DataFile
from playground.ui.state.uploads import UploadConfig, load_upload
from playground.ui.state.user_data import EditHistory, LinkTable, UserData

STORED_UNDO_COUNT = 1  # enough to undo a Clear, or a link that replaced a drawing


def compress(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 1)).decode()


def decompress(text: str) -> bytes:
    decompressor = zlib.decompressobj()
    content = decompressor.decompress(base64.b64decode(text), MAX_FILE_BYTES + 1)
    if not decompressor.eof:
        raise ValueError(f"stored data is truncated or over {MAX_FILE_BYTES} bytes")
    return content


def encode_manifest(user_data: UserData) -> str:
    manifest: dict[str, Any] = {"positive": user_data.positive_index, "histories": {}}
    for source_id, history in user_data.histories.items():
        states = (*history.undo_stack[-STORED_UNDO_COUNT:], history.edits)
        manifest["histories"][source_id] = {
            "sample": history.sample_id,
            "states": [serialize_payload(LinkPayload(edits=edits)) for edits in states],
        }
    if user_data.link_table:
        manifest["link"] = serialize_payload(LinkPayload(user_data.link_table.data))
    if user_data.upload:
        config = user_data.upload.config
        manifest["upload"] = {
            "files": [[file.name, file.digest] for file in config.files],
            "locale": config.locale,
            "names": config.column_names,
            **serialize_payload(LinkPayload(columns=config.columns, options=config.options)),
        }
    return compress(json.dumps(manifest).encode())


def decode_manifest(text: str, encoded_files: Mapping[str, str]) -> UserData:
    """Invert `encode_manifest`. An upload whose file is absent or unusable is left out.

    Raise one of `link.DECODING_ERRORS` if the manifest is invalid.
    """
    manifest = json.loads(decompress(text))
    histories = {}
    for source_id, history in dict(manifest["histories"]).items():
        *undo_stack, edits = (parse_payload(state).edits for state in history["states"])
        histories[source_id] = EditHistory(edits, tuple(undo_stack), str(history["sample"]))
    table = parse_payload(manifest["link"]).table if "link" in manifest else None
    config = _parse_upload(manifest["upload"], encoded_files) if "upload" in manifest else None
    upload = load_upload(config) if config else None
    return UserData(
        upload=upload if upload and upload.data else None,
        link_table=LinkTable(table) if table else None,
        histories=histories,
        positive_index=int(bool(manifest["positive"])),
    )


def _parse_upload(stored: dict[str, Any], encoded_files: Mapping[str, str]) -> UploadConfig | None:
    payload = parse_payload(stored)
    if payload.columns is None or any(digest not in encoded_files for _, digest in stored["files"]):
        return None
    file, *test_files = (
        DataFile(str(name), decompress(encoded_files[digest])) for name, digest in stored["files"]
    )
    return UploadConfig(
        file,
        str(stored["locale"] or "") or None,
        payload.options,
        *payload.columns,
        column_names=tuple((int(index), str(name)) for index, name in stored["names"]),
        test_file=test_files[0] if test_files else None,
    )
