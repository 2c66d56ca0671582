"""Who runs when, and why.

A search is a fill (one solution or many), a count or an optimisation. It goes through up to three stages: it
finds solutions, improves the best one if there is an objective, and repairs what breaks a soft clause.
`PLAN`, at the end, has the strategies' roles in each. Every worker shares its effort among those that apply.

In a crossword, a table is a slot and its rows are the words that fit. A cube is a part of the search, with
some letters fixed. A soft literal asks that a slot take no weak word, a lazy soft clause that two entries be
no dupes, and a soft tier that there be, say, no slur. A row's prior says how good a word it is, and its
belief how well it also suits its crossings. The incumbent is an optimiser's best solution so far. The
splitter is our own search, which cuts a model into cubes. The kernels are our compiled loops. Effort is
counted work, in rough seconds.

The roles go by these facts about a job:

- `small`: a solver loads the whole model at once, as with a mini or a short list;
- `may_shortlist`, `may_split`: the settings allow shortlists, or cubes, and the model suits them;
- `lattice`: many letters are unchecked, as in a British grid;
- `sparse`: the objective rewards only rare rows, such as theme words. One of scores is dense;
- `targeted`: it rewards one letter in each cell, as staying near another fill does;
- `doubtful`: the caller thinks it as likely to have no solution as to have one;
- `scale`: how many times larger than usual it is, and at least 1;
- `settings.shares_cubes`: there is a checkpoint or a cluster;
- `graph.plain`: there is no rule but that tables cross, and take different rows.

No number here can change a verdict.
"""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from xwsat.search import soft, tuning
from xwsat.search.effort import Share
from xwsat.search.events import Events
from xwsat.search.exact import binary_search, branch_and_bound, cubes, linear_search, presolve, whole
from xwsat.search.job import Job
from xwsat.search.lns import construct, dive, improve, repair, vary
from xwsat.search.searcher import Searcher


class Takes(Enum):
    """What a strategy needs for a turn."""

    NOTHING = auto()
    CUBE = auto()  # one that is still to do
    SOLUTIONS = auto()  # some that wait to be repaired
    RECENT = auto()  # the last solutions that were given out, once there are enough


class Strategy(NamedTuple):
    name: str  # as a result's `decided_by` gives it
    run: Callable[[Searcher], Events]
    takes: Takes = Takes.NOTHING
    compiled: bool = False  # it needs the kernels
    hand_written: bool = False  # a result must say so if it found any of the solutions
    rough: bool = False  # it takes any row that fits, so better rows are swapped in before a fill is shown
    renews_waits: bool = False  # after each of its first few solutions, every strategy waits anew
    hurt_by_pauses: bool = False  # so it gets one endless turn when it has no rival


# Large neighbourhood search. None of these can rule a solution out.
SOFT = Strategy("soft", soft.run)  # a search of the tighter model in which every soft literal holds
# The solver, on the likeliest rows of a few tables.
SHORTLIST = Strategy("shortlist", construct.run, renews_waits=True)
# Short searches of our own, which follow beliefs.
DIVE = Strategy("dive", dive.run, compiled=True, hand_written=True, rough=True)
VARIATION = Strategy("variation", vary.run, Takes.RECENT)  # it solves part of a known solution again
MAXSAT = Strategy("maxsat", improve.run)  # the solver maximises a neighbourhood of the incumbent
REPAIR = Strategy("repair", repair.run, Takes.SOLUTIONS)  # it solves again round each broken soft clause
REPAIR_INCUMBENT = Strategy("repair of the best", repair.run_on_incumbent)  # likewise, losing no weight

# Exact methods. Only these give a count, a bound, or the verdict that there is no solution.
PRESOLVE = Strategy("presolve", presolve.run)  # arc consistency and Hall's condition
WHOLE = Strategy("whole", whole.run, hurt_by_pauses=True)  # the solver, on the whole model
# Our splitter, and the solver in the small cubes that it leaves.
CUBES = Strategy("cubes", cubes.run, Takes.CUBE, compiled=True, hand_written=True, rough=True)
LINEAR_SEARCH = Strategy("linear search", linear_search.run)  # the solver, asked for ever better solutions
BINARY_SEARCH = Strategy("binary search", binary_search.run)  # plain searches, each at one level
BRANCH_AND_BOUND = Strategy("branch and bound", branch_and_bound.run)  # with a bound by dual decomposition

ByJob = float | Callable[[Job], float]

# A wait below 0 puts a strategy ahead of the others.
HEAD_START = -1  # it runs alone for its first unit of effort
ALWAYS_FIRST = -math.inf  # it has every turn that it can use, until it gives up


class Role(NamedTuple):
    """Of a strategy's roles in a stage, the first that applies counts. The order also breaks ties."""

    strategy: Strategy
    when: Callable[[Job], object] = lambda job: True
    part: ByJob = 1  # its share of a worker's effort, relative to the others' parts
    wait: ByJob = 0  # the effort that a rival with a part of 1 gets before its first turn
    workers: float = math.inf  # how many of the workers run it
    boost: float = 1  # multiplies its part while it is gaining or, for cubes, should end soon

    def share(self, job: Job) -> Share:
        part = self.part(job) if callable(self.part) else self.part
        wait = self.wait(job) if callable(self.wait) else self.wait
        return Share(part, wait)


def scaled(wait: float) -> ByJob:
    """A very large model is not hard just because the shortlist has yet to get round all of it."""
    return lambda job: wait * job.scale


def presolves(job: Job) -> bool:
    return job.settings.recipe.presolve


def needs_whole(job: Job) -> bool:
    """The whole formula of a large model takes seconds to load, so cubes are the usual complete method."""
    if not job.may_split:
        return True
    if job.settings.shares_cubes:  # only cubes can be stored, or sent to a cluster
        return False
    if job.small:
        return True
    # The splitter sees only tables, so a rule on top of them is best refuted by a solver that has it all.
    return not job.counting and not job.graph.plain


def loading_effort(job: Job) -> float:
    """Loading the whole formula is one long step, so it waits until that is within its share."""
    return job.table_cells * tuning.LOADED_CELL_EFFORT


def may_dive(job: Job) -> bool:
    """A dive leaves the solver almost nothing, so none runs if a backend, recipe or solver was asked for."""
    return job.settings.automatic and job.may_shortlist and job.may_split and not job.small


def fair_try(job: Job) -> float:
    """What the solver gets before any dive. With few rows, propagation prunes hard and dives pay sooner."""
    for_one_solution = max(0.2, 1e-7 * job.table_cells)
    solutions = min(job.wanted or 1, tuning.FRESH_SOLUTIONS)
    part_of_budget = 0.3 * job.budget
    return min(for_one_solution * solutions, part_of_budget)


def is_compact(job: Job) -> bool:
    """Whether it is about a 15x15 or less, and the splitter sees all its rules."""
    return len(job.graph.tables) <= tuning.COMPACT_TABLES and job.graph.plain


def avoids_weak_rows(job: Job) -> bool:
    return bool(job.model.soft_literals) and job.may_shortlist


def lists_many(job: Job) -> bool:
    """Whether there are many solutions to find, of a model that is much more than one neighbourhood."""
    is_large = not job.small and len(job.graph.tables) > 2 * tuning.VARY_NEIGHBOURHOOD
    return job.may_shortlist and is_large and (job.wanted or 0) > tuning.FRESH_SOLUTIONS


def is_theme_on_lattice(job: Job) -> bool:
    return job.sparse and job.lattice


def solver_can_prove(job: Job) -> bool:
    """Whether linear search is worth running beside, or in place of, branch and bound.

    The dual bound is the stronger on a dense objective, but it sees no constraint other than tables.
    """
    recipe = job.settings.recipe
    return job.sparse or job.has_clauses_or_sums or not recipe.split or recipe.backend == "cpsat"


def dual_can_prove(job: Job) -> bool:
    return job.settings.recipe.split and not job.sparse


def proof_part(job: Job) -> float:
    """The hope of proving an optimum falls with the square of the size, from ten tables up."""
    hope = min(1, 10 / max(1, len(job.graph.tables))) ** 2
    return max(0.08, 5 * hope)


def proof_wait(job: Job) -> float:
    return loading_effort(job) / min(1, proof_part(job))


def has_lazy_soft_clauses(job: Job) -> bool:
    return bool(job.model.lazy_soft_clauses and job.graph.tables)


# To find solutions. The shortlist fills nearly every ordinary grid, and the others are for when it does not.
FINDING = (
    # A solution is given out only once it has been repaired, so none is kept waiting.
    Role(REPAIR, wait=ALWAYS_FIRST),
    # Most grids can do without weak words, so the search for such a solution goes first. For an optimiser it
    # then goes on beside the others. For a fill it gives up after about a second with no new solution.
    Role(SOFT, lambda job: avoids_weak_rows(job) and job.optimising, wait=HEAD_START),
    Role(SOFT, avoids_weak_rows, wait=ALWAYS_FIRST),
    # A long listing of a large model varies what it has. Cubes are as quick, but ignore the priors.
    Role(VARIATION, lists_many, wait=ALWAYS_FIRST),
    # Presolve refutes most grids that a typed entry has spoiled. But on a large model, an easy solution
    # costs less than a pass over every table.
    Role(PRESOLVE, lambda job: presolves(job) and job.small, wait=HEAD_START, workers=1),
    Role(PRESOLVE, lambda job: presolves(job) and (job.may_shortlist or job.may_split), wait=0.1, workers=1),
    Role(PRESOLVE, presolves, wait=HEAD_START, workers=1),
    # On a small model the whole formula is quick, and the shortlist gets one try, for its better words.
    Role(SHORTLIST, lambda job: job.may_shortlist and job.small, part=0.1),
    Role(SHORTLIST, lambda job: job.may_shortlist),
    # The whole formula is the complete method where cubes will not do. It is at its best on a lattice, whose
    # tables are cut down to their crossings and load at once.
    Role(
        WHOLE,
        lambda job: needs_whole(job) and whole.recipe_for(job).crossed_only,
        part=2,
        wait=lambda job: 0.05 * job.scale if job.may_shortlist else 0,
        workers=1,
    ),
    Role(WHOLE, lambda job: needs_whole(job) and job.may_shortlist, wait=loading_effort, workers=1),
    Role(WHOLE, needs_whole, workers=1),
    # Cubes are the only method that refutes a large open grid, and the best at a 15x15 with stacks of long
    # entries. In a larger grid they seldom find a solution, so their part is small until it is boosted. Where
    # the whole formula runs they wait, as it mostly ends first. A checkpoint or a cluster has only cubes, so
    # for those they never wait.
    Role(CUBES, lambda job: job.may_split and job.small and needs_whole(job), wait=0.5, boost=16),
    Role(CUBES, lambda job: job.may_split and (job.small or not job.may_shortlist), boost=16),
    # A model that is in doubt is mostly refuted within a few thousand nodes, if at all.
    Role(
        CUBES,
        lambda job: job.may_split and job.doubtful,
        part=0.3,
        wait=lambda job: 0.1 * (job.scale - 1),
        boost=16,
    ),
    Role(CUBES, lambda job: job.may_split and job.settings.shares_cubes, part=0.15, boost=16),
    Role(
        CUBES,
        lambda job: job.may_split and job.lattice and needs_whole(job),
        part=0.15,
        wait=scaled(2),
        boost=16,
    ),
    Role(CUBES, lambda job: job.may_split and is_compact(job), part=3, wait=0.3, boost=4),
    Role(CUBES, lambda job: job.may_split, part=0.15, wait=scaled(0.3), boost=16),
    # The last resort, and the best at a large grid that is hard in several places.
    Role(DIVE, lambda job: may_dive(job) and is_compact(job), wait=fair_try),
    Role(DIVE, may_dive, part=3, wait=fair_try),
)

# To count. Only exact methods run, since no other can tell that it has met every solution. A count gives no
# solution out, and so repairs none.
COUNTING = (
    Role(PRESOLVE, lambda job: presolves(job) and job.may_split and not job.small, wait=0.1, workers=1),
    Role(PRESOLVE, presolves, wait=HEAD_START, workers=1),
    Role(WHOLE, needs_whole, workers=1),
    # A solver lists solutions slowly, so even on a small model the kernels soon join in.
    Role(CUBES, lambda job: job.may_split and needs_whole(job), wait=0.05, boost=16),
    Role(CUBES, lambda job: job.may_split, boost=16),
)

# To improve the incumbent, and prove the optimum.
IMPROVING = (
    # One weak word outweighs all else, so the search for a solution without any goes on until it has one.
    Role(SOFT, avoids_weak_rows, part=5),
    # For theme words on a lattice the solver beats the neighbourhoods even at finding solutions, and has
    # mostly ended before they start. Each of its workers holds the whole model.
    Role(LINEAR_SEARCH, is_theme_on_lattice, workers=4),
    # Elsewhere one worker tries for a proof, by either method or both.
    Role(LINEAR_SEARCH, solver_can_prove, part=proof_part, wait=proof_wait, workers=1),
    # A target can mostly be met but for a few variables, and then the dual bound settles it at once.
    Role(
        BRANCH_AND_BOUND,
        lambda job: dual_can_prove(job) and job.targeted,
        part=proof_part,
        wait=lambda job: HEAD_START / proof_part(job),  # a whole unit of effort, whatever its part
        workers=1,
    ),
    Role(BRANCH_AND_BOUND, dual_can_prove, part=proof_part, workers=1),
    # MaxSAT finds nearly every improvement, so it gets most of the effort while they keep coming. For theme
    # words on a lattice it is only a fallback.
    Role(MAXSAT, lambda job: job.may_shortlist and is_theme_on_lattice(job), part=0.15, wait=6),
    Role(MAXSAT, lambda job: job.may_shortlist, boost=10),
    # Early incumbents are soon replaced, and not worth repairing.
    Role(REPAIR_INCUMBENT, has_lazy_soft_clauses, part=0.2, wait=0.3, workers=1),
)

# Where the objective is one level, such as the lowest score, the search at each level is a fill of its own.
RAISING_A_LEVEL = (Role(BINARY_SEARCH),)


class JobKind(Enum):
    FILL = auto()
    COUNT = auto()
    OPTIMISE = auto()
    OPTIMISE_A_LEVEL = auto()


class Stage(Enum):
    FINDING = auto()
    IMPROVING = auto()  # from an optimiser's first solution on
    REPAIRING = auto()  # once enough has been found, or the optimum is proved


PLAN: dict[tuple[JobKind, Stage], tuple[Role, ...]] = {
    (JobKind.FILL, Stage.FINDING): FINDING,
    (JobKind.FILL, Stage.REPAIRING): (Role(REPAIR),),
    (JobKind.COUNT, Stage.FINDING): COUNTING,
    (JobKind.OPTIMISE, Stage.FINDING): FINDING,
    (JobKind.OPTIMISE, Stage.IMPROVING): IMPROVING,
    (JobKind.OPTIMISE, Stage.REPAIRING): (Role(REPAIR_INCUMBENT, has_lazy_soft_clauses),),
    (JobKind.OPTIMISE_A_LEVEL, Stage.FINDING): RAISING_A_LEVEL,
    (JobKind.OPTIMISE_A_LEVEL, Stage.IMPROVING): RAISING_A_LEVEL,
    (JobKind.OPTIMISE_A_LEVEL, Stage.REPAIRING): (Role(REPAIR_INCUMBENT, has_lazy_soft_clauses),),
}
STRATEGIES = {role.strategy.name: role.strategy for roles in PLAN.values() for role in roles}


def kind_of(job: Job) -> JobKind:
    if job.optimising:
        return JobKind.OPTIMISE_A_LEVEL if binary_search.is_level(job.model) else JobKind.OPTIMISE
    return JobKind.COUNT if job.counting else JobKind.FILL


def roles_for(job: Job, stage: Stage) -> dict[str, Role]:
    """For each strategy that runs, by its name, the role that applies."""
    chosen: dict[str, Role] = {}
    for role in PLAN[kind_of(job), stage]:
        if role.strategy.name not in chosen and role.when(job):
            chosen[role.strategy.name] = role
    return chosen


def credited(earlier: str | None, latest: str | None) -> str | None:
    """The strategy that a result names, of two that had a part in it. Hand-written search is never hidden."""
    strategy = STRATEGIES.get(earlier or "")
    return earlier if strategy and strategy.hand_written else latest or earlier
