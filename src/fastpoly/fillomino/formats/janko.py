"""A line ROWS COLS, and then the rows, with - for a blank."""

from collections.abc import Sequence

from fastpoly._checks import show
from fastpoly._text import Line, Row, is_framed
from fastpoly.errors import InputError
from fastpoly.fillomino.formats import plain
from fastpoly.fillomino.formats.layout import Layout, Style, lay_out, split
from fastpoly.fillomino.formats.spec import PuzzleSpec, is_number, read_size


def recognises(layout: Layout) -> bool:
    """Whether the first line is a size. If it could be the first row of a plain grid too, this refuses."""
    header = _header(layout)
    if header is None or is_framed(layout.lines[-1][1]):
        return False
    body = _body(layout, header[1])
    as_plain = len({len(cells) for _, cells in layout.rows if cells}) == 1
    fits = bool(body) and all(all(cells) and str(len(cells)) == header[1] for _, cells in body)
    fits = fits and str(len(body)) == header[0]
    number, line = layout.lines[0]
    if not as_plain:
        widths = {str(len(cells)) for _, cells in body}
        is_width_first = widths == {header[0]} and str(len(body)) == header[1]
        return fits or (len(widths) == 1 and not is_width_first)
    if fits and (header[1] != "2" or not set(line) & set(",;")):
        raise InputError(
            f"line {number}: {show(line)} is ambiguous, being either a size or the first row: "
            'give the format, "janko" or "plain"'
        )
    return False


def read(rows: Sequence[Line]) -> PuzzleSpec:
    layout = lay_out(rows)
    number, line = layout.lines[0]
    header = _header(layout)
    if header is None:
        raise InputError(f"line {number}: the janko format starts with ROWS COLS, not with {show(line)}")
    height, width = read_size(*header)
    body = _body(layout, str(width))
    claim = f"line {number} gives the size as {height} rows of {width}"
    for at, cells in body:
        if len(cells) != width:
            raise InputError(
                f"{claim}, but line {at} has {len(cells)} cells: the grid is ragged or misstated"
            )
    if len(body) != height:
        raise InputError(f"{claim}, but the number of rows after it is {len(body)}")
    return PuzzleSpec(plain.clues_of(body, letters=False))


def write(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    return f"{rows} {cols}\n" + "".join(
        " ".join(str(clue or "-") for clue in row) + "\n" for row in spec.clues
    )


def _header(layout: Layout) -> tuple[str, str] | None:
    cells = layout.rows[0][1]
    if layout.style is Style.FIELDS and len(cells) == 1:  # spaces in the header, tabs in the rows
        cells = cells[0].split()
    if layout.style not in (Style.FIELDS, Style.WORDS) or len(cells) < 2 or any(cells[2:]):
        return None
    height, width = (cell.lstrip("0") for cell in cells[:2])
    return (height, width) if is_number(height) and is_number(width) else None


def _body(layout: Layout, width: str) -> list[Row]:
    style, rows = split([line for line in layout.lines[1:] if line[1]])
    if style is Style.CHARACTERS and width == "1":
        return [(number, ["".join(cells)]) for number, cells in rows]
    return rows
