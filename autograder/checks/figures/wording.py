"""What a label says. It is false only if it is understood, and clearly names another thing."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from autograder.checks.figures.glossary import contradicts
from autograder.text import without_tex

_WORD = re.compile(r"\d*\.?\d+(?:e-\d+)?|[^\W\d_]+|%")
_PADDING = re.compile(r"\\(?:math|text|operator)[a-z]*|\b(?:the|of|in|for|and)\b|(?<=\d)['’]?s\b")
_PER_CENT = re.compile(r"\bper ?cent(?:age)?s?\b")
_STEP_SIZE = re.compile(r"\bstep[ _-]?(?:size|length|width)", re.IGNORECASE)
_SYMBOL = re.compile(r"(?<=[^\W\d_]{3}),? +[(\[$]*([^\W\d_])[)\]$]*$")  # As in "speed, $v$".
_ASIDE = re.compile(r"[(,\n].*\d.*", re.DOTALL)  # As in "digit 1 (182 images)".
_ARGUMENT = re.compile(r"(?<=\w)\(([^\W\d_])\)")  # As in "sin(t)".
_INITIAL = re.compile(r"\$?([^\W\d_])\$?(?:$|[:,(]| [(=])")  # As in "$F$: the fit" and "f(x)".
_STEM = 4  # Words that begin with this many letters in common are forms of one word.

Wanted = str | tuple[str, ...]


@dataclass(frozen=True)
class Labelled:
    """A thing in a figure: the test's words for it, and the student's."""

    means: str
    label: str

    def without_argument(self) -> "Labelled":
        """Itself, less its own symbol as an argument: "sin(t)" is no name for t."""
        own = words_of(self.means)
        label = _ARGUMENT.sub(lambda it: " " if words_of(it[1]) <= own else it[0], self.label)
        return Labelled(self.means, label)

    def is_foreign(self) -> bool:
        """Whether its label is in plain words, and those are for another quantity, unit or rank."""
        label = re.sub(r"[\d.]+ ?\\?%", "", self.label)  # As in "PC1 (44%)".
        label, own = _STEP_SIZE.sub("stepsize", label), words_of(self.means)
        if (symbol := _SYMBOL.search(label)) and not words_of(symbol[1]) <= own:
            label = label[: symbol.start()]
        return contradicts(words_of(label), own)

    def misquotes(self) -> float | None:
        """The fraction that its label, in the test's own words, gives in place of the test's."""
        said, own = words_of(self.label), words_of(self.means)
        theirs, ours = ({float(w) for w in each - _letters(each)} for each in (said, own))
        fractions = [each for each in theirs if 0 < each % 1 < 1]
        if not any(each % 1 for each in ours) or len(fractions) != 1:
            return None
        rounded = any(abs(fractions[0] - each) <= 0.35 * each for each in ours)
        return None if rounded or _among(_letters(said), own) != _letters(said) else fractions[0]

    def names(self, name: str) -> bool:
        """Whether its label is that name, with at most some words of its own."""
        said, foreign, own = words_of(self.label), words_of(name), words_of(self.means)
        rest = _letters(said - foreign)
        return foreign <= said and _among(foreign, own) != foreign and _among(rest, own) == rest

    def is_called(self, other: "Labelled") -> bool:
        """Whether its label is clearly one for the other thing.

        To mention it is not enough, as "f(x)" and "not benign" show. The label must say nothing
        else, or be the other's label too, or have changed places with that.
        """
        if self._has_number_of(other) and other._has_number_of(self):
            return True
        if self._has_symbol_of(other) and other._has_symbol_of(self):
            return not _among(words_of(self.label), self._telling_words(other)[0])
        if not (self.means and self._leans_to(other)):
            return False
        mine, theirs = words_of(self.label), words_of(other.label)
        if mine == theirs or other._leans_to(self):
            return True
        if not any(map(_letters, self._telling_words(other))):  # Numbers are their only names.
            name = words_of(_ASIDE.sub("", self.label))
            is_numbered = name == mine or name & other._telling_words(self)[0]
            return bool(is_numbered) and _among(name, words_of(other.means)) == name
        # Otherwise a number proves nothing: "axis 1" is the second to those who count from 0.
        known = _letters(words_of(other.means))
        return bool(_among(mine, known)) and _among(mine, known | theirs) == mine

    def _has_number_of(self, other: "Labelled") -> bool:
        """Whether its label gives its own name, but the other's number in place of its own."""
        own, rival = self._telling_words(other)
        said = words_of(self.label)
        numbers = said - _letters(said)
        return bool(_among(_letters(said), own) and numbers & rival) and not numbers & own

    def _has_symbol_of(self, other: "Labelled") -> bool:
        """Whether its label opens with the other's letter, which is its own in the other case."""
        initial = _INITIAL.match(self.label)
        own, rival = set(self.means.split()), set(other.means.split())
        return bool(initial and initial[1] in rival - own and initial[1].swapcase() in own)

    def _leans_to(self, other: "Labelled") -> bool:
        """Whether its label has a word that only the other goes by, and none that only it does."""
        own, rival = self._telling_words(other)
        said = words_of(self.label)
        if _spells_out(said, self.means, unlike=other.means):
            return False
        for words in (_letters(said), said):  # "benign (0)" means benign, whatever 0 stands for.
            if _among(words, own | rival):
                return not _among(words, own)
        return _spells_out(said, other.means, unlike=self.means)

    def _telling_words(self, other: "Labelled") -> tuple[frozenset[str], frozenset[str]]:
        """Those that only it goes by, and those that only the other does."""
        own, rival = words_of(self.means), words_of(other.means)
        return own - _among(own, rival), rival - _among(rival, own)


def says(text: str, wanted: object) -> bool:
    """Whether the text contains the wanted one, or one of a tuple, and not in a longer number."""
    if isinstance(wanted, tuple):
        return any(says(text, each) for each in wanted)
    part = " ".join(str(wanted).casefold().split())
    before = r"(?<!\d)(?<!\d\.)" if part[:1].isdigit() else ""
    zeros = "0*" if re.search(r"\.\d+$", part) else r"(?:\.0+)?"
    after = rf"{zeros}(?!\.?\d)" if part[-1:].isdigit() else ""
    before += "0*" if part.isdigit() else ""
    return bool(re.search(before + re.escape(part) + after, " ".join(text.casefold().split())))


def quoted(text: object) -> str:
    if isinstance(text, tuple):
        return " or ".join(map(quoted, text))
    return f'"{" ".join(without_tex(str(text)[:300])[:80].split())}"'


def example(wanted: Wanted) -> str:
    """What a message asks for: the first choice, since the others may be stems or stand-ins."""
    return quoted(wanted[0] if isinstance(wanted, tuple) else wanted)


def listed(phrases: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(phrases))
    *first, last = distinct if len(distinct) <= 3 else [*distinct[:2], f"{len(distinct) - 2} more"]
    return f"{', '.join(first)} and {last}" if first else last


@lru_cache(maxsize=1024)
def words_of(text: str) -> frozenset[str]:
    """Without case, accents or padding, and with one spelling for each number and for per cent."""
    parts = unicodedata.normalize("NFKD", text).casefold()
    plain = _PADDING.sub(" ", "".join(part for part in parts if not unicodedata.combining(part)))
    found = _WORD.findall(_PER_CENT.sub("%", plain))
    return frozenset(str(float(word)) if word[-1].isdecimal() else word for word in found)


def _spells_out(said: frozenset[str], means: str, unlike: str) -> bool:
    """Whether it has in full a word that only begins like a rival, as "weekday" like "weekend"."""
    rivals = words_of(unlike)
    return any(
        word.startswith(name)
        for name in _among(words_of(means), rivals)
        if not any(name.startswith(each) or each.startswith(name) for each in rivals)
        for word in said
    )


def _letters(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if not word[0].isdecimal())


@lru_cache(maxsize=2**14)  # Each pair of labels asks about the same few words.
def _among(words: frozenset[str], known: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if any(_alike(word, each) for each in known))


def _alike(word: str, other: str) -> bool:
    stem = min(_STEM, len(word), len(other))
    return word == other or (stem >= 3 and word.isalpha() and word[:stem] == other[:stem])
