"""Every example in the README, the docs and the docstrings runs, and prints and draws what it says."""

import doctest
import importlib
import inspect
import os
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import fastpoly
from fastpoly.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PICTURE = re.compile(r"!\[.*\]\((?:docs/)?(.*\.svg)\)")
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def page_examples():
    for path in PAGES:
        text = re.sub(r"(?m)^ *```.*$", "", path.read_text("utf-8"))  # a fence ends the expected output
        yield doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, path.name, str(path), 0)


class Finder(doctest.DocTestFinder):
    """A public class names the package that exports it, and its methods the module that holds them."""

    def _from_module(self, module, member):
        is_method = inspect.isfunction(member) and "." in member.__qualname__
        return is_method or super()._from_module(module, member)


def docstring_examples():
    names = [module.name for module in pkgutil.walk_packages(fastpoly.__path__, "fastpoly.")]
    for name in ["fastpoly", *names]:
        yield from Finder().find(importlib.import_module(name))


EXAMPLES = [test for test in [*page_examples(), *docstring_examples()] if test.examples]


def test_examples_are_found():
    assert {"fastpoly._text.lines", "fastpoly.Tiling", "pictures.md"} <= {test.name for test in EXAMPLES}


@pytest.mark.parametrize("test", EXAMPLES, ids=lambda test: test.name)
def test_example(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    result = doctest.DocTestRunner(optionflags=OPTIONS, verbose=False).run(test, out=report.append)
    assert not result.failed, "".join(report)
    for name in PICTURE.findall(Path(test.filename).read_text("utf-8")) if test.name.endswith(".md") else ():
        assert (tmp_path / name).exists(), f"no example on the page saves {name}"
        if "FASTPOLY_REDRAW" in os.environ:
            shutil.copy(tmp_path / name, ROOT / "docs")


def test_the_pictures_are_those_that_the_pages_show():
    shown = {name for page in PAGES for name in PICTURE.findall(page.read_text("utf-8"))}
    assert shown == {path.name for path in ROOT.glob("docs/*.svg")}


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*\]\(docs/(.*\.md)\) \|", PAGES[0].read_text("utf-8"))
    assert sorted(listed) == sorted(page.name for page in PAGES[1:])


def test_the_tutorial_shows_what_its_commands_print(capsys):
    runs = re.findall(r"(?m)^\$ fastpoly (.*)\n(.*\n)", (ROOT / "docs/tutorial.md").read_text("utf-8"))
    assert runs
    for line, out in runs:
        assert (main(shlex.split(line)), capsys.readouterr().out) == (0, out)
