"""Renders Markdown that nobody has vouched for. Raw HTML stays text, and nothing is loaded from outside.

markdown-it makes the tokens, and refuses addresses such as `javascript:`. Before they are rendered, relative
links are pointed at the repository's pages, and each image that cannot be shown becomes a link to it.
"""

import itertools
import posixpath
import re
from collections import Counter
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from whereat.gateway.http.highlighting import highlighted
from whereat.gateway.http.place import Place

# Keeps a heading from taking the id of a part of the page.
_HEADING_PREFIX = "md-"
_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LINES = re.compile(r"L(\d{1,9})(?:-L(\d{1,9}))?")
_TAGS = re.compile(r"<[A-Za-z/!].*>", re.DOTALL)


def _code(text: str, language: str, attributes: str) -> str:
    return "\n".join(line.html for line in highlighted(text.removesuffix("\n"), language=language.lower()))


_FILES = MarkdownIt("js-default", {"html": False, "highlight": _code})
# `[1]: text` in an answer is a citation, which would vanish as the definition of a link.
_ANSWERS = MarkdownIt("js-default", {"html": False, "highlight": _code, "breaks": True}).disable("reference")


def of_file(text: str, file: Place) -> Markup:
    return _rendered(_FILES, text, file)


def of_answer(text: str) -> Markup:
    return _rendered(_ANSWERS, text, None)


def _rendered(parser: MarkdownIt, text: str, file: Place | None) -> Markup:
    blocks, slugs = parser.parse(text), Counter[str]()
    for block, inline in itertools.pairwise(blocks):
        # The content policy allows no `style`.
        if alignment := block.attrs.pop("style", ""):
            block.attrSet("class", str(alignment).removeprefix("text-align:"))
        if inline.children is None:
            continue
        inline.children = _with_own_links(inline.children, file)
        if block.type == "heading_open" and block.map:
            block.attrSet("id", _HEADING_PREFIX + _slug(inline.children, slugs))
            inline.children.insert(0, _html(Markup('<span id="L{}"></span>').format(block.map[0] + 1)))
        elif block.type == "paragraph_open" and _TAGS.fullmatch(inline.content):
            block.attrSet("class", "markup")
    return Markup(parser.renderer.render(blocks, parser.options, {}))


def _with_own_links(tokens: list[Token], file: Place | None) -> list[Token]:
    shown, in_link = [], False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
        if token.type == "link_open":
            address = _address(str(token.attrs.pop("href")), file)
            token.attrs |= {"href": address, "rel": "noreferrer nofollow"} if address else {}
        shown.append(_image(token, file, in_link) if token.type == "image" else token)
    return shown


def _image(token: Token, file: Place | None, in_link: bool) -> Token:
    """Of a repository's images only SVG is text, and so in the index."""
    source = str(token.attrs["src"])
    target, label = _file_at(source, file), token.content or source.rpartition("/")[2][:80]
    if target and target.path.lower().endswith(".svg"):
        return _html(Markup('<img src="{}" alt="{}">').format(target.url("/raw"), label))
    if in_link or source.lower().startswith("data:") or not (address := _address(source, file)):
        return _html(Markup('<span class="image">{}</span>').format(label))
    return _html(Markup('<a class="image" href="{}" rel="noreferrer nofollow">{}</a>').format(address, label))


def _address(written: str, file: Place | None) -> str:
    """Empty for a link that leads nowhere."""
    if _OUTSIDE.match(written):
        return written
    fragment = written.partition("#")[2]
    heading = f"#{_HEADING_PREFIX}{fragment.lower()}" if fragment else ""
    if written.startswith("#") or not (target := _file_at(written, file)):
        return heading if written.startswith("#") else ""
    if lines := _LINES.fullmatch(fragment):
        return target.line_url(int(lines[1]), int(lines[2] or 0))
    return target.url("/file") + heading


def _file_at(written: str, file: Place | None) -> Place | None:
    """The file or folder that a relative address names. `/` is the repository's top."""
    if file is None or _OUTSIDE.match(written):
        return None
    path = unquote(re.split("[?#]", written)[0], errors="surrogateescape") or file.name
    return file.at(posixpath.normpath(posixpath.join("/", posixpath.dirname(file.path), path)).strip("/"))


def _slug(heading: list[Token], seen: Counter[str]) -> str:
    """A heading's words joined by dashes, with a number from its second use on, as code hosts name it."""
    words = "".join(token.content for token in heading if token.type in ("text", "code_inline"))
    slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
    seen[slug] += 1
    return slug if seen[slug] == 1 else f"{slug}-{seen[slug] - 1}"


def _html(markup: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(markup))
