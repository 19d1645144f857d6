from fastpoly.search import Watch

def measure(
    labels: object, firsts: object, sizes: object, boxes: object, centroids: object, watch: Watch | None
) -> None: ...
