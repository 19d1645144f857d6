"""A secondary item with a colour."""

from collections.abc import Hashable
from typing import final

from fastpoly._checks import show
from fastpoly._public import public
from fastpoly.errors import InputError


@final
@public()
class Colored:
    """In an option, a secondary item that other options may share if they give it the same colour.

    Parameters
    ----------
    item : hashable
        An item that the problem declares as secondary.
    color : hashable
        Any value. Equal values are one colour.

    Raises
    ------
    InputError
        If either is not hashable.

    Examples
    --------
    >>> from fastpoly import ExactCover
    >>> options = [["a", Colored("x", "red")], ["b", Colored("x", "red")], ["b", Colored("x", "blue")]]
    >>> list(ExactCover(options, secondary=["x"]).solutions())
    [(0, 1)]
    """

    __slots__ = ("_color", "_hash", "_item")
    __match_args__ = ("item", "color")

    def __init__(self, item: Hashable, color: Hashable) -> None:
        try:
            self._hash = hash((item, color))
        except TypeError:
            raise InputError(f"an item and its colour must be hashable, not {show((item, color))}") from None
        self._item = item
        self._color = color

    @property
    def item(self) -> Hashable:
        """The secondary item."""
        return self._item

    @property
    def color(self) -> Hashable:
        """The colour that the option gives it."""
        return self._color

    def __eq__(self, other: object) -> bool:
        return type(other) is Colored and (self._item, self._color) == (other._item, other._color)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return Colored, (self._item, self._color)

    def __repr__(self) -> str:
        return f"Colored({self._item!r}, {self._color!r})"
