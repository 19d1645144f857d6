"""The constants that several methods in this folder share. None changes a value or a proof."""

TURN = 100_000  # steps
SOLVED_RESIDUAL = 1e-4  # the relaxation is taken no further
FAR_DISCOUNT = 6  # a method whose work looks futile gets so many times fewer steps
