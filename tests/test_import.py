import subprocess
import sys

from tests.shared_files import ROOT

PROGRAM = """
import sys
import playground as pg
assert not {"numpy", "streamlit", "sklearn"} & set(sys.modules)
for name in set(pg.__all__) - {"PolynomialLogisticRegression"}:
    getattr(pg, name)
data = pg.generate("moons")
pg.fit(data.X, data.y)
assert not {"streamlit", "sklearn"} & set(sys.modules)
"""


def test_api_loads_neither_streamlit_nor_scikit_learn():
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, check=True)
