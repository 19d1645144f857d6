from fastpoly.search import SearchControl

def measure(
    labels: object,
    firsts: object,
    sizes: object,
    boxes: object,
    centroids: object,
    control: SearchControl | None,
) -> None: ...
