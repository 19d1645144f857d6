"""The members of the named sets."""

from fastpoly._checks import show
from fastpoly.shapes import names
from fastpoly.shapes.lattice import STACKED, lattice_named, mixed
from fastpoly.shapes.shape import Shape, layout_of, shape_of


def members(name: str, lattice: str = "square") -> list[Shape]:
    """The pieces of one of `names.PIECE_SETS`, for a board on that lattice.

    A set of solid pieces lists mirror images apart, since a real piece cannot be turned into its own.
    """
    home, listed = names.PIECE_SETS[name]
    own, wanted = lattice_named(home), lattice_named(lattice)
    if own is not wanted and not (home == "square" and wanted.holds_polyominoes):
        raise mixed(f"the set {show(name)}", own, wanted)
    if isinstance(listed, str):
        return [Shape(word, lattice) for word in listed.split()]
    from fastpoly.shapes.polyforms import polyforms

    shapes = polyforms(
        listed, home, "one-sided" if home in STACKED or name in names.ONE_SIDED_SETS else "free"
    )
    return [shape_of(layout_of(shape).form, wanted) for shape in shapes]
