"""Every >>> example in the README, the docs and the docstrings runs, and prints what it says."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import fastpoly

ROOT = Path(__file__).parent.parent
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def page_examples():
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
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
