"""The units of format 1 that no later format has."""


def frontier_layers(unit: tuple[int, ...], n_levels: int) -> list[tuple[int, int, int, int]]:
    """The level, limbs, length and records of each layer in a unit of "frontier-1".

    The unit starts with the level being read, and the limbs in a weight depend on the level.
    """
    levels = list(unit[1::3])
    if len(unit) % 3 != 1 or levels != sorted(set(levels)):
        raise ValueError("the layers are incomplete or out of order")
    if unit[0] >= n_levels or max(levels, default=0) > unit[0] + 1:
        raise ValueError("a layer is out of range")
    return [(unit[n], unit[n] // 32 + 1, unit[n + 1], unit[n + 2]) for n in range(1, len(unit), 3)]
