from fastpoly.search import Watch

def label(
    cells: object,
    boolean: bool,
    background: bytes | None,
    slant: int,
    labels: object,
    wrap: int = 0,
    watch: Watch | None = None,
) -> int: ...
