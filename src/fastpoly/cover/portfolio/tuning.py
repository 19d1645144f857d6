"""The constants that several methods of the portfolio share. None changes an answer. Costs are in steps."""

COUNT_SHARE = 0.3  # of the count, while its end is out of sight
RESTARTS_SHARE = 0.25
RESOLVING_DELAY = 1_000_000  # the most, before further solutions are sought by forbidding options
MANY_PIECES = 12  # with so many items that are no cells, beams widen slowly, and restarts hurry at first

# With a seed
MOST_WALKED = 250  # primary items; a smaller problem begins with a random walk, and a larger is perturbed
NARROW_BEAMS = 3  # that go first if perturbation fails,
VARIED_STEPS = 60_000_000  # and what they get to beat the fallback
NOISE_RANK = 200  # each option's rank in a beam gains a random number below this
VARIETY_STEPS = 4_000  # for each item: how long a seed holds back the methods whose tilings repeat themselves

# Beams
EDGE_RANK = 64  # of one edge of the perimeter
PACE_RANK = 56  # of using a piece that is one use ahead of an even spread over the board
WEIGHT_RANK = 64  # of covering an item whose factor is twice as large
BLAME_RANK = 96  # what an item gains for each use that a beam still needed at its end
FIRST_WIDTH = 8  # the states in a layer of the first beam
WIDENING = 4  # each beam is so many times as wide as the one before
SLOW_WIDENING = 1.2  # or so many, where beams learn from each other which pieces are awkward
TAIL = 3  # one part in so many of a scan, the last, is searched so many times as widely
LNS_SHARE = 6  # the steps of large-neighbourhood search from a beam's best state, over those of the beam
LNS_OPTIONS = 150  # far fewer if a solution has fewer options than this, as a patch is then much of it
LNS_STEPS = 500  # and so many more for each position of the scan
RIGID_PATCHES = 12  # LNS ends after so many patches that a beam searches through without a cut
LEAST_PATCH = 24  # options that LNS takes back
PATCH_SIZES = 2  # each twice the one before
PATCH_WIDTH = 1.5  # of a patch's beam, over one that costs a third as much as the whole scan's
PATCH_EDGE_RANKS = 16, 32, 64, 128  # a beam on a patch draws one of these as its EDGE_RANK,
PATCH_WEIGHTS = 1.0, 2.0, 3.0  # and one of these as a factor of its items' ranks;
PATCH_NOISE = 30  # and each option's rank gains a random number below this
HOLE_SLACK = 40  # positions by which a new beam's hole may be larger; in one step, half as many
