"""Builds the manual as a site in build/docs/html. Run it from the checkout: `python -m docs.site.build`.

The Markdown files are written to be read in the repository. They are copied to build/docs/pages, with their links
adjusted, and joined by the navigation, a page for each example, and the reference.
"""

import ast
import inspect
import re
import shutil
import sys
from pathlib import Path

from sphinx.cmd.build import build_main

from tests.public_api import exported, members, public_names

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
OUTPUT = ROOT / "build" / "docs"
PAGES = OUTPUT / "pages"

# A page that is not named here goes under "Guide", in the order of the README's links.
SECTIONS = {
    "Start": ["tutorial", "gallery"],
    "Guide": [],
    "Reference": ["reference/index", "command-line", "formats", "examples/index", "changelog"],
    "Methods": ["finding", "counting", "performance"],
    "Development": ["architecture", "checkpoint-format", "platforms"],
}
# From the target of a link in the repository to that in the site.
LINKS = {
    r"docs/": "",
    r"(?:\.\./)?README\.md": "index.md",
    r"(?:\.\./)?CHANGELOG\.md": "changelog.md",
    r"(?:\.\./)?examples/(\w+)\.py": r"examples/\1.md",
    r"(?:\.\./)?examples/?(?=\))": "examples/index.md",
}


def write(name: str, text: str) -> None:
    (PAGES / name).parent.mkdir(exist_ok=True)
    (PAGES / name).write_text(text, "utf-8")


def relinked(path: Path) -> str:
    text = path.read_text("utf-8")
    for old, new in LINKS.items():
        text = re.sub(rf"\]\({old}", f"]({new}", text)
    return text


def toctree(pages: list[str], caption: str = "") -> str:
    options = [":hidden:", *([f":caption: {caption}"] if caption else [])]
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def table(heading: str, rows: list[tuple[str, str]]) -> str:
    lines = ["| {} | {} |".format(name, text.replace("|", r"\|")) for name, text in rows]
    return "\n".join(["", f"| {heading} | Summary |", "|---|---|", *lines, ""])


def summary(doc: str | None) -> str:
    return " ".join(inspect.cleandoc(doc or "").partition("\n\n")[0].split())


def write_examples() -> None:
    rows = {}
    for path in sorted(ROOT.glob("examples/*.py")):
        source = path.read_text("utf-8")
        write(f"examples/{path.stem}.md", f"# {path.name}\n\n````python\n{source}````\n")
        rows[path.stem] = f"[{path.name}]({path.stem}.md)", summary(ast.get_docstring(ast.parse(source)))
    write("examples/index.md", "# Examples\n" + table("Program", [*rows.values()]) + toctree([*rows]))


def directive(name: str, thing: object) -> str:
    """What has Sphinx import a name, and set its docstring."""
    if inspect.isclass(thing):
        kind = "autoexception" if issubclass(thing, Exception) else "autoclass"
        listed = (
            f"   :members: {', '.join(members(thing))}\n   :inherited-members:\n" if members(thing) else ""
        )
        return f".. {kind}:: {name}\n{listed}"
    if callable(thing):
        return f".. autofunction:: {name}\n"
    return f".. py:data:: {name}\n\n   {summary(thing.__doc__)}\n"


def write_reference() -> None:
    groups: dict[str, list[tuple[str, str]]] = {}
    pages, is_exported = [], exported().__contains__
    for name, thing in sorted(public_names().items(), key=lambda item: item[0].lower()):
        package, _, short = name.rpartition(".")
        title = name.removeprefix("fastpoly.") if is_exported(name) else short
        # Some file systems would take Sheet and sheet for one name.
        pages.append(f"{name}-class" if inspect.isclass(thing) else name)
        heading = f"{title}\n{'=' * len(title)}\n\n.. currentmodule:: {package}\n\n"
        write(f"reference/{pages[-1]}.rst", heading + directive(short, thing))
        group = package if is_exported(name) else "returned objects"
        groups.setdefault(group, []).append((f"[`{short}`]({pages[-1]}.rst)", summary(thing.__doc__)))
    tables = "".join(f"\n## {group}\n{table('Name', groups[group])}" for group in sorted(groups))
    write("reference/index.md", f"# Python API\n{tables}{toctree(pages)}")


def write_manual() -> None:
    for path in ROOT.glob("docs/*.md"):
        write(path.name, relinked(path))
    for path in ROOT.glob("CHANGELOG.md"):
        write("changelog.md", relinked(path))
    home = relinked(ROOT / "README.md")
    placed = {page for pages in SECTIONS.values() for page in pages}
    others = sorted(path.stem for path in ROOT.glob("docs/*.md") if path.stem not in placed)
    others.sort(key=lambda page: home.rfind(f"]({page}.md)") % len(home))
    for caption, pages in (SECTIONS | {"Guide": others}).items():
        home += toctree([page for page in pages if (PAGES / f"{page}.md").exists()], caption)
    write("index.md", home)


def main() -> int:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    shutil.copytree(ROOT / "docs", PAGES, ignore=shutil.ignore_patterns(HERE.name))
    write_examples()
    write_reference()
    write_manual()
    options = ["--fail-on-warning", "--quiet", "--conf-dir", HERE, "--doctree-dir", OUTPUT / "doctrees"]
    return build_main([*map(str, [*options, PAGES, OUTPUT / "html"])])


if __name__ == "__main__":
    sys.exit(main())
