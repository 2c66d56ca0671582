"""The options that say how to search, and for how long."""

from click import Choice, FloatRange, IntRange, Option

from xwsat.cli.bundle import bundle
from xwsat.cli.deadline import enforce
from xwsat.cli.output import note
from xwsat.cli.progress import open_watch
from xwsat.settings import BACKENDS, MODES, Settings

_SETTINGS = (
    Option(["--backend"], type=Choice(BACKENDS), default="auto", help="Which kind of solver searches."),
    Option(["--encoding"], metavar="NAME_OR_FILE", help="A recipe; `xwsat encodings` lists them."),
    Option(["--solver"], metavar="NAME", help="A PySAT solver, or the path of a SAT solver's binary."),
    Option(["--shortlist/--no-shortlist"], default=None, help="Try each slot's likeliest words first."),
    Option(["--split/--no-split"], default=None, help="Split the whole problem into cubes."),
    Option(["--jobs"], type=IntRange(1, 1024), metavar="N", help="Cores to use.  [default: all]"),
    Option(["--seed"], type=IntRange(0), default=0, metavar="N", help="Another seed gives another fill."),
    Option(["--mode"], type=Choice(MODES), default="words", help="How the reference backend searches."),
    Option(
        ["--trace"],
        is_flag=True,
        callback=lambda _, __, wanted: note if wanted else None,
        help="Print the reference backend's placements and retreats.",
    ),
)

settings_options = bundle("settings", Settings, *_SETTINGS)
# For the commands that are one complete search, which can be stored or shared out.
long_run_options = bundle(
    "settings",
    Settings,
    *_SETTINGS,
    Option(["--checkpoint"], metavar="FILE", help="Keep the search's state here, and resume from it."),
    Option(["--scheduler"], metavar="tcp://HOST:PORT", help="Send the cubes to this Dask cluster."),
)
watch_option = bundle(
    "watch",
    lambda timeout: enforce(open_watch(timeout)),
    Option(["--timeout"], type=FloatRange(0), metavar="SECONDS", help="Give up after this long."),
)
