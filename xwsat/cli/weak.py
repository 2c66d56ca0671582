"""The entries of a fill that its constructor should look at."""

from xwsat.puzzle.fill import Fill

WEAK_SCORE = 30
_SHOWN = 20


def weak_entries(fill: Fill) -> str | None:
    scored = [(entry.score, entry) for entry in fill.entries if entry.score is not None]
    weak = [
        f"{entry.slot.id} {entry.word} ({score:g})"
        for score, entry in sorted(scored, key=lambda pair: pair[0])
        if score < WEAK_SCORE
    ]
    more = f" and {len(weak) - _SHOWN} more" if len(weak) > _SHOWN else ""
    return f"entries that score under {WEAK_SCORE}: {', '.join(weak[:_SHOWN])}{more}" if weak else None
