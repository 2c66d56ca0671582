"""Every tuned number of the search, with its reason. None of them changes a verdict.

Efforts are in rough seconds of a fast core. Sizes of patches are in tables.
"""

from typing import NamedTuple

# Prices. Each solver has its own.
STEP_EFFORT = 1.5e-9  # a step of the splitter's kernels
RANKED_CELL_EFFORT = 1.2e-9  # a table cell that a ranking reads
ROWS_A_CALL = 150  # what a table's messages cost besides, in rows
TABLE_OPENING_EFFORT = 3e-5  # to find a table's rows that fit
PATCH_EFFORT, PATCH_TABLE_EFFORT = 3e-4, 6e-5  # to draw a patch; and to restate a table, besides its clauses
SIDE_EFFORT = 1e-5  # likewise any other constraint
LOADED_CELL_EFFORT = 1e-6  # a cell of a whole formula
SOLUTION_EFFORT = 1e-3  # to decode a solution and exclude it
DIVE_EFFORT, DIVE_TABLE_EFFORT = 2e-4, 6e-6  # to set a dive up
DUAL_CELL_EFFORT, DUAL_CALL_CELLS = 2e-8, 4000  # a cell of a dual update, and numpy's calls in cells

# Kinds of model.
SMALL_CELLS = 20_000  # up to here the whole formula loads sooner than the kernels do
LATTICE = 0.25  # the share of uncrossed variables from which tables are best cut down to their crossings
RARE = 0.05  # a term is sparse if no more than this share of its rows weigh anything

# Turns.
TURN = 0.05  # long enough to hide a message to a worker
SHORT_TURNS = 20  # a turn at cubes is at most this fraction of the effort so far, until it is a whole one
CLUSTER_TURN = 0.5  # long enough to hide Dask's overhead
ALONE_SECONDS = 0.2  # one worker's time before the others start: an easy fill needs no more
SOLUTIONS_A_STEP = 200

# Shares: see `strategy.Share`.
PRESOLVE_WAIT = 0.1  # most grids are filled by then
SOFT_LEAD = 1.0  # most grids that can do without weak words are filled by then
SOFT_PART = 5.0  # beside an optimiser, since one weak word outweighs all else
SMALL_SHORTLIST_PART = 0.1  # one try, for good words; the whole formula is quick
LATTICE_PART, LATTICE_WAIT = 2.0, 0.05  # the solver is at its best on a lattice
CUBES_PART, CUBES_WAIT = 0.15, 0.3  # beside shortlists they seldom find a solution, and only rule one out
CUBES_HOPE, CUBES_BOOST = 30.0, 16.0  # if they promise to end within this effort, their part is multiplied
SMALL_CUBES_WAIT, SMALL_COUNT_WAIT = 0.5, 0.05  # the whole formula goes first; but it counts slowly
LATTICE_CUBES_WAIT = 2.0
# The solver's fair try. The fewer the rows, the harder propagation prunes, and the sooner dives pay.
DIVE_WAIT_A_CELL, LEAST_DIVE_WAIT = 1e-7, 0.2
DIVE_PART = 3.0  # on long lists they do as well as the shortlist, and on short ones much better
FAIR_TRY = 0.3  # of a limited effort, it is no more than this
MOST_SOLVERS = 4  # that each hold a whole model
MAXSAT_BESIDE_SOLVER, MAXSAT_WAIT = 0.15, 6.0  # on a lattice the solver has mostly ended by then
PROOF_PART, PROVABLE_TABLES, LEAST_PROOF_PART = 5.0, 10, 0.08  # it falls with the square of the size
MAXSAT_BOOST, PATIENCE_A_TABLE = 10.0, 0.03  # until as much effort again, and this, has brought no gain
MEND_PART, MEND_WAIT = 0.2, 0.3  # beside an optimiser, which soon replaces its early solutions
START_EFFORT = 1.0  # for the variables that a given solution leaves open


class Ranking(NamedTuple):
    """How lists are cut: see `beliefs.py`."""

    keep: int  # rows of a table that the solver gets
    easy_keep: int  # the same, in a try at all that is left
    opening: int  # rows after the first cut
    sweeps: int  # over those, before any other cut
    shrink: float  # at each further cut
    damping: float  # the part of a message that stays
    floor: float  # of a message: no value is ruled out because a short list lacks it
    noise: float  # the deviation of what is added to the log priors
    sure: float = 0  # unless 0, the belief in a row at which a table claims it from its rivals


# Longer lists succeed more often, but past 60 rows the solver's cost grows faster than that. A higher
# floor lets near misses crowd out the few true ways through a tight spot.
PLAIN = Ranking(60, 30, opening=2500, sweeps=0, shrink=0.6, damping=0, floor=1e-10, noise=0.15)
MAX_LOG_PRIOR = 25.0  # keeps weights within range whatever the scores are
SCRAMBLE = 3.0  # the shape of the gamma distribution that messages start from, before sweeps
NOISE_OFFSETS = 4096  # one array of noise serves, read from any of so many places
# What undecided tables say, from a sample of their rows. A flat prior makes more of a sample count.
BACKGROUND_ROWS, BACKGROUND_SHARPNESS, BACKGROUND_FLOOR = 1000, 0.2, 1e-3
WORTH_NARROWING = 0.7  # presolve's domain replaces one that it cuts to this share

# Patches.
PATCH, PATCH_GROWTH, LARGEST_PATCH = 22, 1.08, 45  # about a corner; it grows with each failure
MENDING_PATCH, MENDING_GROWTH = 8, 1.3  # to change one row, change little
EASY_PATCH = 80  # a try at all that is left takes no more, so that large grids take linear time
PATCH_CONFLICTS = 1000  # a fresh ranking is a better bet than a longer search
HELD_DISTANCE = 1.5  # patches spread over undecided tables first
BLAME = 12  # a larger core is no news about any one table
FAILURE_DECAY, SUCCESS_DECAY = 0.9, 0.3  # of recent blame
# A sharp prior gives good words but can stall, so a table's is softened each time it has been blamed.
SOFTEN, MOST_SOFTENINGS = 0.6, 5
SOFT_PENALTY = 1.5  # what a row that breaks a soft literal loses of its log prior, however soft that is
PLAIN_SHARPNESS = 0.7
REWARD_CONFLICTS = 100  # what "cheaply" means

# Demands.
PLENTY = 3.0  # a clause that is expected to be met this many times over is left to the solver
GREED = 3.0  # the power of its merit by which a value is chosen
FEW_ROWS = 100  # a choice that leaves a table this many rows has half its merit
DEMAND_PATIENCE, DEMAND_PATIENCE_GROWTH = 0.15, 1.1  # before the choices are made again

# Mending.
MEND_EFFORTS = 0.02, 0.25  # for each way to lift one objection: one of them is mostly easy
MEND_EFFORT_A_TABLE = 0.025  # that all the failures to mend one solution may cost
MEND_ROUNDS = 4  # for each objection, since lifting one may raise another
MEND_FAILURES = 3  # solutions in a row, after which the rest would fail too
MEND_RIVALS = 20  # earlier solutions that a mended one is kept from, since they lie near it

# Cubes.
LEAF_ROWS_A_TABLE = 6  # a solver call costs hundreds of nodes, and a cube any larger is seldom worth one
LEAF_ROWS_UNSEEN = 8000  # more, if the splitter does not see every constraint
LEAF_CONFLICTS, LEAF_SOLUTIONS = 20_000, 500  # past either a cube is split further, to keep a turn short


class Freshness(NamedTuple):
    """How closely a dive's messages follow the search: see `kernels/messages.py`."""

    sample: int
    far: int
    stale: float
    floor: float
    noise: float


# Dives. The first look for good rows. After so many failures, speed and variety find more solutions.
CAREFUL = Freshness(sample=1 << 40, far=1 << 60, stale=1.2, floor=1e-5, noise=0.2)
HASTY, DIVE_PATIENCE = Freshness(sample=1000, far=600, stale=2, floor=0.01, noise=0.3), 500
DIVE_SHARPNESS = (1.4, 1.0, 0.7, 0.45, 0.25, 0.1)  # the powers of the priors
DIVE_SOFTEN = 40  # failures of a table, at each doubling of which it takes the next power
DIVE_ROWS_A_TABLE = 8  # that the solver is handed at first; fewer after each cube that it refutes
DIVE_FAILS = 100  # that end a dive in the smallest patch; they grow with the root of its size
DIVE_CUTOFF = 0.01  # of the best value's belief, below which a value is skipped
DIVE_PATCH, DIVE_PATCH_GROWTH = 12, 1.12
DIVE_RESTART = 1.5  # with demands, the patch's size, in models, at which they are met another way
URGENCY, TROUBLED = 30, 0.03  # how much sooner a table is decided, with this share of the worst's failures
DIVE_SLACK = 1.05  # how much worse a dive may end and still be built on


class Ascent(NamedTuple):
    """How MaxSAT goes about one kind of objective."""

    whole: Ranking  # for a solution from nothing
    patch: Ranking
    sharpness: tuple[float, ...]  # drawn at random
    sizes: tuple[int, int]  # of a patch, from and below
    conflicts: int
    patience: float  # patches without a gain, for each table, before it starts afresh
    construction: float  # the effort, for each table, that a fresh start may take


# Rare rows are found only by damped sweeps over whole lists, and a slow cut. Short lists win, since cores are
# then cheap.
SPARSE = Ascent(
    whole=Ranking(60, 50, opening=25_000, sweeps=7, shrink=0.8, damping=0.5, floor=1e-10, noise=0.35),
    patch=Ranking(45, 45, opening=5000, sweeps=3, shrink=0.68, damping=0.5, floor=1e-10, noise=0.45),
    sharpness=(0.8, 0.9, 1.0, 1.2),
    sizes=(26, 50),
    conflicts=2000,
    patience=0.15,
    construction=0.01,
)
# With fewer heavy rows than tables, several tables want each. With more, claims only drop good rows too soon.
SCARCE = SPARSE._replace(
    whole=SPARSE.whole._replace(opening=10_000, sweeps=3, sure=0.1), patch=SPARSE.patch._replace(sure=0.1)
)
# Where every row weighs something, the plain ranking serves, and a sharper prior soon stalls.
DENSE = Ascent(
    PLAIN, PLAIN, sharpness=(1.0, 1.4, 2.0), sizes=(14, 34), conflicts=1000, patience=2, construction=0.01
)
MOST_REFUSED = 100  # objections that are kept in mind, since each costs every patch a little
EVEN_CHANCE = 0.2  # of the mean loss, which every table has of being a patch's centre

# Proving optima.
ASCENT_CONFLICTS = 3000  # for each call of a linear search
FIRST_PROBE = 0.4  # the effort of a binary search's step, doubled each time round
ROOT_SWEEPS, CUBE_SWEEPS = 30, 6  # of the dual bound; it gains little after these
DUAL_SLACK_KEPT, DUAL_ROWS_KEPT = 0.95, 0.8  # a sweep that leaves more than both is the last
CHEAP_PASS = (
    1.5,
    4.0,
)  # a pass under either multiple of the last one's cost doubles the goal's step
DUAL_NEAR = 64  # in choosing a variable, a value that costs 1/64 of the slack counts for 1/e of a best one
SOLVER_ROWS = 2000  # a cube that other constraints than tables keep open goes to the solver at this size
MAX_STACK_BYTES = 1 << 29  # of open cubes, past which the solver takes over
