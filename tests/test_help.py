"""`help()` explains every public name, in NumPy's style."""

import doctest
import importlib
import inspect
import re

import pytest

from tests import test_docs
from tests.public_api import all_classes, fields, function_of, is_property, members, public_names, returned_by

SECTIONS = (
    "Parameters",
    "Attributes",
    "Returns",
    "Yields",
    "Raises",
    "Warns",
    "See Also",
    "Notes",
    "References",
)
RETURNED = set().union(*map(returned_by, public_names().values()))
MANUAL = "".join(example.source for test in test_docs.page_examples() for example in test.examples)


def sections(doc):
    """The text under each heading, and under "" that before the first."""
    parts = re.split(r"(?m)^(\w[\w ]*)\n-{3,}\n", doc + "\n")
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def explained(section):
    """The names of the entries that have a description."""
    entries = re.findall(r"(?m)^([\\*\w]+(?:, [\\*\w]+)*)(?: :.*)?\n +\S", section)
    return {name.strip("\\*") for entry in entries for name in entry.split(", ")}


def parameters(thing):
    return {
        name for name in inspect.signature(thing).parameters if name not in ("self", "cls") and name[0] != "_"
    }


def is_built_by_users(cls):
    return cls not in RETURNED or bool(re.search(rf"\b{cls.__name__}\(", MANUAL))


def faults(thing, owner=None):
    """What the docstring of a function, a class, or a member of the class `owner` lacks."""
    function = function_of(thing)
    parts = sections(inspect.cleandoc((function or thing).__doc__ or ""))
    if not parts[""].strip() or parts[""].startswith(f"{(function or thing).__name__}("):
        return ["has no summary"]
    found = [f"has the unknown section {name}" for name in parts if name not in ("", *SECTIONS, "Examples")]
    if is_property(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return found
    named = explained(parts.get("Parameters", ""))
    if function:
        wanted = parameters(function)
        if not any(
            name.startswith("**") for name in map(str, inspect.signature(function).parameters.values())
        ):
            found += [f"explains {name}, which it does not take" for name in sorted(named - wanted)]
        if function.__annotations__.get("return") not in (None, "None") and not {"Returns", "Yields"} & {
            *parts
        }:
            found.append("has no Returns")
    else:
        wanted = {*fields(thing), *(parameters(thing) if is_built_by_users(thing) else ())}
        named |= explained(parts.get("Attributes", ""))
    found += [f"does not explain {name}" for name in sorted(wanted - named)]
    shown_by_owner = owner and re.search(rf">>> .*\.{function.__name__}\(", owner.__doc__ or "")
    if ">>> " not in parts.get("Examples", "") and not shown_by_owner:
        found.append("has no example")
    return found


def every_name():
    """Each with the class that it is a member of. An inherited member comes once."""
    seen = set()
    for name, thing in public_names().items():
        if inspect.isclass(thing) or function_of(thing):
            yield name, thing, None
        for member_name, member in members(thing).items() if inspect.isclass(thing) else ():
            if function_of(member) not in seen:
                seen.add(function_of(member))
                yield f"{name}.{member_name}", member, thing


NAMES = {name: (thing, owner) for name, thing, owner in every_name()}


def test_every_kind_of_name_is_found():
    assert {
        "fastpoly.label",
        "fastpoly.Tiling.count",
        "fastpoly.Regions.perimeters",
        "fastpoly.fillomino.Puzzle.parse",
    } <= {*NAMES}
    assert public_names()["fastpoly.Regions"] in RETURNED


def test_faults_are_seen():
    def function(a, b, c) -> int:
        """Add.

        Parameters
        ----------
        a, d : int
            Numbers.
        b : int
        """

    assert faults(function) == [
        "explains d, which it does not take",
        "has no Returns",
        "does not explain b",
        "does not explain c",
        "has no example",
    ]
    assert faults(lambda: 0) == ["has no summary"]


@pytest.mark.parametrize("name", NAMES)
def test_docstring(name):
    if found := faults(*NAMES[name]):
        pytest.fail(f"{name} {'; '.join(found)}", pytrace=False)


def examples_that_doctest_misses():
    """Such as those of cached properties, and of classes that load lazily."""
    run_elsewhere = {test.docstring for test in test_docs.EXAMPLES}
    for name, (thing, _) in NAMES.items():
        if ">>> " in (doc := thing.__doc__ or "") and doc not in run_elsewhere:
            home = (
                all_classes()[thing].rpartition(".")[0]
                if inspect.isclass(thing)
                else function_of(thing).__module__
            )
            yield doctest.DocTestParser().get_doctest(doc, vars(importlib.import_module(home)), name, None, 0)


@pytest.mark.parametrize("test", list(examples_that_doctest_misses()), ids=lambda test: test.name)
def test_example(test, tmp_path, monkeypatch):
    test_docs.test_example(test, tmp_path, monkeypatch)
