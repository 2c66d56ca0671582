"""Clues that need no service: the bank's, and then WordNet's definitions."""

import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from xwsat.clues.bank import banked
from xwsat.clues.inflection import Form, conjugate, readings
from xwsat.clues.leaks import gives_away
from xwsat.clues.wordnet import Sense, phrases_with, senses
from xwsat.puzzle.letters import fold

# A clue's merit is the log of how often its sense is used, less these.
COMFORTABLE_LENGTH = 60
PER_EXTRA_CHARACTER = 0.03
PER_RANK = 0.5
FOR_A_NAME = 1.5  # or an abbreviation: WAS is seldom meant as more than one Washington
FOR_A_SYNONYM = 2.0
FOR_A_BROADER_TERM = 4.0
FOR_A_MARK = 0.7
FOR_BAD_TASTE = 3.0
FOR_AN_INFLECTION = 1.0  # a word with senses of its own, such as NEWS, is seldom meant as a form of another

MAX_LIKENESS = 0.7  # to the answer, of a word in a clue of one or two

_SEXUAL = re.compile(r"\b(sex (appeal|with)|sexual\w*|prostitut\w+|rap(e|ed|es)|genital\w*|bosom|lewd)\b")
# Never used: these sneer at people, or have a word that has changed since WordNet was written.
_DEMEANING = re.compile(
    r"\b(malicious|scolding|domineering|seductive|evil-looking|aggressive|lascivious|shrewish|spiteful)\b"
    r".{,25}\bwoman\b|\bwoman who\b.*\bseductive|dismissive term"
    r"|^kind of (woman|girl|(\w+ )?[A-Z]\w+an)$"
    r"|\b(Eskimos?|oriental|gay|crippled?|savages|primitive (people|tribe)s?|the race of)\b"
)


def _is_symbol(sense: Sense) -> bool:
    return len(sense.spelling) <= 2 and sense.spelling.istitle() and "element" in sense.definition


def _is_abbreviation(sense: Sense) -> bool:
    return sense.spelling.isupper() or sense.spelling.endswith(".") or _is_symbol(sense)


def _respells(text: str, spelling: str) -> bool:
    """Whether a word of the text is nearly the headword, as "plough" is of PLOW and "incase" of ENCASE."""
    word, *others = (
        (fold(each) or "").replace("OUGH", "OW").replace("OO", "U") for each in (spelling, *text.split())
    )
    return any(SequenceMatcher(None, word, other).ratio() >= MAX_LIKENESS for other in others)


def _agreeing(text: str, sense: Sense, form: Form) -> str | None:
    """The text in this form, where changing its first word is sure to be enough."""
    head, space, rest = text.partition(" ")
    if sense.part != "v" or re.search(r",| (or|and|but)\b", text) or not head.isalpha():
        return None
    verb = conjugate(head.upper(), form) if senses(head.upper(), "v") else None
    return verb and verb.lower() + space + rest


def _wordings(sense: Sense) -> Iterator[tuple[float, str]]:
    definition = sense.definition.removeprefix("to " if sense.part == "v" else "")
    definition = re.sub(r"^(\w+) terms for", r"\1 term for", definition)
    # Examples follow a colon, and often name the word: "feline mammal ...: domestic cats".
    head, _, tail = definition.partition(": ")
    listing = sense.part == "n" and len(head) > len(tail) > 0 and not re.search(r" (by|of|including)$", head)
    for text in (head, definition) if listing else (definition,):
        yield -PER_EXTRA_CHARACTER * max(0, len(text) - COMFORTABLE_LENGTH), text
    yield from ((-FOR_A_SYNONYM, each) for each in sense.synonyms)
    if sense.kind and sense.part == "n":
        yield -FOR_A_BROADER_TERM, f"kind of {sense.kind}"
    elif sense.kind:
        yield -FOR_A_BROADER_TERM, f"{sense.kind} in a certain way"


def _merit(sense: Sense) -> float:
    return math.log1p(sense.uses) - PER_RANK * sense.rank - FOR_A_NAME * (not sense.spelling.islower())


def _inflected_senses(word: str) -> Iterator[tuple[Sense, Form]]:
    for base, part, form in readings(word):
        # Spelling alone would take OFFER for "more off", so a noun or verb is never read as a comparison.
        if part != "a" or not (senses(word, "n") or senses(word, "v")):
            yield from ((sense, form) for sense in senses(base, part))


def _best(rated: list[tuple[float, str]], limit: int) -> list[str]:
    ranked = (text for _, text in sorted(rated, key=lambda each: -each[0]) if text)
    return list(dict.fromkeys(ranked))[:limit]


def _clues(word: str, sense: Sense, form: Form | None) -> Iterator[tuple[float, str]]:
    if form and _is_symbol(sense):
        return
    merit = _merit(sense) - FOR_BAD_TASTE * bool(
        _SEXUAL.search(sense.definition) or _DEMEANING.search(sense.definition)
    )
    for bonus, text in _wordings(sense):
        if not text or _DEMEANING.search(text) or gives_away(text, sense.spelling):
            continue
        if text.count(" ") < 2 and _respells(text, sense.spelling):
            continue
        marks = ["abbr."] if _is_abbreviation(sense) else []
        if form and (agreeing := _agreeing(text, sense, form)):
            text = agreeing
        elif form:
            marks.append(form)
        clue = text[0].upper() + text[1:] + (f" ({', '.join(marks)})" if marks else "")
        if not gives_away(clue, word):
            yield merit + bonus - FOR_A_MARK * len(marks) - FOR_AN_INFLECTION * bool(form), clue


def _blanks(word: str) -> Iterator[tuple[float, str]]:
    """For a word that is known only as part of a phrase, as VERA is of "aloe vera"."""
    for sense in phrases_with(word):
        phrase = " ".join("___" if each.upper() == word else each for each in sense.spelling.split())
        clue = f"{phrase[0].upper()}{phrase[1:]}: {sense.definition}"
        if not (gives_away(clue, word) or _DEMEANING.search(clue)):
            yield _merit(sense) - PER_EXTRA_CHARACTER * len(clue), clue


def suggestions(word: str, limit: int = 8) -> list[str]:
    """Clues for a word, best first, without enumerations. None gives the word away, and there may be none."""
    word = fold(word) or ""
    return list(dict.fromkeys([*_from_bank(word), *dictionary_clues(word, limit)]))[:limit]


def _from_bank(word: str) -> tuple[str, ...]:
    return found.clues if (found := banked(word)) else ()


def dictionary_clues(word: str, limit: int = 8) -> list[str]:
    """WordNet's part of the suggestions, for a folded word."""
    rated = [clue for sense in senses(word) for clue in _clues(word, sense, None)]
    # HARDLY is not "in a hard way", so an adverb borrows its adjective's senses only as a last resort.
    borrowed = [each for each in _inflected_senses(word) if each[1] != "adverb" or not rated]
    rated += (clue for sense, form in borrowed for clue in _clues(word, sense, form))
    return _best(rated, limit) or _best(list(_blanks(word)) if word else [], limit)


def spelling(word: str) -> str:
    """How the bank or WordNet writes a folded word, or its headword; as one word wherever it has that too."""
    if found := banked(word):
        return found.spelling
    forms = [sense.spelling for sense in senses(word)]
    for base, part, _ in readings(word):
        for sense in senses(base, part):
            # A phrase inflects its last word, as in ICE CREAMS, or its first, as in RANG UP.
            head, tail = re.sub(r"[^ -]*$", "", sense.spelling), re.sub(r"^[^ -]*", "", sense.spelling)
            if word.endswith(folded := fold(tail) or ""):
                forms.append(word.removesuffix(folded) + tail)
            elif word.startswith(folded := fold(head) or ""):
                forms.append(head + word.removeprefix(folded))
    return min(forms, key=lambda form: len(re.findall("[ -]", form)), default=word)


def definitions(word: str, limit: int = 3) -> list[str]:
    """What a folded word or its headword most often means. Unlike a clue, a definition may hold the word."""
    rated = [(_merit(sense), sense.definition) for sense in senses(word)]
    rated += ((_merit(sense) - FOR_AN_INFLECTION, sense.definition) for sense, _ in _inflected_senses(word))
    return _best(rated, limit) or list(_from_bank(word)[:limit])
