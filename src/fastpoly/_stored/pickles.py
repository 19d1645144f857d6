"""The earlier forms of pickled states, and the classes that only they name."""

from typing import Any, NamedTuple

TILING_FORM = 3


def first_model(*arrays: bytes) -> tuple[bytes, ...]:
    """A cover's model in the first release: the arrays low, high, start, item and mark."""
    return arrays


class FirstTilingState(NamedTuple):
    """A tiling's state in the first release."""

    board: Any
    kinds: tuple[Any, ...]
    motions: tuple[int, ...]
    gaps: bool
    placed: tuple[Any, ...]


def cover_state(encoding: Any) -> dict[str, Any]:
    """The state of an ExactCover, from the Encoding that the first release stored."""
    model, labels, items, bounds, colors = encoding[:5]
    start, item, mark = (memoryview(data).cast("i") for data in model[2:])
    arrays = {"start": start, "item": item, "mark": mark, "required": (), "forbidden": ()}
    return {"labels": labels, "items": items, "bounds": bounds, "colors": colors, **arrays}


def tiling_state(state: Any) -> Any:
    """The state of a Tiling in form `TILING_FORM`, from that or an earlier one."""
    if isinstance(state, tuple):
        board, kinds, motions, gaps, placed = state[1]["_spec"]
        pieces = [kind.piece for kind in kinds]
        state = {
            "form": 2,
            "board": board,
            "pieces": [(kind.piece, kind.low, kind.high) for kind in kinds],
            "flip": len(motions) in (2, 8, 48),
            "rotate": len(motions) > 2,
            "gaps": gaps,
            "placed": [(pieces.index(piece), cells) for piece, cells in placed],
            "forbidden": [],
            "clash": "",
            "matches": None,
            "most_gaps": None,
            "mirrors": "set",
        }
    if state["form"] == 2:
        # Flat pieces that could not rotate were still mirrored, unless that was forbidden.
        is_mirrored = state["flip"] is None and not state["rotate"] and len(next(iter(state["board"]))) == 2
        state = {**state, "form": 3, "flip": is_mirrored or state["flip"]}
    return state
