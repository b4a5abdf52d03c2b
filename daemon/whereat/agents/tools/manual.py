"""The tool that answers from whereat's own manual."""

from whereat.agents import manual
from whereat.agents.access import Access
from whereat.agents.replies import Item, ToolAnswer


def ask_whereat(access: Access, query: str = "") -> ToolAnswer:
    """whereat's own manual: commands, settings, limits, languages. Not about the repository."""
    if query.strip() and (sections := manual.search(query)):
        return ToolAnswer([item for section in sections for item in _paragraphs(section)])
    topics: dict[str, list[str]] = {}
    for section in manual.sections():
        topics.setdefault(section.page, []).append(section.heading)
    items = [
        Item([f"{page}: {'; '.join(headings)}"], {"page": page, "topics": headings})
        for page, headings in topics.items()
    ]
    return ToolAnswer(
        items,
        notes=["The manual has nothing on that. Its topics:" if query.strip() else "The manual's topics:"],
    )


def _paragraphs(section: manual.Section) -> list[Item]:
    title = f"{section.page}:{section.line} {section.heading}"
    return [Item(text.split("\n"), {"text": text}, title) for text in section.text.split("\n\n")]
