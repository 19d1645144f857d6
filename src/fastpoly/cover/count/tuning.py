"""The constants that steer the choice of an engine. None changes an answer, or the meaning of a checkpoint.

Costs are in steps.
"""

LEAST_MEMORY = 8 << 20  # a memo or a diagram may always take this; less would save nothing that shows

# Looking for an order to scan by
ORDER_STEPS_PER_ENTRY = 50  # a search must be this long to pay for trying one more order
MOST_COMPARED_BYTES = 96 << 20  # no further order is tried once the tables of the others take more
HUB_DEGREES = 4  # an item with so many times the median number of options belongs to no one place
SURVEY_BEAM = 64  # the nodes of each depth that a first survey samples
STEPS_PER_BEAM = 32_000  # a search must be this long to pay for each sample of a closer survey
CLOSER_MARGIN = 2  # an order that looks so many times as costly as the best gets no closer survey

# Probing
GRACE_SECONDS = 0.1  # of planning before a timeout counts, so that any call adds to a checkpoint
SHORT_SEARCH = 500_000  # a search this short is not worth another probe
LEAST_TRUSTED_PROBE = 100_000  # a shorter walk says little about the whole; a branch gets no longer one
LONGEST_PROBE = (
    2_000_000  # no probe takes more, and planning all the branches of a count at most ten times as much
)
PROBE_SHARE = 100  # a probe takes one part in so many of the cheapest estimate
LIKELY_ERROR = 8  # the factor by which a first estimate may be out
LEAST_REFUTED = 10_000_000  # a longer count pays for seeking a short proof that there is no solution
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
LEAST_FRONT = 7  # pairs on a narrower front merge faster than their determinant is found

# The gain of merging over a scan. `python -m bench.fit_merging` fits the first two.
MERGING_BASE = -1.0  # its logarithm where no states are shared
MERGING_SLOPE = 2.4  # what that gains with the square root of the sharing that a probe foretells
LEAST_PROBED_PART = 0.05  # a probe is taken to have seen this much more of the scan than it has

# Ranking the orders of a merging count, beside their crowding. `python -m bench.fit_orders` fits both.
PATHS_WEIGHT = 0.05  # for each doubling of the steps of enumerating
WINDOW_WEIGHT = 0.15  # for each bit of the window

# Tree decompositions, and CDCL as presolve
NARROWER = 0.75  # a decomposition is used if its width is at most this part of the bits of a scan's state
WIDEST_TREE = 32  # a wider one is of no use
TRUSTED_COST = (
    1e10  # a decomposition only gets a probe against a lower estimate, and is chosen over a higher one
)
RIVAL_SHARE = 4  # that probe takes one part in so many of the estimate,
LONGEST_RIVAL = 200_000_000  # and at most so many steps, as does CDCL
LEAST_DEPTH = (
    40  # options in a solution; with fewer, backtracking loses little to CDCL or to the frontier engine
)
LEARNING_SHARE = 16  # CDCL takes one part in so many of the estimate
LEAST_SCANNED_COMPONENT = 200  # options; a smaller component is walked before a scan is laid out

# Branching
MOST_BRANCHES = 128  # in one job
BRANCH_STEPS_PER_ENTRY = 6  # what planning a branch costs,
BRANCH_STEPS_PER_TABLE = 60  # and for each chunk of a scan's state at each position,
BRANCH_STEPS = 20_000  # and this much besides
BRANCH_PAYOFF = 3  # a branch must be expected to take so many times as long as planning it
MOST_CONSTRAINED_OPTIONS = 48  # a piece with no more is likely to be branched on
BRANCHING_GAIN = 6  # what branching on such a piece is expected to do for a scan
MOST_BRANCHED_GAIN = 40  # if merging gains more than this, branches would each repeat most of its work
SHARING_BY_SIZE = 0.25  # a branch's sharing falls as this power of its part of the scan's steps
DEEPER_GAIN = 3  # what cutting the branches again is expected to gain, where there is room for that
BRANCH_MARGIN = 1.3  # branches may look so much costlier than their whole, whose estimate errs lower
MERGED_BRANCH_MARGIN = 0.22  # but where states repeat, branches merge far less than they seem to
SAMPLED_BRANCHES = 3  # so many show whether the rest are worth planning
MOST_ORDERS = 96  # among which a branch chooses
ORDERS_PER_BRANCH = 6  # the most that it surveys

# Listing
LISTING_ALONE = 16_000_000  # steps after which a listing looks for a quicker way,
LISTING_GROWTH = 4  # and again whenever they have grown by this factor,
BARREN_STEPS = 3_000  # while it takes more than these for each solution
FEW_SOLUTIONS = 1_000  # beyond the first so many,
MOST_REMEMBERED = 100_000  # and has found no more solutions than this
BYTES_PER_LISTING_STEP = 4  # what a diagram of the whole may take, for each step so far
LISTING_MEMORY = 256 << 20  # bytes; the most that any diagram may
