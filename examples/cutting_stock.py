"""For a workshop: the parts of most worth that can be cut from a sheet with two flaws in it.

Run it as: python examples/cutting_stock.py
"""

import fastpoly as fp

SHEET = fp.rect(7, 9) - [(2, 3), (5, 6)]
WORTH = {"2x3": 7, "L5": 6, "T4": 4}


def main() -> None:
    tiling = fp.Tiling(SHEET, {"2x3": (0, 4), "L5": (0, 5), "T4": fp.ANY}, gaps=True)
    best = tiling.maximize(WORTH, timeout=60)
    assert best is not None  # the empty sheet is a solution
    print(best.solution)
    print(f"worth {best.value}, and no cut is worth more than {best.bound}")


if __name__ == "__main__":
    main()
