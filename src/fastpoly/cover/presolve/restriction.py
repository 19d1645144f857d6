"""A model in which some options are already chosen, and others ruled out."""

from collections.abc import Collection, Iterable

from fastpoly.cover.model import Model, pack


def restricted(
    model: Model, chosen: Collection[int], banned: Iterable[int]
) -> tuple[Model, list[int]] | None:
    """The model of what is left to choose, and the old number of each of its options. None after a clash.

    Items keep their numbers.
    """
    low, high, start, item, mark = model.data
    lows, highs = (memoryview(data).cast("i").tolist() for data in (low, high))
    dropped = set(banned)
    if not dropped.isdisjoint(chosen):
        return None
    colors: dict[int, int] = {}  # the secondary items that are taken, with 0 for no colour
    used = set()

    def clashes(entries: list[tuple[int, int]]) -> bool:
        return any(
            mark >= highs[item] if lows[item] >= 0 else item in colors and not 0 < mark == colors[item]
            for item, mark in entries
        )

    for option in chosen:
        entries = model.entries(option)
        if clashes(entries):
            return None
        for number, extra in entries:
            used.add(number)
            if lows[number] < 0:
                colors[number] = extra
            else:
                lows[number], highs[number] = max(lows[number] - 1 - extra, 0), highs[number] - 1 - extra
    dropped.update(chosen)
    starts, items = memoryview(start).cast("i"), memoryview(item).cast("i")
    kept = [
        option
        for option in range(model.n_options)
        if option not in dropped
        and (
            not used
            or used.isdisjoint(items[starts[option] : starts[option + 1]])
            or not clashes(model.entries(option))
        )
    ]
    return (Model(pack(lows), pack(highs), start, item, mark) if used else model).select(kept), kept
