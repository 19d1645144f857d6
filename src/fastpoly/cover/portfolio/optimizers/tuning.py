"""Every constant that steers the methods in this folder. None changes a count, a value or a proof."""

LEAST_MEMORY = 8 << 20  # a question may always take this many bytes

# Optima. Methods take turns, and the next is the one that has paid least: its steps times its toll.
TURN = 100_000  # steps
PYTHON_STEPS = 60  # what one pass of a loop in Python is worth
COST_BITS = 30  # small costs are scaled up to about this size, so that prices can be fine fractions of them
LEAST_FRACTION_BITS = 16  # and larger ones by at least this, if they then fit
SOLVED_RESIDUAL = 1e-4  # the relaxation is taken no further
PRICING_GROWTH = 1.5  # its prices are passed on whenever its steps have grown by this factor
WORTHWHILE_RISE = 0.03  # of the gap: a tariff whose floor is that much higher replaces the one in use
ORDERS_COMPARED = 3  # a scan takes the narrowest of the first few that the caller offers
FIRST_BEAM, FIRST_SIEVE = 4, 100  # widths
SIEVE_GROWTH = 6  # from one width to the next; a beam's doubles
RANK_BITS = 16  # a beam sees a typical cost as about this large
EDGE_RANKS = (1 / 32, 1 / 128, 1 / 16)  # of a typical cost: what an edge of perimeter weighs, in turn
BEAM_TOLL = 2  # its steps are slower than a sieve's, and it has mostly done its work early
FAR_SLACK = 8  # a sieve with more slack than so many typical costs is far from a proof
FAR_TOLL = 6  # what it then pays; the relaxation never pays more
TIRING_STEPS = 1000  # the relaxation's toll rises by 1 in so many steps, as it has less to gain
BRANCHING_TOLLS = (2, 10)  # where a scan is possible, and where the caller has offered one
NEARLY_BRANCHED = 0.02  # branching that has got this far pays no toll
LOADING_TOLLS = (8, 1)  # without counted items, and with them
LARGEST_KNAPSACK, MOST_KINDS = 1024, 64  # positions, and kinds of option, beyond which no loads are listed
LOAD_BYTES = 640  # what an unfinished load takes, at most
MENDING_TOLLS = (1, 8)  # where no scan is possible, and where one is
MENDING_DELAY = 1_000_000  # a shorter search does without
FIRST_PATCH = 8.0  # the options that mending takes out
PATCH_GROWTH = 1.1  # more by this factor after a search that ends, and otherwise fewer
MENDING_NODES = 100  # of that search, beyond one for each option of the patch
AIMING_DELAY = 2_000_000  # a shorter search does without
AIMING_TOLL, MOST_AIMING_TOLL = 0.5, 4  # for each value between the floor and the best, and in all
LEAST_AIMING_MEMORY = 256 << 20  # not every method of the race can be held to a budget
