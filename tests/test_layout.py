"""The package's architecture: imports go one way, and importing it is light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import fastpoly

PACKAGE = Path(fastpoly.__file__).parent
# A part imports only from itself and from the parts before it.
PARTS = [
    *[
        "_core",
        "errors",
        "_checks",
        "_log",
        "_public",
        "_text",
        "search",
        "render",
        "grid",
        "cover",
        "shapes",
        "tiling",
    ],
    *["fillomino", "__init__", "cli", "__main__"],
]
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
HEAVY = {"numpy", "rich", "PIL", "scipy", "dask", "distributed"}


def imported_parts(source):
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        for top, part, *_ in (f"{name}.__init__".split(".") for name in names):
            if top == "fastpoly":
                yield part if part in PARTS else "__init__"


def loaded_by(code):
    """The modules that `code` loads in a new interpreter."""
    program = f"import sys; before = set(sys.modules)\n{code}\nprint(*set(sys.modules) - before)"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    return set(result.stdout.splitlines()[-1].split())


def test_every_form_of_import_is_seen():
    source = "import fastpoly.cli.main, os\ndef f():\n    from fastpoly import tiling, Shape"
    assert list(imported_parts(source)) == ["cli", "tiling", "__init__"]


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_go_one_way(module):
    allowed = PARTS[: PARTS.index(module.parts[0].removesuffix(".py")) + 1]
    assert set(imported_parts((PACKAGE / module).read_text("utf-8"))) <= set(allowed)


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
