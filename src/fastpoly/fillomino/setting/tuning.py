"""Every heuristic constant of the generator. Work is in its kernels' own units, of about eight steps each."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """How the kernel searches. Costs are in clues."""

    window: int = 16
    """The most groups in a window."""
    changes: int = 8
    """Tried in a window, for each of its groups."""
    temperature: float = 0.25
    """A change may raise the cost by about this much."""
    size_weight: float = 1.0
    """The cost of a chi-square of 1 in the sizes of the regions."""
    hidden_weight: float = 2.0
    """The same for the number of hidden regions."""
    hidden_share: float = 0.15
    """Of the regions, at best; 0 forbids them."""
    residual_weight: float = 0.0
    """With a pattern: the cost of a candidate that the deductions cannot strike."""
    difficulty_bonus: float = 1.5
    """Taken off the cost while a window needs the strongest deductions in use."""
    most_blanks: int = 30
    """These are tried in a window only if the weaker ones leave at most so many blanks."""


FOR_PATTERNS = Tuning(window=24, size_weight=0.4, hidden_weight=0.3, residual_weight=0.09)
PATTERN_TEMPERATURES = (0.5, 0.35, 0.7)  # drafts take these in turn
FORBIDDEN_HIDDEN_WEIGHT = 3.0  # the cost of a hidden region where there may be none

SIZE_ODDS = (225, 204, 173, 155, 110, 62, 26, 12, 6)  # from the smallest size up, near the published mix
LARGER_SIZE_ODDS = 4

EASY_PASSES = 6  # of the first search. They are several times cheaper than with stronger deductions.

# Forced removal: a clue is dropped by force, and the solution is fitted to the rest. It gains more than further passes
# would, but only on a small board.
FOR_FORCED_REMOVAL = Tuning(
    window=25, changes=4, temperature=0.15, size_weight=0.8, hidden_weight=1.5, residual_weight=0.05
)
FORCED_REMOVAL_CELLS = 150  # the most
FORCED_REMOVAL_DRAFTS = 2  # the first so many
FORCED_REMOVAL_SHARE = (
    0.46,
    0.37,
    0.34,
)  # by difficulty: it stops when no more of the cells than this are clues
FORCED_REMOVAL_WORK = (15_000, 35_000, 36_000)  # by difficulty: or after this much for each cell

LAST_PASSES = 8  # at most, with the deductions asked for, while weaker ones still finish the puzzle
LAST_CHANGES = 2
BONUS_PASS_CELLS = 300  # on a larger board, such a pass is made only if need be
# Up to this size, a hard puzzle has no clue left that even a far-reaching trial can spare.
THOROUGH_CELLS = 400

RESTART_CONFLICTS = 20_000  # before a first solution is begun afresh
RESTART_WORK = 40_000_000  # what that counts as
PATTERN_PASSES = 150  # passes over one draft

# When to give up: after this many drafts, or this much work.
LEAST_DRAFTS, DRAFT_CELLS = 10, 20_000  # a board gets DRAFT_CELLS // (cells + 10) drafts, if that is more
WORK_PER_CELL, WORK_PER_SQUARED_CELL = 4_000_000, 40_000  # whichever gives less
