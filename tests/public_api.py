"""Every public name: what the packages export, the classes of what that returns, and their members.

The tests of `help()` and the manual's reference both take their names from here.
"""

import importlib
import inspect
import pkgutil
import re
from functools import cache, cached_property
from pathlib import Path
from typing import is_typeddict

import fastpoly


def exported():
    """The functions, classes and constants of each public package, by their full names."""
    found, packages = {}, {"fastpoly": fastpoly}
    while packages:
        prefix, package = packages.popitem()
        for name in package.__all__:
            thing = getattr(package, name)
            (packages if inspect.ismodule(thing) else found)[f"{prefix}.{name}"] = thing
    return found


def defines(module, name):
    """A public class gives its package as `__module__`, so the source has to say."""
    source = Path(module.__file__)
    return source.suffix != ".py" or bool(re.search(rf"(?m)^class {name}\b", source.read_text("utf-8")))


@cache
def all_classes():
    """Each class of the package, with its full name in the module that defines it."""
    found = {}
    for info in pkgutil.walk_packages(fastpoly.__path__, "fastpoly."):
        if not info.name.startswith(("fastpoly.cli", "fastpoly._")):
            module = importlib.import_module(info.name)
            for name, thing in vars(module).items():
                is_ours = inspect.isclass(thing) and thing.__module__.startswith("fastpoly")
                if is_ours and name == thing.__name__ and (thing not in found or defines(module, name)):
                    found[thing] = f"{info.name}.{name}"
    return found


def own_bases(cls):
    return [base for base in cls.__mro__ if base.__module__.startswith("fastpoly")]


def is_property(member):
    return isinstance(member, property | cached_property)


def function_of(member):
    """The plain function behind a method, a class method or a property; None for anything else."""
    if is_property(member):
        member = member.fget if isinstance(member, property) else member.func
    member = getattr(member, "__func__", member)
    return inspect.unwrap(member) if inspect.isfunction(member) else None


def members(cls):
    """The public methods and properties, inherited ones too."""
    found = {name: member for base in reversed(own_bases(cls)) for name, member in vars(base).items()}
    return {name: member for name, member in sorted(found.items()) if name[0] != "_" and function_of(member)}


def fields(cls):
    """The annotations of the public attributes."""
    found = {name: kind for base in own_bases(cls) for name, kind in inspect.get_annotations(base).items()}
    return {name: kind for name, kind in found.items() if name[0] != "_" and name not in members(cls)}


def returned_by(thing):
    """The package's classes that are named by a function's result, or by a class's members and fields."""
    if inspect.isclass(thing):
        return classes_in(fields(thing).values(), {}).union(*map(returned_by, members(thing).values()))
    function = function_of(thing)
    return classes_in([function.__annotations__.get("return")], function.__globals__) if function else set()


def classes_in(annotations, namespace):
    """Annotations are read as text, since some of their names are imported only for the type checker."""
    words = set(re.findall(r"\b[A-Z]\w+", " ".join(map(str, annotations))))
    return {cls for cls in all_classes() if cls.__name__ in words and namespace.get(cls.__name__, cls) is cls}


@cache
def public_names():
    """All that is exported, and then the classes that are only returned."""
    found = dict(sorted(exported().items()))
    todo = list(found.values())
    for thing in todo:
        for cls in sorted(returned_by(thing), key=all_classes().get):
            if not is_typeddict(cls) and not any(cls is known for known in todo):
                found[all_classes()[cls]] = cls
                todo.append(cls)
    return found
