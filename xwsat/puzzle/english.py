"""What simplemma's English dictionary leaves out.

It gives a word one lemma, so a form that is also a noun, such as LEFT or TIMING, stands alone there.
"""

from collections.abc import Callable

Lookup = Callable[[str], str | None]  # as `Lemmas.get`

# Model-written: each form, and the words that it is a form of.
_LISTED = """
    BENT:BEND BIT:BITE BORE:BEAR BORN:BEAR BOUND:BIND BROKE:BREAK DOVE:DIVE DRUNK:DRINK FELT:FEEL GONE:GO
    GROUND:GRIND LEFT:LEAVE ROSE:RISE SHOT:SHOOT THOUGHT:THINK WON:WIN WOUND:WIND WORSE:BAD WORST:BAD
    AXES:AXE,AX,AXIS BASES:BASE,BASIS CALVES:CALF,CALVE HALVES:HALF,HALVE LEAVES:LEAF,LEAVE LIVES:LIFE,LIVE
    SHELVES:SHELF,SHELVE CONS:CON KIWIS:KIWI MULES:MULE DATA:DATUM ARES:ARES SOS:SOS
"""
_FORMS = dict(pair.split(":") for pair in _LISTED.split())


def lemmas(word: str, lookup: Lookup) -> list[str]:
    if word in _FORMS:
        return [word, *_FORMS[word].split(",")]
    if found := lookup(word):
        return found.split()
    if found is None and len(word) > 3 and word[-1] == "S" != word[-2]:
        return [word, word[:-1]]  # a name's plural, such as OREOS
    if word.endswith("ING") and len(root := word[:-3]) > 1:
        # The verb's other forms show which it is: TAPING goes with TAPED, and WRITING with WRITES.
        for ending in ("ED", "ES", "S") if len(root) > 3 else ("ED",):
            if verbs := {root, f"{root}E", root[:-1]}.intersection((lookup(root + ending) or "").split()):
                return [word, *verbs]
    return [word]
