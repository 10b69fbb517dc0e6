"""Everyday English names for what an axis shows. Within a topic, two senses exclude each other.

A word that honest labels use for several things stands in each of their senses, and a vague one,
such as "value", in none. A plural is found from its singular.
"""

_QUANTITIES = (
    "time date period duration year month week day hour minute seconds decade step iteration epoch"
    " round generation pass cycle phase",
    "stepsize step",  # How long a step is, which is no time. A bare "step" may be either.
    "stepsize learning",
    "age year generation",
    "country nation city town commune region place location room position category group",
    "class label category group digit figure species diagnosis type integer",
    "sex gender category group",
    "share proportion fraction % rate ratio probability likelihood frequency density distribution"
    " weight accuracy precision recall count total population people inhabitant resident"
    " occurrence occupancy",  # Shares are loosely called counts. `unit` tells them apart.
    "component eigenvector eigenface dimension rank pc direction feature count",
    "error loss cost residual mse rmse sse norm distance deviation difference variance",
    "position displacement distance length height width depth radius area amplitude location"
    " deviation angle",
    "angle phase radian degree",
    "speed velocity rate",
    "acceleration",
    "temperature degree",
    "mass weight",
    "price cost income salary wage gdp dollar euro",
)
_UNITS_OF_TIME = ("seconds", "minute", "hour", "day", "week", "month", "year")
_RANKS = ("first leading 1.0 0.0", "second 2.0 1.0", "third 3.0 2.0", "fourth 4.0 3.0")
_TOPICS = (_QUANTITIES, _UNITS_OF_TIME, _RANKS)
_FILLERS = frozenset({"number", "name", "code", "principal", "mean", "average", "squared"})


def contradicts(said: frozenset[str], meant: frozenset[str]) -> bool:
    """Whether all that was said is understood, and is on some topic not what is meant."""
    if not all(word in _FILLERS or any(_senses({word}, t) for t in _TOPICS) for word in said):
        return False
    meant = frozenset(word for word in meant if word.isalpha() or word == "%")
    pairs = ((_senses(said, topic), _senses(meant, topic)) for topic in _TOPICS)
    return any(theirs and ours and not theirs & ours for theirs, ours in pairs)


def _senses(words: frozenset[str] | set[str], topic: tuple[str, ...]) -> set[str]:
    plurals = (("s", ""), ("es", ""), ("ies", "y"))
    singulars = {
        word.removesuffix(ending) + stem
        for word in words - {"seconds"}  # It is no rank.
        for ending, stem in plurals
        if word.endswith(ending)
    }
    return {sense for sense in topic if (singulars | words) & set(sense.split())}
