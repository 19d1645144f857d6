"""Every constant that steers the choice of an engine. None changes an answer, or the meaning of a checkpoint.

Costs are in steps of about five nanoseconds.
"""

# Choosing between the backtracking engines
MOST_BITSET_WORDS = 1 << 24  # larger columns go to the sparse engine
LEAST_MEMORY = 8 << 20  # a memo may always take this; less would save nothing that shows

# Looking for an order to scan by
MOST_ORDERING_STEPS = 30_000_000  # a model that would take longer to order is not scanned
MOST_OPTIONAL_COUNTERS = 192  # more optional items than this must lie in the window
STEPS_PER_ORDER = 5_000_000  # a search must be this long to pay for trying one more order
TABLE_STEPS = 40  # for each pair of items: what laying out scans may cost
SURVEY_BEAM = 64  # the nodes of each depth that a first survey samples
STEPS_PER_BEAM = 16_000  # a search must be this long to pay for each sample of a closer survey
LEAST_CLOSER_BEAM = 128  # a closer survey with fewer samples would tell nothing new
WIDEST_BEAM = 1024  # the most samples of a closer survey

# Probing
TRIFLE = 500_000  # a search this short is not worth another probe
LEAST_TRUSTED_PROBE = 100_000  # a shorter walk says little about the whole
LONGEST_PROBE = 2_000_000  # no probe takes more
PROBE_SHARE = 100  # a probe takes one part in so many of the cheapest estimate
LIKELY_ERROR = 8  # the factor by which a first estimate may be out

# Comparing engines
MERGE_OVERHEAD = 2  # the cost of a merged state over that of an enumerated one
LISTING_OVERHEAD = 3  # the cost of listing by scan over that of counting by it
MOST_RECALLED = 0.75  # a walk whose memo gives more of its count than this is not divided among threads
OPTIONS_PER_COUNTER = 1.5  # states repeat where a solution has this many options for each counter
