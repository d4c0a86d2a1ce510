"""A bare websocket client: a visitor with no browser, for timing the server alone."""

import asyncio
import re
from contextlib import asynccontextmanager
from time import perf_counter
from urllib.parse import parse_qsl, urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from playground.ui.server.deferred import DEFERRED_PATH

TIMEOUT_SECONDS = 600
DEFERRED_URL_PATTERN = re.compile(rf"{DEFERRED_PATH}/[0-9a-f]+".encode())


class Client:
    def __init__(self, server, websocket, query):
        self.server, self.websocket, self.query = server, websocket, query
        self.slider_ids, self.deferred_urls, self.error_count = {}, [], 0

    async def run_script(self, degree=None):
        """Return the milliseconds until the run ends. `picture_ms` is until its plot arrives.

        `degree` goes to Streamlit's slider if the page has one, and otherwise to the query string.
        """
        request = BackMsg()
        if degree is not None and "Polynomial degree" in self.slider_ids:
            widget = request.rerun_script.widget_states.widgets.add()
            widget.id = self.slider_ids["Polynomial degree"]
            widget.double_array_value.data.append(degree)
        elif degree is not None:
            self.query = urlencode(dict(parse_qsl(self.query)) | {"degree": degree})
        request.rerun_script.query_string = self.query
        self.start_time, self.deferred_urls, self.picture_ms = perf_counter(), [], None
        await self.websocket.send(request.SerializeToString())
        while True:
            content = await asyncio.wait_for(self.websocket.recv(), TIMEOUT_SECONDS)
            self.deferred_urls += DEFERRED_URL_PATTERN.findall(content)
            message = ForwardMsg.FromString(content)
            self._handle_message(message)
            has_ended = message.WhichOneof("type") == "script_finished"
            if has_ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return self._get_elapsed_ms()

    async def fetch_deferred(self):
        """Fetch all that the last run deferred. Return the milliseconds since that run began."""
        for url in dict.fromkeys(self.deferred_urls):
            reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
            writer.write(b"GET /%s HTTP/1.0\r\n\r\n" % url)
            response = await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS)
            writer.close()
            self.error_count += b'{"result":' not in response
        return self._get_elapsed_ms()

    def _get_elapsed_ms(self):
        return 1000 * (perf_counter() - self.start_time)

    def _handle_message(self, message):
        element = message.delta.new_element
        if element.HasField("slider"):
            self.slider_ids[element.slider.label] = element.slider.id
        if element.bidi_component.id.endswith("-viewer") or element.HasField("plotly_chart"):
            self.picture_ms = self._get_elapsed_ms()
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        self.error_count += element.HasField("exception")


@asynccontextmanager
async def connect_client(server, query=""):
    url = f"{server.url.replace('http', 'ws')}/_stcore/stream"
    options = {"max_size": None, "proxy": None, "open_timeout": 120, "ping_interval": None}
    async with connect(url, subprotocols=["streamlit"], **options) as websocket:
        yield Client(server, websocket, query)
