"""How much a newspaper's solver would like each entry, where 50 is acceptable.

These rules give at most 60: the marks above that are for the lively entries in tools/entries.
A fill favours an entry by about exp(score / 6), so six points make it nearly three times as likely.
"""

import math
import re
from collections.abc import Iterable, Iterator

from inflection import plural, verb_forms
from lexicon import DIALECTS, Listed, Sense, WordNet

WORDS = {10: 58, 20: 58, 35: 56, 40: 55, 50: 52, 55: 42, 60: 41, 70: 28, 80: 18}
NAMES = {10: 54, 20: 54, 35: 52, 40: 50, 50: 29, 55: 27, 60: 25, 70: 14, 80: 10}
ABBREVIATIONS = {10: 46, 20: 46, 35: 44, 40: 41, 50: 33, 55: 33, 60: 22, 70: 12, 80: 8}
UNLISTED = 10  # in WordNet alone
ROMAN = 25
_SMALL_WORD_USES = 500  # particles and articles have more
_NUMERAL = re.compile(r"M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_TAXON = re.compile(r"(sub|super)?(genus|family|order|class|phylum|division|kingdom|tribe) [A-Z]")
_EUPHEMISM = re.compile(r"sexual|urine|feces|excrement|orgasm|prostitut")
_DULL = re.compile(r"(ed|ing|ly|ness|[st]ions?|ments?|ity)$")
_NATIONAL = re.compile(r"an? (native|inhabitant|member|resident|person|follower|believer)\b")
_ANIMALS, _PLANTS, _BODY, _PEOPLE, _SUBSTANCES = 5, 20, 8, 18, 27
_COUNTABLE = {_ANIMALS, 6, _PEOPLE}  # 6 is artefacts

Scored = Iterator[tuple[str, float]]


class Scorer:
    def __init__(self, scowl: Iterable[Listed], wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self._listed = [
            each for each in scowl if each.kind == "contractions" or not each.written.endswith("'s")
        ]
        self._levels: dict[str, int] = {}
        for each in self._listed:
            self._levels[each.written] = min(each.level, self._levels.get(each.written, 100))

    def entries(self) -> Scored:
        """Every spelling with its score. Several may fold to one word."""
        words: dict[str, float] = {}
        for each in self._listed:
            if each.level <= 70 or each.written.lower() in self._wordnet.senses:
                score = self._listed_score(each) - DIALECTS[each.dialect]
                words[each.written] = max(score, words.get(each.written, score))
        yield from words.items()
        for senses in self._wordnet.senses.values():
            for written in dict.fromkeys(sense.written for sense in senses):
                own = [sense for sense in senses if sense.written == written]
                if written in words or re.search(r"'s\b|s'( |$)|/", written) or self._is_taxon(own[0]):
                    continue
                if re.search("[ -]", written):
                    yield from self._phrase(written, own, words)
                else:
                    yield written, ROMAN if _NUMERAL.fullmatch(written.upper()) else UNLISTED

    def _mentions(self, written: str) -> int:
        return self._wordnet.mentions[written.replace("-", " ")]

    def _listed_score(self, each: Listed) -> float:
        written, level = each.written, each.level
        if _NUMERAL.fullmatch(written.upper()) and level > 40 and len(written) > 2 and not written.istitle():
            return ROMAN
        if each.kind == "contractions":
            return WORDS[level] - 4
        if each.kind == "abbreviations" or not re.search("[aeiouy]", written, re.IGNORECASE):
            plural = written.endswith("s") and written[:-1] in self._levels
            return (
                ABBREVIATIONS[level] + 3 * written.isupper() - 6 * plural + _lift(self._mentions(written), 4)
            )
        if not written.islower():
            return self._name(written, level)
        return self._word(written, level)

    def _word(self, word: str, level: int) -> float:
        wordnet = self._wordnet
        bases = [] if word in wordnet.senses else wordnet.bases(word)
        uses = self._mentions(word) + wordnet.tags[word]
        score = WORDS[level] + _lift(uses, 2 if level <= 35 else 4)
        if len(word) > 6 and level <= 35 and _DULL.search(word):
            score -= 4 if level <= 20 else 2
        if len(word) == 3 and word.endswith("s") and word[:2] in self._levels and uses < 5:
            score -= 10  # SCOWL has the plurals of letters, notes and pronouns
        if bases:
            # An inflection is a little duller than its base, and a rare verb's or adjective's is strained.
            plain = any(part == "noun" or self._mentions(base) + wordnet.tags[base] for base, part in bases)
            score -= 2 if plain else 4
        elif word not in wordnet.senses and level >= 50 and not uses:
            score -= 6
        return score if uses else score - self._oddness(word, level, bases)

    def _oddness(self, word: str, level: int, bases: list[tuple[str, str]]) -> float:
        """For forms that grammar allows, and that nobody in WordNet's texts has used."""
        if bases and all(part == "adj" for _, part in bases):
            return 4 if any(self._wordnet.tags[base] >= 3 for base, _ in bases) else 12
        if word.endswith("nesses") and len(word) > 9:
            return 26
        if re.search(r"..(ings|isms|ities|ences|ances|ancies|encies)$", word):
            return 12 if level <= 50 else 16
        if bases and all(part == "noun" for _, part in bases):
            topics = {sense.topic for base, _ in bases for sense in self._wordnet.senses[base]}
            if topics == {_SUBSTANCES} or not word.endswith("s"):
                return 10
        agent = re.fullmatch(r"(.{2,})ers?", word)
        if agent and level >= 50 and any(self._wordnet.has(agent[1] + end, "verb") for end in ("", "e")):
            return 6 if word.endswith("r") else 8
        if level >= 50 and re.match(r"(re|un|non)...|.*(ness|ly)$", word):
            return 4 if level == 50 else 7
        return 0

    def _name(self, name: str, level: int) -> float:
        """A name is as familiar as the definitions of other things make it."""
        mentions = self._mentions(name)
        if name.endswith("s") and name[:-1] in self._levels and name.lower() not in self._wordnet.senses:
            # There are ITALIANS, but one TAURUS.
            senses = self._wordnet.senses.get(name[:-1].lower(), [])
            if any(_NATIONAL.match(sense.gloss) for sense in senses if sense.written == name[:-1]):
                return self._name(name[:-1], self._levels[name[:-1]]) - 3
            return min(NAMES[level], 30) + _lift(mentions, 8)
        if name.endswith("es") and name[:-2] in self._levels and name.lower() not in self._wordnet.senses:
            return min(NAMES[level], 25)
        score = NAMES[level] + 7 * (name.lower() in self._wordnet.senses) + 3 * _lift(mentions, 8)
        return min(score, 57 if len(name) > 3 else 46)  # most of the shortest are abbreviations: Oct, Fri

    def _is_taxon(self, sense: Sense) -> bool:
        first = sense.written.split()[0]
        return bool(_TAXON.match(sense.written)) or (
            sense.topic in (_ANIMALS, _PLANTS) and first[0].isupper() and self._levels.get(first, 100) > 60
        )

    def _phrase(self, phrase: str, senses: list[Sense], words: dict[str, float]) -> Scored:
        parts = re.split("[ -]", phrase)
        weakest = min(words.get(part, words.get(part.lower(), UNLISTED)) for part in parts)
        uses = self._mentions(phrase) + 2 * self._wordnet.tags[phrase.lower()]
        kinds = {sense.part for sense in senses}
        if not phrase.islower():
            score = 30 + 3.5 * _lift(uses, 8) if "." not in phrase else UNLISTED
        else:
            # Verbs and adverbs in WordNet are idioms. Its nouns are as often terms of some science.
            technical = all(sense.topic in (_ANIMALS, _PLANTS, _BODY, _SUBSTANCES) for sense in senses)
            # Either way the ones that people say are in tools/entries, so the rest stay below 50.
            score = 40 if kinds & {"verb", "adv"} else 31 if technical else 37
            score += 2 * min(len(senses) - 1, 2) + 1.5 * _lift(uses, 8)
        score = min(score, 49, weakest + 4 + 2 * _lift(uses, 8))
        if _EUPHEMISM.search(senses[0].gloss):
            score = min(score, 25)
        yield phrase, score
        if not phrase.islower() or "-" in phrase:
            return
        # RUNS A RISK, but not ICES SKATE.
        if "verb" in kinds and parts[0] != "be" and self._mentions(parts[1]) >= _SMALL_WORD_USES:
            for form in verb_forms(parts[0]):
                yield " ".join([form, *parts[1:]]), min(score - 3, words.get(form, UNLISTED))
        if "noun" in kinds and len(parts) == 2 and self._levels.get(form := plural(parts[1]), 100) <= 50:
            several = f"{parts[0]} {form}"
            if self._mentions(several) or (self._mentions(form) > 5 and senses[0].topic in _COUNTABLE):
                yield several, score - 3


def _lift(uses: int, most: float) -> float:
    """Points for being used: each doubling earns the same."""
    return min(most, 1.5 * math.log2(1 + uses))
