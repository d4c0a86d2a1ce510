import socket
import sys
from types import SimpleNamespace
from unittest.mock import Mock

from streamlit import net_util
from streamlit.runtime import scriptrunner
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

from playground.ui.server import streamlit_adapter


def test_unknown_origin_is_refused_without_an_address_lookup(monkeypatch):
    lookup = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", lookup)
    monkeypatch.setattr(net_util, "get_internal_ip", lookup)
    streamlit_adapter.disable_address_lookup()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    lookup.assert_not_called()


def test_listening_socket_gets_tcp_nodelay():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        streamlit_adapter.disable_nagle_algorithm()
        assert listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_released_upload_leaves_the_file_manager(monkeypatch):
    manager = MemoryUploadedFileManager("/upload")
    record = UploadedFileRec("file", "points.csv", "text/csv", b"1,2,a")
    manager.add_file("session", record)
    context = SimpleNamespace(session_id="session", uploaded_file_mgr=manager)
    assert set(vars(context)) <= set(scriptrunner.ScriptRunContext.__annotations__)
    monkeypatch.setattr(scriptrunner, "get_script_run_ctx", lambda: context)
    streamlit_adapter.release_uploaded_file(UploadedFile(record, None))
    assert manager.get_files("session", ["file"]) == []


def test_run_context_reports_history_navigation(monkeypatch):
    assert "is_history_navigation" in scriptrunner.ScriptRunContext.__annotations__
    context = SimpleNamespace(is_history_navigation=True)
    monkeypatch.setattr(scriptrunner, "get_script_run_ctx", lambda: context)
    assert streamlit_adapter.is_history_navigation()


def test_frontend_directory_has_the_index_page_and_each_chunk():
    directory = streamlit_adapter.get_frontend_directory()
    assert "</head>" in (directory / "index.html").read_text("utf-8")
    for name in streamlit_adapter.COMPONENT_CHUNK_NAMES:
        assert list(directory.glob(f"static/js/{name}.*.js")), name


def test_missing_private_names_are_logged_and_tolerated(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "streamlit.net_util", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "streamlit.runtime.scriptrunner", None)
    streamlit_adapter.disable_address_lookup()
    streamlit_adapter.release_uploaded_file(object())
    assert not streamlit_adapter.is_history_navigation()
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 4
