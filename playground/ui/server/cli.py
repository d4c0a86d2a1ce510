"""The `logistic-playground` command: `streamlit run app.py`, with any of Streamlit's flags."""

import runpy
import sys
from pathlib import Path

from playground.ui.server.streamlit_adapter import disable_address_lookup


def main() -> None:
    disable_address_lookup()
    # A wheel has app.py and its .streamlit directory in ui/served. A checkout has them at its root.
    ui_directory = Path(__file__).parents[1]
    packaged_script = ui_directory / "served" / "app.py"
    script = packaged_script if packaged_script.exists() else ui_directory.parents[1] / "app.py"
    sys.argv = ["streamlit", "run", str(script), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")
