"""Beside MLflow and Jupyter, which scripts/check-stack installs."""

import os
import re
import secrets
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from rocwise.cli import main
from tests.display.browser import chromium_path

GUIDE = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
CELL = """import rocwise
rocwise.roc_curve(
    "diagnosis", "mean_texture", data="example:breast_cancer", labels={"mean_texture": "$a$"}
)"""


@pytest.mark.filterwarnings("ignore:::mlflow", "ignore:::sqlalchemy", "ignore::ResourceWarning")
def test_the_guide_goes_from_a_model_to_a_gate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    mlflow = pytest.importorskip("mlflow")
    from sklearn.metrics import roc_auc_score

    exec("\n".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)), names := {})
    assert "small is non-inferior to full" in capsys.readouterr().out
    y, risk, fold = names["y"], names["small"][:, 1], names["fold"]
    mean = sum(roc_auc_score(y[fold == at], risk[fold == at]) for at in range(10)) / 10
    logged = mlflow.get_run(names["run"].info.run_id).data.metrics
    assert logged["auc.estimate"] == pytest.approx(mean)
    (gate,) = re.findall(r"```sh\nrocwise (.*)", GUIDE)
    assert (main(shlex.split(gate)), main(shlex.split(gate.replace("0.95", "0.999")))) == (0, 3)


@contextmanager
def jupyter_lab(folder):
    """Yields its address and its token."""
    from jupyter_server.serverapp import list_running_servers

    token, home = secrets.token_hex(), folder / "jupyter"
    places = ("CONFIG", "DATA", "RUNTIME")
    settings = {f"JUPYTER_{each}_DIR": str(home) for each in places} | {"JUPYTER_TOKEN": token}
    flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.extension_manager=readonly"
    command = [sys.executable, "-m", "jupyterlab", *flags.split()]
    with subprocess.Popen(command, cwd=folder, env=os.environ | settings) as server:
        try:
            while not (running := [*list_running_servers(str(home))]):
                assert server.poll() is None
                time.sleep(0.2)
            yield running[0]["url"], token
        finally:
            server.terminate()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_cell_of_jupyterlab_shows_the_cards_and_its_slider_works(tmp_path):
    pytest.importorskip("jupyterlab")
    from nbformat import v4, write

    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    write(v4.new_notebook(cells=[v4.new_code_cell(CELL)], metadata=kernel), tmp_path / "n.ipynb")
    with jupyter_lab(tmp_path) as (address, token), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{address}lab/tree/n.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-CodeCell .cm-content").first.press("Control+Enter")
        page.locator(".rocwise svg").wait_for()
        cards = page.locator(".rocwise")
        expect(cards.locator("header")).to_contain_text("$a$ has an AUC of 0.776")
        cards.get_by_role("slider").press("End")
        expect(cards.locator("[data-shows=fp]")).to_have_text("357")
