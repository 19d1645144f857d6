"""The package's architecture: imports go one way, and importing it is light."""

import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import fastpoly

PACKAGE = Path(fastpoly.__file__).parent
# A part imports only from itself and from the parts before it.
PARTS = [
    *["_stored", "_core", "errors", "_checks", "_log", "_public", "_text"],
    *["search", "render", "grid", "cover", "shapes", "physical", "tiling", "rules"],
    *["infinite", "fillomino", "__init__", "cli", "__main__"],
]
FILES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyi"))
SOURCE = Path(__file__).parent.parent / "src" / "fastpoly"  # a wheel has no Cython in it
KERNELS = sorted(
    path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.suffix in (".pyx", ".pxd", ".h")
)
HEAVY = {"numpy", "rich", "PIL", "scipy", "dask", "distributed", "reportlab"}
NOT_OURS = {
    "_replace",
    "_asdict",
    "_fields",
    "_make",
    "_MutuallyExclusiveGroup",
    "_SubParsersAction",
    "_getframe",
}


def read(path):
    return ((SOURCE if path in KERNELS else PACKAGE) / path).read_text("utf-8")


def part_of(path):
    return path.parts[0].partition(".")[0]


def imported_names(source, is_cython=False):
    """Each in full, as a list of words."""
    if is_cython:
        statements = re.findall(r"(?m)^ *((?:from \S+ )?c?import (?:\([^)]*\)|.*))", source)
        source = "\n".join(statements).replace("cimport ", "import ")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def imported_parts(source, is_cython=False):
    """Each with the words that follow it."""
    for top, *words in imported_names(source, is_cython):
        if top == "fastpoly":
            yield (words[0], words[1:]) if words and words[0] in PARTS else ("__init__", words)


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_attributes(source):
    """The names after a dot that a source defines, and those that it uses on anything but itself."""
    defined, used = set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            is_own = isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")
            (defined if is_own else used).add(node.attr)
    return defined, used - NOT_OURS


def loaded_by(code):
    """The modules that `code` loads in a new interpreter."""
    program = f"import sys; before = set(sys.modules)\n{code}\nprint(*set(sys.modules) - before)"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    return set(result.stdout.splitlines()[-1].split())


def test_every_form_of_import_is_seen():
    source = "import fastpoly.cli.main, os\ndef f():\n    from fastpoly import tiling, Shape"
    assert [part for part, _ in imported_parts(source)] == ["cli", "tiling", "__init__"]
    source = (
        "cimport cython\nfrom fastpoly.cover.model cimport (\n    Model,\n)\ncdef int n\nimport fastpoly.grid"
    )
    assert list(imported_parts(source, is_cython=True)) == [("cover", ["model", "Model"]), ("grid", [])]


def test_imports_and_cimports_go_one_way_and_take_no_private_name():
    assert {".py", ".pyx", ".pxd"} <= {path.suffix for path in FILES + KERNELS}
    for path in FILES + KERNELS:
        for part, words in imported_parts(read(path), path in KERNELS) if path.suffix != ".h" else []:
            assert PARTS.index(part) <= PARTS.index(part_of(path)), f"{path} imports {part}"
            assert part == part_of(path) or not any(map(is_private, words)), f"{path} imports {part}.{words}"


def module_of(path):
    """A package's __init__ is a file like any other."""
    return (*path.parent.parts, path.name.partition(".")[0])


def import_edges():
    """Pairs of modules. A package's own __init__ is left out where it is only passed on the way to a module."""
    modules = set(map(module_of, FILES + KERNELS))
    for path in FILES + KERNELS:
        for top, *words in imported_names(read(path), path in KERNELS) if path.suffix != ".h" else []:
            starts = [tuple(words[:length]) for length in range(len(words), -1, -1)]
            targets = [name for start in starts for name in (start, (*start, "__init__")) if name in modules]
            if top == "fastpoly" and targets[0] != module_of(path):
                yield module_of(path), targets[0]


def circle(edges):
    """One among the files and subfolders of some folder, or None."""
    graph = defaultdict(set)
    for source, target in edges:
        depth = next(depth for depth, (a, b) in enumerate(zip(source, target, strict=False)) if a != b)
        graph[source[: depth + 1]].add(target[: depth + 1])
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " <- ".join(map(".".join, error.args[1]))
    return None


def test_imports_go_one_way_among_subfolders_and_files_too():
    assert circle([(("a", "x"), ("b", "y")), (("b", "z"), ("a", "w"))]) in ("a <- b <- a", "b <- a <- b")
    edges = set(import_edges())
    assert (("cover", "solve"), ("cover", "portfolio", "table")) in edges
    assert circle(edges) is None


def test_no_two_classes_share_a_name():
    sources = [read(path) for path in FILES + KERNELS if path.suffix in (".py", ".pyx")]
    names = Counter(name for source in sources for name in re.findall(r"(?m)^(?:cdef )?class (\w+)", source))
    assert {name for name, number in names.items() if number > 1} == {"Solution"}  # both are public


def test_no_part_reaches_into_the_private_attributes_of_another():
    assert private_attributes("self._a = shape._form._replace()") == ({"_a"}, {"_form"})
    found = {path: private_attributes(read(path)) for path in FILES}
    for path, (_, used) in found.items():
        own = set().union(
            *(defined for other, (defined, _) in found.items() if part_of(other) == part_of(path))
        )
        assert used <= own, path


def test_folders_stay_small_and_the_core_holds_little():
    lines = {path: read(path).count("\n") for path in FILES + KERNELS}
    assert not [folder for folder, files in Counter(path.parent for path in lines).items() if files > 30]
    assert sum(n for path, n in lines.items() if part_of(path) == "_core") <= 0.15 * sum(lines.values())


def test_puzzles_and_the_command_line_need_no_heavy_library():
    code = """
from fastpoly.cli import main
for line in "demo", "fillomino solve 1./..", "fillomino generate 4x4", "tile 2x2 I2:2 --count":
    assert main(line.split()) == 0
"""
    assert not loaded_by(code) & HEAVY


def test_importing_the_package_is_light():
    loaded = loaded_by("import fastpoly")
    assert "fastpoly.errors" in loaded
    assert not loaded & {*HEAVY, "logging", "csv", "json", "fastpoly.render.figure", "fastpoly.cli"}


def test_every_public_name_is_there():
    code = "import fastpoly as fp; [getattr(fp, name) for name in dir(fp)]; assert not hasattr(fp, 'tile')"
    assert {"fastpoly.grid", "fastpoly.fillomino"} <= loaded_by(code)
