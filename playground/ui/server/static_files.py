"""Scripts and styles, compressed once and cached by browsers indefinitely."""

import gzip
import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

import plotly
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from playground.ui.server.streamlit_adapter import get_frontend_directory

PACKAGE_DIRECTORY = Path(__file__).parents[2]
PLOTLY_SCRIPT = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
SCRIPTS = sorted(PACKAGE_DIRECTORY.glob("*/static/**/*.js"))

# The path changes with the content, so a cached copy is never stale.
_content = b"".join(path.read_bytes() for path in SCRIPTS) + plotly.__version__.encode()
SCRIPTS_PATH = f"playground-scripts/{hashlib.sha256(_content).hexdigest()[:12]}"
PLOTLY_KEY = f"{SCRIPTS_PATH}/viewer/static/plotly.min.js"

# Keyed by URL path, less any prefix. Streamlit serves its own files uncompressed.
FILES = {
    **{
        f"{SCRIPTS_PATH}/{path.relative_to(PACKAGE_DIRECTORY).as_posix()}": path for path in SCRIPTS
    },
    PLOTLY_KEY: PLOTLY_SCRIPT,
    **{
        f"static/{extension}/{path.name}": path
        for extension in ("js", "css")
        for path in get_frontend_directory().glob(f"static/{extension}/*.{extension}")
    },
}
FILE_KEY_PATTERN = re.compile(r"/((?:playground-scripts/.+)|static/(?:js|css)/[^/]+)$")
HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
# Not from `mimetypes`, which on Windows can take text/plain from the registry.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def compress_file(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


def compress_largest_files() -> None:
    """Compress Streamlit's entry script and Plotly, so that the first visitor does not wait."""
    for key, path in FILES.items():
        if key.startswith(("static/js/index.", PLOTLY_KEY)):
            compress_file(path)


class StaticFileMiddleware:
    """Serve `FILES` under any path prefix, and pass on every other request."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        match = FILE_KEY_PATTERN.search(scope["path"]) if scope["type"] == "http" else None
        path = FILES.get(match[1]) if match else None
        handler = await _create_response(path, Headers(scope=scope)) if path else self.app
        await handler(scope, receive, send)


async def _create_response(path: Path, request_headers: Headers) -> Response:
    media_type = MEDIA_TYPES[path.suffix]
    if "gzip" not in request_headers.get("accept-encoding", ""):
        return FileResponse(path, media_type=media_type, headers=HEADERS)
    content = await run_in_threadpool(compress_file, path)
    return Response(content, media_type=media_type, headers=HEADERS | {"Content-Encoding": "gzip"})
