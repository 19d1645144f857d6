from fastpoly.search import SearchControl

def fill(
    cells: object,
    boolean: bool,
    start: int,
    slant: int,
    region: object,
    wrap: int,
    keys: tuple[int, int, bool] | None,
    control: SearchControl | None,
) -> int: ...
def fill_packed(
    cells: object, shape: tuple[int, int], row: int, col: int, slant: int, region: object
) -> None: ...
