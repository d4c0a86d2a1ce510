"""What the server handles besides Streamlit's pages."""

from starlette.middleware import Middleware
from starlette.routing import Route

from playground.ui.server.deferred import DEFERRED_PATH, serve_deferred
from playground.ui.server.index_page import IndexPageMiddleware
from playground.ui.server.static_files import StaticFileMiddleware

# Streamlit does not put its server.baseUrlPath before custom routes, so accept any prefix.
ROUTES = [Route(f"/{{prefix:path}}{DEFERRED_PATH}/{{task_id}}", serve_deferred)]
MIDDLEWARE = [Middleware(StaticFileMiddleware), Middleware(IndexPageMiddleware)]
