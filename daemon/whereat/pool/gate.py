"""The quality gate: judges whether a language model's answer is fit to keep.

It is not if it is a refusal, is cut off or too short, cites a source that is not there, or cites too few.
"""

import re

from whereat.pool.citations import CITATION, CODE, MARKS
from whereat.pool.entries import Entry
from whereat.pool.settings import PoolSettings

NO_ANSWER = "NO_ANSWER"

_ADDRESS = re.compile(r"https?://[^\s<>()\[\]\"']*[\w/]")
# Only what the model says of itself or of its sources: "Go does not have…" and "You cannot…" are answers.
_REFUSAL = re.compile(
    rf"{NO_ANSWER}|\bas an? (?:AI|language model)\b|\bI(?:'m| am) (?:sorry|afraid)|\bI apologi[sz]e|^sorry\b"
    r"|\bI(?: can(?:no|')t| could(?: not|n't)| won't| will not|(?:'m| am| was) (?:unable|not able) to"
    r"| do(?: not|n't)) (?:\w+ )?"
    r"(?:help|assist|answer|provide|find|determine|know|have|comply|access|say|tell)\b"
    r"|\b(?:the|these|provided|given) (?:search results|sources|snippets|excerpts)(?: provided| given)?"
    r" (?:do(?: not|n't)|contain no|lack)\b|\bnone of the (?:\w+ )?(?:sources|search results|snippets)\b"
    r"|\b(?:not enough|insufficient|no(?: relevant)?) information"
    r" (?:in the (?:\w+ )?(?:sources|results)|to answer)",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"(?:[,:;(\[]|\[\d+|\s(?:the|an?|and|or|but|to|of|with|is|are|that|by|can|should))$")


def objection(answer: str, finish_reason: str | None, entry: Entry, settings: PoolSettings) -> str:
    """What is wrong with an answer from an entry's sources, to follow "The answer", or "" if nothing is."""
    prose = CODE.sub("…", answer).replace("’", "'").strip()
    if finish_reason == "content_filter" or _REFUSAL.search(re.sub(r'"[^"\n]*"', "", prose)):
        return "was a refusal"
    if finish_reason in ("length", "error") or "```" in prose or _UNFINISHED.search(prose):
        return "was cut off"
    if len(re.findall(r"\w+", re.sub(MARKS, "", answer))) < settings.min_answer_words:
        return "was empty or too short"
    cited = {int(number) for mark in CITATION.findall(prose) for number in re.findall(r"\d+", mark)}
    known = " ".join([entry.question, *(f"{source.url} {source.snippet}" for source in entry.sources)])
    invented = any(address not in known for address in _ADDRESS.findall(prose))
    if invented or not cited <= set(range(1, len(entry.sources) + 1)):
        return "cited a source that is not there"
    if len(cited) < min(settings.min_citations, len(entry.sources)):
        return "cited too few sources"
    return ""
