"""The lattices. Each is one description, from which its motions, forms and pictures follow.

A cell's *phase* is (row + col) % phases. Cells of one phase are alike, and a shift is allowed if it keeps
phases: triangles have two, the other lattices one. A *motion* is the number of one of the lattice's *moves*,
the integer maps that keep it; maps that differ only by an allowed shift count as one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias, final

from fastpoly._checks import show, within_limit
from fastpoly.errors import InputError
from fastpoly.render import SQUARES, Tiles
from fastpoly.shapes import affine, forms, geometry
from fastpoly.shapes.forms import IDENTITY, MAX_EXTENT, Cell, Form, Motion

_Map: TypeAlias = Callable[[int, int, int], Cell]


class AffineMap(NamedTuple):
    """Takes a cell to (matrix . cell + offsets[its phase]) / phases, which is always whole."""

    matrix: tuple[Cell, ...]
    offsets: tuple[Cell, ...]

    def __call__(self, *cell: int) -> Cell:
        """The image of (layer, row, col), or of (row, col) if the move keeps to the plane."""
        return self._image(cell, self.offsets[(cell[-2] + cell[-1]) % len(self.offsets)])

    def of_shift(self, shift: Cell) -> Cell:
        """What becomes of an allowed shift."""
        return self._image(shift, (0, 0, 0))

    @property
    def mirrors(self) -> bool:
        (a, b, c), (d, e, f), (g, h, i) = self.matrix
        return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0

    def _image(self, cell: Cell, offset: Cell) -> Cell:
        z, y, x = cell if len(cell) == 3 else (0, *cell)
        (a, b, c), (d, e, f), (g, h, i) = self.matrix
        n = len(self.offsets)
        row, col = (d * z + e * y + f * x + offset[1]) // n, (g * z + h * y + i * x + offset[2]) // n
        return (row, col) if len(cell) == 2 else ((a * z + b * y + c * x + offset[0]) // n, row, col)


@final
class Lattice:
    """A kind of cell, and how cells fit together.

    `steps` lead to the neighbours of a cell of each phase. `generators` map (layer, row, col), and the first
    is the left-right mirror. A lattice whose steps stay within a layer is also stacked, as prisms.
    """

    def __init__(
        self, name: str, steps: Sequence[Sequence[Cell]], generators: Sequence[_Map], tiles: Tiles
    ) -> None:
        self.name, self.tiles, self.phases = name, tiles, len(steps)
        self.is_solid = any(layer for layer, _, _ in steps[0])  # it has no 2-D cells
        stacking = [] if self.is_solid else [(-1, 0, 0), (1, 0, 0)]
        self._steps = [sorted([*own, *stacking]) for own in steps]
        self._generators = generators

    def __repr__(self) -> str:
        return f"<the {self.name} lattice>"

    def __reduce__(self) -> tuple[object, ...]:
        return lattice_named, (self.name,)

    def phase(self, cell: Cell) -> int:
        return (cell[-2] + cell[-1]) % self.phases

    def allows(self, shift: Cell) -> bool:
        return self.phase(shift) == 0

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that touch it, in reading order: within the plane for (row, col)."""
        steps = self._steps[self.phase(cell)]
        if len(cell) == 2:
            return [(cell[0] + y, cell[1] + x) for z, y, x in steps if not z]
        return [(cell[0] + z, cell[1] + y, cell[2] + x) for z, y, x in steps]

    @cached_property
    def moves(self) -> tuple[AffineMap, ...]:
        """By motion. The square grid's are numbered as geometry.pxd says, and motion 0 is the identity."""
        if self is SQUARE:
            return tuple(self._move_of(forms.cube_map(motion)) for motion in forms.SPACE_MOTIONS)
        upside_down: list[_Map] = [] if self.is_solid else [lambda z, y, x: (-z, y, x)]
        moves = [self._move_of(lambda z, y, x: (z, y, x))]
        seen = {moves[0].matrix}
        for move in moves:
            for generator in *self._generators, *upside_down:
                found = self._move_of(_composed(generator, move.__call__))
                if found.matrix not in seen:
                    seen.add(found.matrix)
                    moves.append(found)
        return tuple(moves)

    @cached_property
    def holds_polyominoes(self) -> bool:
        """Whether each layer is a square grid, so that the named pieces lie in it."""
        return self.phases == 1 and self.neighbours((0, 0)) == SQUARE.neighbours((0, 0))

    @cached_property
    def mirror(self) -> Motion:
        """The motion that swaps left and right."""
        if self is SQUARE:
            return forms.LEFT_RIGHT_MIRROR
        return [move.matrix for move in self.moves].index(self._move_of(self._generators[0]).matrix)

    def all_motions(self, dimensions: int) -> tuple[Motion, ...]:
        return self.motions(dimensions, True, True)

    def motions(self, dimensions: int, flip: bool | None, rotate: bool) -> tuple[Motion, ...]:
        """The group of motions that any piece may make. By default one that rotates also turns over, in 2-D."""
        if self is SQUARE:
            return forms.motions(dimensions, flip, rotate)
        flip = dimensions == 2 and rotate if flip is None else flip
        if not rotate:
            return (IDENTITY, self.mirror) if flip else (IDENTITY,)
        return self._groups[dimensions, flip]

    def motions_of(self, form: Form, dimensions: int, flip: bool | None, rotate: bool) -> tuple[Motion, ...]:
        """The group of motions that one piece may make: a flat piece of balls can also be turned over."""
        if flip is None and rotate and self.tiles.round and forms.is_coplanar(form):
            flip = True
        return self.motions(dimensions, flip, rotate)

    def form_of(self, cells: Collection[Cell]) -> tuple[Form, Cell]:
        """The form of some distinct cells, and its corner: the allowed shift that puts it back."""
        form, corner = forms.form_of(cells, self.phases)
        self.check_extents(form)
        return form, corner

    def check_extents(self, form: Form) -> None:
        """Off the square grid a move may stretch a bounding box, and the keys must have room for that."""
        if self is not SQUARE:
            within_limit(max(geometry.extents(form)), MAX_EXTENT // 4, f"{self.name} cells across")

    def turned(self, form: Form, motions: Iterable[Motion]) -> list[Form]:
        """The form after each of the motions."""
        if self is SQUARE:
            return geometry.turned(form, motions)
        return affine.turned(form, map(self.moves.__getitem__, motions))

    def sources(self, form: Form, motion: Motion) -> Sequence[int]:
        """For each cell of the turned form, the number of the cell that it came from."""
        found = geometry.sources(form, motion) if self is SQUARE else affine.sources(form, self.moves[motion])
        return memoryview(found).cast("i")

    def orbit(self, form: Form, motions: Iterable[Motion]) -> tuple[Form, ...]:
        """The distinct forms that the motions make, in an order that does not depend on which is given."""
        return tuple(sorted(set(self.turned(form, motions))))

    def each_turned(self, orbit: Iterable[Form], motion: Motion) -> tuple[Form, ...]:
        """The forms after one motion, in the order that `orbit` gives."""
        return tuple(sorted(self.turned(form, [motion])[0] for form in orbit))

    def block(self, phase: int, factor: int) -> list[Cell]:
        """The cells that make up cell (0, phase) when the plane is enlarged about a corner of cell (0, 0)."""
        tiles = self.tiles
        x0, y0 = tiles.corners(0, 0)[0]
        outline = [(x0 + factor * (x - x0), y0 + factor * (y - y0)) for x, y in tiles.corners(0, phase)]
        sides = list(zip(outline, [*outline[1:], outline[0]], strict=True))

        def is_inside(cell: Cell) -> bool:
            corners = tiles.corners(*cell)
            return all((c - a) * (y - b) >= (d - b) * (x - a) for (a, b), (c, d) in sides for x, y in corners)

        reach = self.phases * factor
        cells: list[Cell] = list(filter(is_inside, product(range(factor), range(1 - reach, reach))))
        if len(cells) != factor**2 or (tiles.round and factor > 1):
            raise InputError(
                f"a shape on the {self.name} lattice cannot be scaled: its cells make no larger one"
            )
        return cells

    @cached_property
    def _groups(self) -> dict[tuple[int, bool], tuple[Motion, ...]]:
        return {
            (dimensions, flip): tuple(
                motion
                for motion, move in enumerate(self.moves)
                if (flip or not move.mirrors) and (dimensions == 3 or move.matrix[0] == (self.phases, 0, 0))
            )
            for dimensions in (2, 3)
            for flip in (False, True)
        }

    def _move_of(self, function: _Map) -> AffineMap:
        n = self.phases
        origin = function(0, 0, 0)
        columns = [function(n, 0, 0), function(0, n, 0), function(0, 0, n)]
        matrix = tuple(tuple(column[axis] - origin[axis] for column in columns) for axis in range(3))
        offsets = tuple(
            tuple(
                n * value - row[2] * phase for value, row in zip(function(0, 0, phase), matrix, strict=True)
            )
            for phase in range(n)
        )
        return AffineMap(matrix, offsets)


def _composed(second: _Map, first: _Map) -> _Map:
    return lambda z, y, x: second(*first(z, y, x))


_ROOT_3 = 3**0.5
_SIDEWAYS = ((0, 0, -1), (0, 0, 1))
_SQUARE_STEPS = (*_SIDEWAYS, (0, -1, 0), (0, 1, 0))

SQUARE = Lattice("square", [_SQUARE_STEPS], [lambda z, y, x: (z, y, -x), lambda z, y, x: (z, x, -y)], SQUARES)
HEX = Lattice(
    "hex",
    [(*_SQUARE_STEPS, (0, 1, -1), (0, -1, 1))],
    [lambda z, y, x: (z, y, -x - y), lambda z, y, x: (z, y + x, -y)],
    Tiles(
        ((0, 0), (1, 3), (2, 0)),
        (((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)),),
        unit=(0.55, 0.55 / _ROOT_3),
        type_unit=(2, 2 / 3),
    ),
)
TRIANGLE = Lattice(
    "triangle",
    [(*_SIDEWAYS, (0, 1, 0)), (*_SIDEWAYS, (0, -1, 0))],
    [lambda z, y, x: (z, y, -x), lambda z, y, x: (z, 1 - (x - y + 1) // 2, y - (1 - x - y) // 2)],
    Tiles(
        ((0, 0), (0, 2), (1, 0)),
        (((0, -1), (1, 1), (-1, 1)), ((-1, -1), (1, -1), (0, 1))),
        unit=(0.75, 0.75 * _ROOT_3 / 2),
        type_unit=(3, 1.5),
        marks="^v",
    ),
)
BALL = Lattice(
    "ball",
    [(*_SQUARE_STEPS, *((z, z * y, z * x) for z in (-1, 1) for y in (0, 1) for x in (0, 1)))],
    [lambda z, y, x: (z, y, z - x), lambda z, y, x: (z, x, z - y), lambda z, y, x: (y + x - z, y, y - z)],
    SQUARES._replace(steps=((-1, -1), (0, 2), (2, 0)), round=True),
)

LATTICES = {lattice.name: lattice for lattice in (SQUARE, HEX, TRIANGLE, BALL)}
STACKED = {"cubic": SQUARE, "hex-prism": HEX, "triangle-prism": TRIANGLE}
"""Names for a lattice in layers. They matter only where no cells say how many dimensions are meant."""


def lattice_named(name: object) -> Lattice:
    found = (LATTICES.get(name) or STACKED.get(name)) if isinstance(name, str) else None
    if found is None:
        raise InputError(f"the lattice must be one of {', '.join([*LATTICES, *STACKED])}, not {show(name)}")
    return found


def mixed(what: str, own: Lattice, wanted: Lattice) -> InputError:
    return InputError(
        f"lattices cannot be mixed: {what} is on the {own.name} lattice, not the {wanted.name} one"
    )
