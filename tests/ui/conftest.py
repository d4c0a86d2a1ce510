import pytest
from streamlit.components.v2.component_manager import BidiComponentManager


@pytest.fixture(autouse=True)
def disable_component_discovery(monkeypatch):
    """Each AppTest would read every installed package's metadata. Our component is inline."""
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda *_, **__: None
    )
