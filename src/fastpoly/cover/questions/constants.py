"""Every constant that steers the methods in this folder. None changes a count, a value or a proof."""

LEAST_MEMORY = 8 << 20  # a question may always take this many bytes

# Diagrams
SHORT_WALK = 200_000  # a model that is counted within these steps is not worth ordering for a scan
NARROW_WINDOW = 40  # with no more bits than this, a scan whose states repeat beats any walk
