"""The search's tuned numbers, each with its reason. None of them changes a verdict.

The shares of effort are in `plan.py`, each solver prices its own work, and a number that is compiled into a
kernel stands beside it. Efforts are in rough seconds of a fast core. Sizes of neighbourhoods are in tables.
"""

from typing import NamedTuple

# Prices.
STEP_EFFORT = 1.5e-9  # a step of the splitter's kernels
NUMPY_CELL_EFFORT = 1.2e-9  # a table cell that numpy reads
RANKED_CELL_EFFORT = 0.8e-9  # a cell of a row that a ranking keeps
READ_ROW_SHARE = 0.1  # of that, for a row that it only weighs
CONSISTENT_CELL_EFFORT = 1e-8  # a cell of the shortlists that are made arc consistent
ROWS_A_CALL = 400  # what a table's messages cost besides, in rows
TABLE_OPENING_EFFORT = 1e-5  # to lay a table's rows out for their first cut
NEIGHBOURHOOD_EFFORT = 3e-4  # to draw one
NEIGHBOURHOOD_TABLE_EFFORT = 6e-5  # to restate a table for a submodel, besides its clauses
SIDE_EFFORT = 1e-5  # likewise any other constraint
LOADED_CELL_EFFORT = 1e-6  # a cell of a whole formula
SOLUTION_EFFORT = 1e-3  # to decode a solution and exclude it
SIFTED_CELL_EFFORT = 6e-9  # to test one variable of a listed solution against one constraint
DIVE_EFFORT = 2e-4  # to set a dive up
DIVE_TABLE_EFFORT = 6e-6  # and for each table
DUAL_CELL_EFFORT = 2e-8  # a cell of a dual update
DUAL_CALL_CELLS = 4000  # what its calls of numpy cost besides, in cells

# Kinds of model.
SMALL_CELLS = 20_000  # up to here the whole formula loads sooner than the kernels do
LATTICE = 0.25  # the share of uncrossed variables from which tables are best cut down to their crossings
RARE = 0.05  # a term is sparse if no more than this share of its rows weigh anything

# Turns.
TURN = 0.05  # long enough to hide a message to a worker
SHORT_TURNS = 20  # a turn at cubes is at most this fraction of the effort so far, until it is a whole one
CLUSTER_TURN = 0.5  # long enough to hide Dask's overhead
ALONE_SECONDS = 0.2  # one worker's time before the others start: an easy fill needs no more
PRELUDE_EFFORT = 0.15  # before any worker starts
PRELUDE_CELLS = 30_000_000  # with larger tables, a first step might outlast a short time limit
SOLUTIONS_A_STEP = 200  # so that a long listing reaches the parent as it goes

USUAL_TABLES = 100  # a larger model takes longer to fill, so waits and patience grow in proportion

# When a strategy is promising, and so gets its boost.
CUBES_HOPE = 30.0  # cubes: if at their pace so far they would end within this effort
PATIENCE_A_TABLE = 0.03  # MaxSAT: until as much effort again as the last gain took, and this, brings none

# The effort with no new solution after which a search of a tighter model gives up.
SOFT_PATIENCE = 1.0  # most grids that can do without weak words are filled by then
TIER_PATIENCE = 15.0  # a soft tier is worth a long wait, but not an endless one
START_EFFORT = 1.0  # for the variables that a given solution leaves open


class Ranking(NamedTuple):
    """How lists are cut: see `lns/beliefs.py`."""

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
PLAIN_SHARPNESS = 0.7
MAX_LOG_PRIOR = 25.0  # keeps weights within range whatever the scores are
SCRAMBLE = 3.0  # the shape of the gamma distribution that messages start from, before sweeps
NOISE_OFFSETS = 4096  # one array of noise serves, read from any of so many places
# What undecided tables say is worked out once, from a sample of their rows.
BACKGROUND_ROWS = 1000
BACKGROUND_SHARPNESS = 0.2  # a flat prior makes more of the sample count
BACKGROUND_FLOOR = 1e-3
WORTH_NARROWING = 0.7  # presolve's domain replaces one that it cuts to this share

# Construction.
NEIGHBOURHOOD = 22  # about a corner
NEIGHBOURHOOD_GROWTH = 1.08  # at each failure
LARGEST_NEIGHBOURHOOD = 45
LARGEST_REST = 80  # a try at all that is left takes no more, so that large grids take linear time
NEIGHBOURHOOD_CONFLICTS = 1000  # a fresh ranking is a better bet than a longer search
HELD_DISTANCE = 1.5  # neighbourhoods spread over undecided tables first
BLAME = 12  # a larger core is no news about any one table
FAILURE_DECAY = 0.9  # what is left of recent blame after a failure
SUCCESS_DECAY = 0.3  # and after a success
# A sharp prior gives good words but can stall, so a table's is softened each time it has been blamed.
SOFTEN = 0.6
MOST_SOFTENINGS = 5
SOFT_PENALTY = 1.5  # what a row that breaks a soft literal loses of its log prior, however soft that is

# What "cheaply" means for rewards.
REWARD_CONFLICTS = 100  # in each neighbourhood
REWARD_EFFORT = 0.04  # to work in one row
REWARD_FAILURES = 8  # rows that could not be worked in, after which no more are tried

# Demands.
PLENTY = 3.0  # a clause that is expected to be met this many times over is left to the solver
GREED = 3.0  # the power of its merit by which a value is chosen
GREED_DECAY = 0.995  # for each set of choices that fails
FEW_ROWS = 100  # a choice that leaves a table this many rows has half its merit
DEMAND_PATIENCE = 0.15  # the effort before the choices are made again
DEMAND_PATIENCE_GROWTH = 1.1

# Repairs.
REPAIR_NEIGHBOURHOOD = 8  # to change one row, change little
REPAIR_GROWTH = 1.3  # up to the usual size
REPAIR_EFFORTS = (0.02, 0.25)  # for each table of a broken clause, in two rounds: one is mostly easy
REPAIR_EFFORT_A_TABLE = 0.025  # that all the failures to repair one solution may cost
REPAIR_ROUNDS = 4  # for each broken clause, since satisfying one may break another
REPAIR_BATCHES = 6  # into which many broken clauses are parted, between two counts of them
REPAIR_MEMORY = 40  # satisfied clauses that are kept in mind, since each costs every neighbourhood a little
REPAIR_FAILURES = 3  # solutions in a row, after which the rest would fail too
REPAIR_RIVALS = 20  # earlier solutions that a repaired one is kept from
REPAIR_BATCH = 20  # solutions a turn

# Upgrades.
UPGRADE_EFFORT_A_TABLE = 0.001  # twice as much gains a fifth more
UPGRADE_NEIGHBOURHOOD = 30
UPGRADE_KEEP = 40  # rows of each shortlist
UPGRADE_RETRY = 0.3  # what is left of a table's chance of being the centre, each time that it has been freed

# Long listings.
FRESH_SOLUTIONS = 20  # that are built from nothing, before any is varied
FRESH_EFFORT = 3.0  # after which one will do
VARY_NEIGHBOURHOOD = 14  # a smaller one seldom has another solution
VARY_TRIES = 3  # at each solution, in its turn
VARY_FAILURES = 20  # solutions in a row that give no new one, after which the other strategies go on

# Cubes.
# In a larger model, one search of it all keeps solving parts again for failures in others.
COMPACT_TABLES = 90
LEAF_ROWS_A_TABLE = 6  # a solver call costs hundreds of nodes, and a cube any larger is seldom worth one
LEAF_ROWS_UNSEEN = 8000  # more, if the splitter does not see every constraint
# Past either of these a leaf is split further, to keep a turn short.
LEAF_CONFLICTS = 20_000
LEAF_SOLUTIONS = 500
# A search for solutions goes by beliefs and failures from so many tables up. In a smaller model every table
# fails alike, and the search is mostly a refutation, which no order of values shortens.
GUIDED_TABLES = 30
# In a count whose rules reject nearly all that the kernels list, the solver competes with them.
LISTING_HEAD_START = 1.0
FASTER_BOOST = 16  # the part of whichever last closed more of the search for its effort


class Freshness(NamedTuple):
    """How closely a dive's messages follow the search: see `kernels/messages.py`."""

    sample: int  # about the most rows that a table reads
    beam: int  # a row counts only if it is within so many doublings of the heaviest
    far: int  # a table with this many rows does not send again
    stale: float  # any other does, once its rows have changed by this factor
    floor: float  # added to each message, because loops make beliefs too sure
    noise: float  # at 1, each value comes first as often as it is believed in


# Dives. The first ones look for good rows. Later, speed and variety find more solutions.
CAREFUL = Freshness(sample=1 << 40, beam=20, far=1 << 60, stale=1.2, floor=1e-5, noise=0.2)
HASTY = Freshness(sample=1000, beam=10, far=600, stale=2, floor=0.01, noise=0.3)
GUIDED = Freshness(sample=1000, beam=10, far=600, stale=2, floor=0.01, noise=0)  # for a complete search
DIVE_PATIENCE = 500  # failures, before they turn hasty
DIVE_SHARPNESS = (1.4, 1.0, 0.7, 0.45, 0.25, 0.1)  # the powers of the priors
DIVE_SOFTEN = 40  # failures of a table, at each doubling of which it takes the next power
DIVE_ROWS_A_TABLE = 8  # that the solver is handed at first; fewer after each cube that it refutes
DIVE_FAILS = 200  # that end a dive in the smallest neighbourhood; they grow with the root of its size
DIVE_CUTOFF = 0.001  # of the best value's belief, below which a value is skipped
DIVE_NEIGHBOURHOOD = 12
DIVE_GROWTH = 1.12
DIVE_RESTART = 1.5  # with demands: the neighbourhood, in whole models, at which they are met another way
FAILING = 0.03  # a table with this share of the worst one's recent failures is urgent
URGENCY = 30  # how much sooner its variables are decided
DIVE_SLACK = 1.05  # how much worse a dive may end and still be built on


class Ascent(NamedTuple):
    """How MaxSAT goes about one kind of objective."""

    whole: Ranking  # for a solution from nothing
    neighbourhood: Ranking
    sharpness: tuple[float, ...]  # drawn at random
    sizes: tuple[int, int]  # of a neighbourhood: at least the first, and below the second
    conflicts: int
    patience: float  # neighbourhoods without a gain, for each table, before it restarts
    construction: float  # the effort, for each table, that a restart may take


# Rare rows are found only by damped sweeps over whole lists, and a slow cut. Short lists win, since cores are
# then cheap.
SPARSE = Ascent(
    whole=Ranking(60, 50, opening=25_000, sweeps=7, shrink=0.8, damping=0.5, floor=1e-10, noise=0.35),
    neighbourhood=Ranking(45, 45, opening=5000, sweeps=3, shrink=0.68, damping=0.5, floor=1e-10, noise=0.45),
    sharpness=(0.8, 0.9, 1.0, 1.2),
    sizes=(26, 50),
    conflicts=2000,
    patience=0.15,
    construction=0.01,
)
# With fewer heavy rows than tables, several tables want each. With more, claims only drop good rows too soon.
SCARCE = SPARSE._replace(
    whole=SPARSE.whole._replace(opening=10_000, sweeps=3, sure=0.1),
    neighbourhood=SPARSE.neighbourhood._replace(sure=0.1),
)
# Where every row weighs something, the plain ranking serves, and a sharper prior soon stalls.
DENSE = Ascent(
    PLAIN, PLAIN, sharpness=(1.0, 1.4, 2.0), sizes=(14, 34), conflicts=1000, patience=2, construction=0.01
)
MOST_REFUSED = 100  # lazy soft clauses that are kept in mind, since each costs every neighbourhood a little
EVEN_CHANCE = 0.2  # of the mean loss, which every table has of being a neighbourhood's centre

# Proving optima.
ASCENT_CONFLICTS = 3000  # for each call of a linear search
FIRST_PROBE = 0.4  # the effort of a binary search's step, doubled each time round
ROOT_SWEEPS = 30  # of the dual bound, which gains little after these
CUBE_SWEEPS = 6  # likewise in each cube
# A sweep that leaves more than both of these shares is the last.
DUAL_SLACK_KEPT = 0.95
DUAL_ROWS_KEPT = 0.8
# The stride doubles if a pass costs less than the second multiple of the last, and again if under the first.
CHEAP_PASS = (1.5, 4.0)
DUAL_NEAR = 64  # in choosing a variable, a value that costs 1/64 of the slack counts for 1/e of a best one
SOLVER_ROWS = 2000  # a cube that other constraints than tables keep open goes to the solver at this size
MAX_STACK_BYTES = 1 << 29  # of open cubes, past which the solver takes over
