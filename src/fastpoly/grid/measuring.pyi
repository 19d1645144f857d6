from fastpoly.search import SearchControl

def measure(
    labels: object,
    firsts: object,
    sizes: object,
    boxes: object,
    centroids: object,
    control: SearchControl | None,
) -> None: ...
def count_shared(a: object, b: object, first: int, stop: int, shared: object) -> None: ...
def list_contacts(a: object, b: object, first: int, stop: int, pairs: object) -> int: ...
