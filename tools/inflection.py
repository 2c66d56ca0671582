"""English plurals and verb forms, for the words of a phrase that inflect."""

import re

_IRREGULAR = """
bear bore borne, beat beaten, become became, begin began begun, bend bent, bet, bid, bind bound,
bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred, bring brought, build built,
burst, buy bought, cast, catch caught, choose chose chosen, cling clung, come came, cost, creep crept, cut,
deal dealt, dig dug, do did done, draw drew drawn, drink drank, drive drove driven, eat ate eaten,
fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown,
forget forgot, freeze froze frozen, get got, give gave given, go went gone, grind ground, grow grew grown,
hang hung, have had, hear heard, hide hid hidden, hit, hold held, hurt, keep kept, kneel knelt,
know knew known, lay laid, lead led, leave left, lend lent, let, lie lay, light lit, lose lost, make made,
mean meant, meet met, partake partook, pay paid, put, quit, read, rid, ride rode, ring rang,
rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, set,
shake shook shaken, shed, shine shone, shoot shot, show showed shown, shrink shrank, shut, sing sang,
sink sank sunk, sit sat, sleep slept, slide slid, sling slung, slink slunk, speak spoke spoken, speed sped,
spend spent, spin spun, spit spat, split, spread, spring sprang, stand stood, steal stole stolen,
stick stuck, sting stung, stink stank, strike struck, string strung, swear swore sworn, sweep swept,
swim swam, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
throw threw thrown, thrust, tread trod, upset, wake woke, wear wore worn, weave wove, weep wept, win won,
wind wound, wring wrung, write wrote written
"""
_PASTS = {verb: pasts for verb, *pasts in map(str.split, _IRREGULAR.split(","))}
_STRESSED_LAST = (
    "admit", "begin", "commit", "control", "defer", "excel", "forget", "occur", "refer", "submit", "upset",
)  # fmt: skip
_PLURALS = {
    "child": "children", "foot": "feet", "half": "halves", "hero": "heroes", "knife": "knives",
    "leaf": "leaves", "life": "lives", "loaf": "loaves", "man": "men", "mouse": "mice", "potato": "potatoes",
    "salesman": "salesmen", "shelf": "shelves", "stomach": "stomachs", "tech": "techs", "thief": "thieves",
    "tomato": "tomatoes", "tooth": "teeth", "wife": "wives", "wolf": "wolves", "woman": "women",
}  # fmt: skip


def plural(noun: str) -> str:
    return _PLURALS.get(noun) or _with_s(noun)


def verb_forms(verb: str) -> list[str]:
    """The third person, the present participle, and the past forms that differ from the verb."""
    doubles = verb in _STRESSED_LAST or re.fullmatch("(s?qu|[^aeiou]*)[aeiou][^aeiouwxy]", verb)
    stem = verb + verb[-1] if doubles else verb
    third = {"do": "does", "go": "goes", "have": "has", "whiz": "whizzes"}.get(verb) or _with_s(verb)
    participle = re.sub("(?<=[^eoy])e$", "", re.sub("ie$", "y", stem)) + "ing"
    regular = re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
    return [third, participle, *_PASTS.get(verb, [regular])]


def _with_s(word: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "ie", word) + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")
