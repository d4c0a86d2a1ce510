"""Streamlit's index.html, with preload hints for the scripts that the first picture needs.

Without them, each script is requested only after the one that imports it has run.
"""

from functools import cache

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playground.ui.server.static_files import FILES, PLOTLY_KEY, SCRIPTS_PATH
from playground.ui.server.streamlit_adapter import COMPONENT_CHUNK_NAMES, get_frontend_directory

INDEX_PATH = get_frontend_directory() / "index.html"
PRELOADED_PREFIXES = (
    f"{SCRIPTS_PATH}/ui/",
    f"{SCRIPTS_PATH}/viewer/",
    *(f"static/js/{name}." for name in COMPONENT_CHUNK_NAMES),
)
PRELOADED_MODULES = [
    key for key in FILES if key.startswith(PRELOADED_PREFIXES) and key != PLOTLY_KEY
]


@cache
def create_index_html() -> str:
    links = [f'<link rel="modulepreload" crossorigin href="./{key}">' for key in PRELOADED_MODULES]
    links.append(f'<link rel="preload" as="script" fetchpriority="low" href="./{PLOTLY_KEY}">')
    return INDEX_PATH.read_text("utf-8").replace("</head>", f"{''.join(links)}</head>")


class IndexPageMiddleware:
    """Replace Streamlit's index.html wherever Streamlit would serve it as a page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_replaced = False

        async def send_or_replace(message: Message) -> None:
            nonlocal is_replaced
            if message["type"] == "http.response.start" and message["status"] == 200:
                content_type = Headers(raw=message["headers"]).get("content-type", "")
                is_replaced = content_type.startswith("text/html")
                if is_replaced:
                    response = HTMLResponse(create_index_html(), 200, {"Cache-Control": "no-cache"})
                    await response(scope, receive, send)
            if not is_replaced:
                await send(message)

        # A path with a file extension may be a download of the interactive file.
        is_page = scope.get("method") == "GET" and "." not in scope["path"].rpartition("/")[2]
        await self.app(scope, receive, send_or_replace if is_page and INDEX_PATH.exists() else send)
