"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest

import rocwise
from rocwise.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
MANUAL = "\n".join(PAGES.values()).replace("\\\n", " ")
# The plugin's command is run where the plugin is installed.
COMMANDS = sorted(set(re.findall(r"rocwise (run (?!lift)\w+ [^`|#\n]*example:[^`|#\n]*)", MANUAL)))


def blocks(language, holding):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    return [block for block in found if holding in block]


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_on_the_example_answer(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)) == 0
    assert "mean_" in capsys.readouterr().out


def test_the_readme_quotes_its_first_command(capsys):
    readme = PAGES[ROOT / "README.md"]
    main(shlex.split(re.findall(r"`uv run rocwise (.*?)`", readme)[0]))
    quotation = re.findall(r"^> (.*)", readme, re.MULTILINE)
    assert quotation
    assert " ".join(quotation) in " ".join(capsys.readouterr().out.split())


def test_the_python_example_prints_a_cutoff(capsys):
    [example] = blocks("python", "example:breast_cancer")
    exec(example, {})
    assert "mean_radius >= " in capsys.readouterr().out


def test_the_saved_report_has_the_files_that_the_manual_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = blocks("json", '"name": "texture"')
    rocwise.run("save_report", **json.loads(example))
    written = {path.name for path in (tmp_path / "rocwise-reports").iterdir()}
    assert written == set(re.findall(r"`(texture[\w-]*\.\w+)`", MANUAL))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles}
