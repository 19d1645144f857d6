from fastpoly.search import SearchControl

def label(
    cells: object,
    boolean: bool,
    background: bytes | None,
    slant: int,
    labels: object,
    wrap: int = 0,
    control: SearchControl | None = None,
) -> int: ...
