"""The English words that say nothing about which place is meant."""

from whereat.analysis.terms import stem

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did didn do
    does doesn doing don each for from had has have how i if in into is isn it its just me my no not of on
    one only or our s should so some such t than that the their them then there these they this those to
    us was we were what when where whether which while who whose why will with would you your""".split()  # noqa: SIM905
)
STOP_TERMS = frozenset(map(stem, STOP_WORDS))
