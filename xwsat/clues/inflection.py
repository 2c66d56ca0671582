"""English inflection, over folded words: from a form to its headword, and from a verb to its forms."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from xwsat.clues.wordnet import irregular_bases, senses, with_irregular_plurals

Form = Literal["plural", "third person", "past", "-ing form", "comparative", "superlative", "adverb"]

MAX_VERB = 15  # letters
_ENDINGS: dict[str, dict[str, Form]] = {
    "n": {"S": "plural"},
    "v": {"S": "third person", "ED": "past", "ING": "-ing form"},
    "a": {"ER": "comparative", "EST": "superlative"},
}
# Verbs whose past is not made with -ED. WordNet lists forms, and leaves out those that equal their base.
_STRONG_VERB = re.compile(
    "(BE|BREAST|BROAD|FOR|FORE|IN|MIS|OFF|OUT|OVER|RE|UN|UNDER|UP|WITH)?"
    "(BE|BEAR|BEAT|BEND|BET|BID|BIND|BITE|BLEED|BLOW|BREAK|"
    "BREED|BRING|BUILD|BURST|BUY|CAST|CATCH|CHOOSE|CLING|COME|COST|CREEP|CUT|DEAL|DIG|DO|DRAW|DRINK|DRIVE|EAT|"
    "FALL|FEED|FEEL|FIGHT|FIND|FLEE|FLING|FLY|FREEZE|GET|GIN|GIVE|GO|GRIND|GROW|HANG|HAVE|HEAR|HIDE|HIT|HOLD|"
    "HURT|KEEP|KNOW|LAY|LEAD|LEAVE|LEND|LET|LIE|LIGHT|LOSE|MAKE|MEAN|MEET|PAY|PUT|QUIT|READ|RID|RIDE|RING|"
    "A?RISE|RUN|SAKE|SAY|SEE|SEEK|SELL|SEND|SET|SHAKE|SHED|SHINE|SHOOT|SHRINK|SHUT|SING|SINK|SIT|SLAY|SLEEP|"
    "SLIDE|SLING|SLIT|SPEAK|SPEND|SPIN|SPLIT|SPREAD|SPRING|STAND|STEAL|STICK|STING|STINK|STRIDE|STRIKE|STRING|"
    "SWEAR|SWEEP|SWIM|SWING|TAKE|TEACH|TEAR|TELL|THINK|THROW|THRUST|TREAD|A?WAKE|WEAR|WEAVE|WEEP|WIN|WIND|"
    "WRING|WRITE)"
)
_ALSO_WEAK = {"COST", "HANG", "LIE", "LIGHT", "RELAY", "RING", "SHINE", "WAKE", "WEAVE", "WIND"}
_PLURALS = {"PERSON": "PEOPLE", "CHILD": "CHILDREN", "MAN": "MEN", "WOMAN": "WOMEN"}


class Inflected(NamedTuple):
    base: str
    part: str
    form: Form


def with_ending(base: str, ending: str) -> str:
    """The regular spelling: CARRY and ED make CARRIED, STOP and ING make STOPPING."""
    if ending == "S":
        if re.search("[^AEIOU]Y$", base):
            return f"{base[:-1]}IES"
        return f"{base}ES" if re.search("([SXZ]|[CS]H|^[DG]O)$", base) else f"{base}S"
    doubled = f"{base}{base[-1]}{ending}"
    listed = any(listed_base == base for _, listed_base in irregular_bases(doubled))
    if listed or re.fullmatch("[^AEIOU]*[AEIOU][^AEIOUWXY]", base):
        return doubled
    if ending == "ING":
        return re.sub("(?<=.[^EOY])E$", "", re.sub("IE$", "Y", base)) + ending
    return re.sub("(?<=[^AEIOU])Y$", "I", base).removesuffix("E") + ending


def _spells(base: str, ending: str, word: str) -> bool:
    """Whether `word` is a fair spelling: the regular one, or one like HEROES or TRAVELED."""
    if ending == "ED" and _STRONG_VERB.fullmatch(base) and base not in _ALSO_WEAK:
        return False
    if ending == "S" and base.endswith("O") and len(base) > 3 and word == f"{base}ES":
        return True
    # These may take the ending with no change: STOMACHS, TRAVELED.
    last_letters = ("CH",) if ending == "S" else ("L", "S", "P")
    if word == base + ending and len(base) > 4 and base.endswith(last_letters):
        return True
    return word == with_ending(base, ending)


def _irregular_form(word: str, part: str) -> Form:
    if part == "n":
        return "plural"
    if part == "v":
        if word.endswith("ING"):
            return "-ing form"
        return "third person" if word.endswith("S") else "past"
    return "superlative" if word.endswith("ST") else "comparative"


def _candidates(word: str) -> Iterator[Inflected]:
    irregular = irregular_bases(word)
    if word not in ("AM", "ARE", "WAS"):  # their endings say nothing of their form
        yield from (Inflected(base, part, _irregular_form(word, part)) for part, base in irregular)
    if word.endswith("MEN") and len(word) > 4:
        yield Inflected(f"{word[:-3]}MAN", "n", "plural")
    if word.endswith("LY") and senses(word, "r"):
        cut = word.removesuffix("LY")
        yield from (Inflected(base, "a", "adverb") for base in (cut, f"{cut}LE", re.sub("I$", "Y", cut)))
    for part, endings in _ENDINGS.items():
        # WordNet lists a word as its own base to say that it is not inflected: ARCHER is not "more arch".
        if (part, word) in irregular:
            continue
        for ending, form in endings.items():
            if word.endswith(ending):
                cut = word.removesuffix(ending)
                for base in (cut, f"{cut}E", cut[:-1], f"{cut[:-1]}Y", f"{cut[:-2]}Y", f"{cut[:-1]}IE"):
                    if len(base) > 1 and _spells(base, ending, word):
                        yield Inflected(base, part, form)


def _phrasal(word: str) -> Iterator[Inflected]:
    """A phrasal verb inflects its first word: RANG UP is a form of RING UP."""
    for cut in range(2, min(len(word) - 1, MAX_VERB)):
        for verb, part, form in _candidates(word[:cut]):
            phrases = senses(verb + word[cut:], "v") if part == "v" and verb != word[:cut] else []
            if any(sense.spelling.upper().startswith(f"{verb} ") for sense in phrases):
                yield Inflected(verb + word[cut:], "v", form)


def readings(word: str) -> list[Inflected]:
    """The ways in which a word is an inflected form of one of WordNet's headwords."""
    found = [each for each in _candidates(word) if each.base != word and senses(each.base, each.part)]
    return list(dict.fromkeys(found or _phrasal(word)))


def plural(noun: str) -> str | None:
    """None where it is in doubt: WordNet lists both MICE for MOUSE and BRETHREN for BROTHER."""
    if noun in _PLURALS:
        return _PLURALS[noun]
    if noun in with_irregular_plurals() or noun.endswith(("MAN", "FISH", "SHEEP", "DEER", "CRAFT", "S")):
        return None
    return with_ending(noun, "S")


def conjugate(verb: str, form: Form) -> str | None:
    """The verb in this form, or None where that is in doubt: a strong verb has two past forms."""
    if verb in ("BE", "HAVE") and form == "third person":
        return "IS" if verb == "BE" else "HAS"
    if form == "past" and _STRONG_VERB.fullmatch(verb):
        return None
    ending = {its_form: ending for ending, its_form in _ENDINGS["v"].items()}[form]
    return f"{verb}ES" if ending == "S" and verb.endswith(("DO", "GO")) else with_ending(verb, ending)
