"""The Python examples of the README and the manual."""

import doctest
import importlib.metadata
import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", (PROJECT / page).read_text(encoding="utf-8"), re.DOTALL | re.M)


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 and failed == 0


def test_the_wheel_has_its_notices_and_no_link_that_an_index_cannot_follow():
    wheel = importlib.metadata.distribution("lastmove")
    assert "cranelift-codegen" in wheel.read_text("licenses/NOTICES.txt")
    assert not re.search(r"\]\((?!https://)", wheel.read_text("METADATA"))


def period(takes):
    values = []
    for n in range(2000):
        options = {values[n - take] for take in takes if take <= n}
        values.append(min(set(range(4)) - options))
    return next(p for p in itertools.count(1) if values[1000:-p] == values[1000 + p :])


def test_the_sweep_runs_on_a_local_cluster(tmp_path):
    [script] = [block for block in blocks("docs/python.md", "python") if "Client" in block]
    assert "LARGEST = 30" in script
    (tmp_path / "periods.py").write_text(script.replace("LARGEST = 30", "LARGEST = 7"))
    done = subprocess.run([sys.executable, "periods.py"], cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True)
    expected = [f"{takes} proved {period(takes)}" for takes in itertools.combinations(range(1, 8), 3)]
    assert done.stdout.splitlines() == expected
