import inspect
import re

import pytest

import playground as pg
from tests.shared_files import ROOT

TEXT = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("error::playground.utils.exceptions.ConvergenceWarning")
def test_the_examples_run_and_print_what_they_state(capsys):
    code = "\n".join(re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL))
    exec(code, {})
    expected = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert expected
    assert capsys.readouterr().out.splitlines() == expected


@pytest.mark.parametrize("name", ["fit", "sweep", "cross_validate", "generate", "read"])
def test_the_documented_signature_is_the_real_one(name):
    documented = re.search(rf"^{name}\((.*?)\)$", TEXT, re.DOTALL | re.MULTILINE)[1]
    parameters = inspect.signature(getattr(pg, name)).parameters.values()
    actual = [str(each.replace(annotation=each.empty)).replace("'", '"') for each in parameters]
    assert re.split(r",\s+", documented) == actual
