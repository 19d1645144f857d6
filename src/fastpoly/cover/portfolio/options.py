"""Every constant that steers the choice of an engine. None changes an answer, or the meaning of a checkpoint.

Costs are in steps, each some nanoseconds.
"""

# Choosing between the backtracking engines
MOST_BITSET_WORDS = 1 << 24  # larger columns go to the sparse engine
LEAST_MEMORY = 8 << 20  # a memo may always take this; less would save nothing that shows

# Looking for an order to scan by
MOST_ORDERING_STEPS = 30_000_000  # a model that would take longer to order is not scanned
MOST_OPTIONAL_COUNTERS = 192  # more optional items than this must lie in the window
ORDER_STEPS_PER_ENTRY = 50  # a search must be this long to pay for trying one more order
TABLE_STEPS = 40  # for each pair of items: what laying out scans may cost
MOST_COMPARED_BYTES = 96 << 20  # no further order is tried once the tables of the others take more
SURVEY_BEAM = 64  # the nodes of each depth that a first survey samples
STEPS_PER_BEAM = 32_000  # a search must be this long to pay for each sample of a closer survey
CLOSER_MARGIN = 2  # an order that looks so many times as costly as the best gets no closer survey
WIDEST_BEAM = 4096  # the most samples of a closer survey
HUB_DEGREES = 4  # an item with so many times the median number of options belongs to no one place

# Probing
GRACE_SECONDS = 0.1  # of planning before a timeout counts, so that any call adds to a checkpoint
TRIFLE = 500_000  # a search this short is not worth another probe
LEAST_TRUSTED_PROBE = 100_000  # a shorter walk says little about the whole
LONGEST_PROBE = 2_000_000  # no probe takes more
PROBE_SHARE = 100  # a probe takes one part in so many of the cheapest estimate
LONGEST_REPEATING_SURVEY = 200_000  # where states repeat, the steps of a scan matter less
CLOSER_PROBE_SHARE = 16  # a walk that looks cheapest is probed again, for at most one part in so many
LIKELY_ERROR = 8  # the factor by which a first estimate may be out
LEAST_REFUTED = 10_000_000  # a longer count pays for seeking a short proof that there is no solution
MOST_UNSEEN_GAIN = 16  # a count is not taken to be more than so many times shorter than it looks
MOST_UNREFUTED_ENTRIES = 50_000  # in a larger model that proof is sought before any plan
LEAST_WALK_RIVAL = 4_000_000  # a walk is not sized up against a cheaper count

# Comparing engines
WALK_MARGIN = 1.5  # a walk must look so much cheaper than a scan, since its estimate errs low
LISTING_OVERHEAD = 4  # the cost of listing by scan over that of counting by it
MOST_RECALLED = 0.75  # a walk whose memo gives more of its count than this is not divided among threads
OPTIONS_PER_COUNTER = 1.5  # states repeat where a solution has this many options for each counter
NARROW_WINDOW = 26  # where states repeat, a window of no more bits is merged without a look at other ways
HOPELESS = 1e12  # past these steps only merging can help, if states repeat
CLUSTER_GAIN = 4  # what an executor's workers do for an enumeration over what they do for a merging count
FRONTIER_STEPS = 2  # for each move of the frontier engine
FRONTIER_PLAN_STEPS = 100  # for each entry: a shorter search does not pay for planning a frontier
LEAST_FRONT = 7  # pairs on a narrower front merge faster than their determinant is found

# The gain of merging over a scan. `python -m bench.fit_merging` fits the first two.
MERGING_BASE = -1.0  # its logarithm where no states are shared
MERGING_SLOPE = 2.4  # what that gains with the square root of the sharing that a probe foretells
USUAL_SHARING = 0.7  # what is assumed without a probe
LEAST_PROBED_PART = 0.05  # a probe is taken to have seen this much more of the scan than it has

# Ranking the orders of a merging count, beside their crowding. `python -m bench.fit_orders` fits both.
PATHS_WEIGHT = 0.05  # for each doubling of the steps of enumerating
WINDOW_WEIGHT = 0.15  # for each bit of the window

# Branching
MOST_BRANCHES = 128  # in one job
BRANCH_STEPS_PER_ENTRY = 6  # what planning a branch costs,
BRANCH_STEPS_PER_TABLE = 60  # and for each chunk of a scan's state at each position,
BRANCH_STEPS = 20_000  # and this much besides
BRANCH_PAYOFF = 3  # a branch must be expected to take so many times as long as planning it
MOST_AWKWARD_OPTIONS = 48  # a piece with no more is likely to be branched on
BRANCHING_PROBE_SHARE = 500  # and a probe then takes at most one part in so many of the whole scan
BRANCHING_GAIN = 6  # what branching on such a piece is expected to do for a scan
LONGEST_BRANCH_PROBE = 100_000  # no probe of a branch takes more
MOST_BRANCHING_STEPS = 20_000_000  # for planning all the branches of a count
MOST_BRANCHED_GAIN = 40  # if merging gains more than this, branches would each repeat most of its work
SHARING_BY_SIZE = 0.25  # a branch's sharing falls as this power of its part of the scan's steps
FEW_BRANCHES = 8  # with room for so many times more, the branches will be cut again
DEEPER_GAIN = 3  # and that is expected to gain this much
BRANCH_MARGIN = 1.3  # branches may look so much costlier than their whole, whose estimate errs lower
MERGED_BRANCH_MARGIN = 0.22  # but where states repeat, branches merge far less than they seem to
SAMPLED_BRANCHES = 3  # so many show whether the rest are worth planning
MOST_ORDERS = 96  # among which a branch chooses
ORDERS_PER_BRANCH = 6  # the most that it surveys
STEPS_PER_BRANCH_ORDER = 500_000  # a branch must be this long to pay for surveying one more order,
ORDER_PAYOFF = 12  # and so many times as long as planning it

# The race for one solution: turns
FIRST_TURN = 40_000  # an attempt's first turn; each later one is half as long again
LONGEST_TURN = 1_500_000  # and none is longer than this
TURN_OVERHEAD = 1_000  # what passing the turn on costs
STEPS_ALONE = 4_000_000  # a search that is over by then starts no thread
MOST_THREADS = 8  # there are seldom more attempts than this
RUSH = 16  # an attempt whose end is in sight gets so many times its share

# The race for one solution: what a step of each kernel is worth
LEARNING_RATE = 8  # clause learning
SEALING_RATE = 2.5  # striking out
SCALING_RATE = 1.5  # scaling
COUNTING_RATE = 2  # the effort of a count

# The race for one solution: shares of the steps
PREPARING_SHARE = 4  # striking out and weighing, which the best attempts wait for
WEIGHING_SHARE = 0.5  # the search for a weighted colouring, after that
RESIDUE_SHARE = 0.5  # the search for a modular colouring,
RESIDUE_DELAY = 4  # which waits so many times as long as the others that follow striking out
WALK_SHARE = 0.5  # a plain walk, of what striking out has left
LARGE_WALK_SHARE = 0.2  # the same, on a board of more than MOST_WALKED cells
LEAN_WALK_SHARE = 0.8  # the same, with only a beam beside it
RESTARTS_SHARE = 0.25  # short searches that put awkward pieces first
MANY_PIECES = 12  # with so many items that are no cells, beams widen slowly, and restarts hurry at first:
HURRIED_DIVES = 16  # for so many dives' steps,
LONGEST_HURRIED_DIVE = 5_000_000  # unless a dive is longer than this
LEARNING_SHARE = 0.6  # clause learning, in a tiling
GENERAL_LEARNING_SHARE = 2  # in a cover of unknown structure
BEAM_SHARE = 3  # beams and their mending
COUNT_SHARE = 0.3  # the count, while its end is out of sight
SURE_SHARE = 12  # a walk's, once a count has met a solution in the same tree
VALLEY_SHARE = 8  # the narrowest valley
PACKING_SHARE = 6  # bricks at sums of their sides
SYMMETRIC_SHARE = 2.4  # all symmetries together
BLOCKS_SHARE = 6  # on a large board
BLOCKS_AREA = 2_500  # the cells of that board; the share grows with them,
MOST_BLOCKS_GAIN = 2  # up to so many times as much
LISTER_GAIN = 1.25  # the listing engine's share grows by this factor with each solution that it did not find

# The race for one solution: with a seed
MOST_WALKED = 250  # with a seed, a problem with no more primary items begins with a random walk
STIR_OPTIONS = 4  # a larger one is stirred, in rounds of one patch for so many options of a solution
PLAIN_STEPS = 1_000  # for each primary item: the search by geometry for a solution to stir
MOST_STIRS = 8  # rounds
WELL_STIRRED = 0.15  # stirring ends when this part of the first solution is left
MOST_KEPT = 0.4  # it has failed if more is left after the last round
NARROW_BEAMS = 3  # and then so many beams go first
VARIED_STEPS = 60_000_000  # that they get to beat a solution that stirring has changed too little
NOISE_RANK = 200  # with a seed, each option's rank gains a random number below this
VARIETY_STEPS = 4_000  # for each item: how long a seed holds back the methods whose tilings repeat themselves

# The race for one solution: the count and the listing engine
PLANNING_STEPS = 20  # for each entry of a model: what choosing an engine costs
ORDERS_TRIED = 2  # of the owner's, in choosing an engine to list with
LONGEST_PLAN = 3_000_000  # the most that the clock runs before a count is planned,
WIDE_PLAN = 200  # or so much for each item and bit of the window, as laying out wide scans is slow
COUNT_RUSH = 48  # a count that hurries gets so many times its share
SHORT_COUNT = 6_000_000  # a count that is expected to take fewer steps hurries from the start
OPENING_WIDTH = 16  # of a beam that goes before such a count
OPENING_BEAMS = 9  # the most, each wider, that seek a solution which it has counted
COUNT_REACH = 12  # a count hurries if what it has left is at most so many times its clock
COUNT_MEMORY = 320 << 20  # bytes

# The race for one solution: proofs
SEALING_STEPS = 40  # the most, for each entry of the model
FIRST_ROUNDS = 24  # of scaling, before the weights are first used
FIRST_WEIGHING = 10_000_000  # or fewer, if they would take more steps than this
MOST_ROUNDS = 20_000  # after which no colouring is expected
REFUTING_STEPS = 20_000_000  # that why_not, or a long count, may spend in looking for one
RESIDUE_STEPS = 20  # for each entry and prime: what they may spend on a modular colouring
SETTLED_ERROR = 1e-4  # weights that change by less in a round are those of a fractional cover
STALLED = 0.85  # weighing hurries while half as many rounds again leave this much of its error
WILD_ERROR = 0.02  # or while its error is above this,
WILD_STEPS = 3_000_000  # for at most so many steps
STEPS_PER_FACT = 50_000  # probing hurries while it settles an option for every so many steps
MOST_CREDIT = 10_000_000  # steps for which probing may hurry on its past results
LONGEST_PAUSE = 15  # turns between two of probing

# The race for one solution: beams
LAYOUT_STEPS = 15  # for each pair of items: what finding a scan for such a cover may cost
EDGE_RANK = 64  # of one edge of the perimeter
PACE_RANK = 56  # of using a piece that is one use ahead of an even spread over the board
WEIGHT_RANK = 64  # of covering an item whose factor is twice as large
BLAME_RANK = 96  # what an item gains for each use that a beam still needed at its end
FIRST_WIDTH = 8  # the states in a layer of the first beam
WIDENING = 4  # each beam is so many times as wide as the one before
SLOW_WIDENING = 1.2  # or so many, where beams learn from each other which pieces are awkward
TAIL = 3  # one part in so many of a scan, the last, is searched so many times as widely
MENDING = 6  # the steps spent on mending a beam's best state, over those of the beam
MENDED_OPTIONS = 150  # far fewer if a solution has fewer options than this, as a patch is then much of it
MENDING_STEPS = 500  # and so many more for each position of the scan
LARGE_SET = 64  # with so many pieces, each used once, there is no mending
RIGID_PATCHES = 12  # mending ends after so many patches that a beam searches through without a cut
LEAST_PATCH = 24  # options that mending takes back
PATCH_SIZES = 2  # each twice the one before
PATCH_WIDTH = 1.5  # of a patch's beam, over one that costs a third as much as the whole scan's
PATCH_EDGE_RANKS = 16, 32, 64, 128  # a beam on a patch draws one of these as its EDGE_RANK,
PATCH_WEIGHTS = 1.0, 2.0, 3.0  # and one of these as a factor of its items' ranks;
PATCH_NOISE = 30  # and each option's rank gains a random number below this
HOLE_SLACK = 40  # positions by which a new beam's hole may be larger; in one step, half as many
BEAM_MEMORY = 320 << 20  # bytes; with the count's and the side problems', a race stays within 1 GiB

# The race for one solution: tilings
SIDE_MEMORY = 64 << 20  # of a beam on a block or a quotient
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
KEYSTONE_GAIN = 5  # a block that would complete the board gets so many times the steps
KEYSTONE_STEPS = 16_000_000  # and at least so many in a box whose pieces have no least number,
KEYSTONE_SIZE = 2.5  # where it may be so many times as large as the others of its round
MOST_KEYSTONES = 4  # that a round leaves open; the second gets half of the steps, and so on
PEELING_SHARE = 0.7  # beside 1 for the search for blocks
KEYSTONE_PEELING_SHARE = 0.2  # or this, where keystones do most of its work
PEELING_STEPS = 300  # for each cell of the board: what the rest of it gets in the first round
PATIENCE = 1_000_000  # for each cell of the board: how long peeling waits for a first block
CELL_STEPS = 100  # what a loop in Python costs for each cell or block
HEAD_START = 2_000  # cells of a board on which the attempts that need no model go first
HEAD_START_STEPS = 400  # and their steps, for each cell
