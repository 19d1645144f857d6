"""The constants that steer the methods of this folder. None changes an answer. Costs are in steps."""

LEAN_AREA = 400  # a smaller block is left to a walk and a beam
NUMBERING_STEPS = 30_000  # what setting up a small tiling costs
VALLEY_STEPS = 300_000  # the shortest of the restarted searches
PACKING_STEPS = 12  # for each entry: what listing bricks at sums of their sides costs
MOST_PACKING_ENTRIES = 2_000_000  # a longer list is not made
MOST_SYMMETRIES = 3  # that are tried
QUOTIENT_STEPS = 1_500  # for each placement: what building a quotient costs
LONGEST_QUOTIENT = 30_000_000  # a quotient that would take longer is not built
LEAST_BLOCKED = 150  # cells of a board that is worth cutting into blocks
PLENTY = 4  # pieces of one kind that can be shared among blocks
FIRST_BLOCK = 72  # the cells of the largest block of the first round; two rounds double it
BLOCK_STEPS = 500_000  # that a block gets in the first round; each round doubles them
RETRY_GAIN = 1.5  # a block is tried again only with so many times the steps
COMPLETING_GAIN = 5  # a block that would complete the board gets so many times the steps
COMPLETING_STEPS = 16_000_000  # and at least so many in a box whose pieces have no least number,
COMPLETING_SIZE = 2.5  # where it may be so many times as large as the others of its round
MOST_COMPLETING = 4  # that a round leaves open; the second gets half of the steps, and so on
PEELING_SHARE = 0.7  # beside 1 for the search for blocks
COMPLETING_PEELING_SHARE = 0.2  # or this, where completing boxes do most of its work
PEELING_STEPS = 300  # for each cell of the board: what the rest of it gets in the first round
PATIENCE = 1_000_000  # for each cell of the board: how long peeling waits for a first block
CELL_STEPS = 100  # what a loop in Python costs for each cell or block
HEAD_START = 2_000  # cells of a board on which the methods that need no model go first
HEAD_START_STEPS = 400  # and their steps, for each cell
