"""Renders Markdown that nobody has vouched for. Nothing in it runs, and nothing is loaded from outside.

markdown-it makes the HTML, with the tags that a file has of its own. nh3 then keeps only harmless elements
and attributes, and closes what was left open. As it does, relative links are pointed at the repository's
pages. An image that cannot be shown becomes a link to it, or if it was a tag, its description.
"""

import functools
import itertools
import posixpath
import re
from collections import Counter
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from whereat.gateway.http.highlighting import CLASSES, highlighted
from whereat.gateway.http.place import Place

# Keeps a heading from taking the id of a part of the page.
_ID_PREFIX = "md-"
_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LINES = re.compile(r"L(\d{1,9})(?:-L(\d{1,9}))?")
# These would pass for parts of the page, to its style sheet and to a screen reader.
_LANDMARKS = {"article", "aside", "footer", "header", "nav"}
_ATTRIBUTES = {
    "*": {"align", "id", "title"},
    "a": {"href", "name"},
    "details": {"open"},
    "img": {"alt", "height", "src", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}


def _code(text: str, language: str, attributes: str) -> str:
    return "\n".join(line.html for line in highlighted(text.removesuffix("\n"), language=language.lower()))


_FILES = MarkdownIt("js-default", {"html": True, "highlight": _code})
# `[1]: text` in an answer is a citation, which would vanish as the definition of a link.
_ANSWERS = MarkdownIt("js-default", {"html": False, "highlight": _code, "breaks": True}).disable("reference")


def of_file(text: str, file: Place) -> Markup:
    return _rendered(_FILES, text, file)


def of_answer(text: str) -> Markup:
    """A tag in an answer is what it speaks of, and so stays text."""
    return _rendered(_ANSWERS, text, None)


def _rendered(parser: MarkdownIt, text: str, file: Place | None) -> Markup:
    blocks, slugs = parser.parse(text), Counter[str]()
    for block, inline in itertools.pairwise(blocks):
        # The content policy allows no `style`.
        if alignment := block.attrs.pop("style", ""):
            block.attrSet("align", str(alignment).removeprefix("text-align:"))
        if inline.children is None:
            continue
        inline.children = _without_outside_images(inline.children, file)
        if block.type == "heading_open" and block.map:
            block.attrSet("id", _slug(inline.children, slugs))
            inline.children.insert(0, _html(Markup('<span id="L{}"></span>').format(block.map[0] + 1)))
    html = nh3.clean(
        parser.renderer.render(blocks, parser.options, {}),
        tags=nh3.ALLOWED_TAGS - _LANDMARKS,
        attributes=_ATTRIBUTES,
        attribute_filter=functools.partial(_attribute, file),
        allowed_classes={"a": {"image"}, "span": {"image", *CLASSES}},
        link_rel="noreferrer nofollow",
    )
    return Markup(html)


def _attribute(file: Place | None, tag: str, name: str, value: str) -> str | None:
    """What an attribute becomes. None drops it."""
    if name == "href":
        return _address(value.strip(), file) or None
    if name == "src":
        return _picture(value.strip(), file)
    if name in ("id", "name") and not _LINES.fullmatch(value):
        return _ID_PREFIX + value.lower()
    return value


def _without_outside_images(tokens: list[Token], file: Place | None) -> list[Token]:
    shown, in_link = [], False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
        is_outside = token.type == "image" and not _picture(str(token.attrs["src"]), file)
        shown.append(_stand_in(token, in_link) if is_outside else token)
    return shown


def _picture(source: str, file: Place | None) -> str | None:
    """The address of an image that can be shown. Of a repository's only SVG is text, and so in the index."""
    target = _file_at(source, file)
    return target.url("/raw") if target and target.path.lower().endswith(".svg") else None


def _stand_in(image: Token, in_link: bool) -> Token:
    source = str(image.attrs["src"])
    label = image.content or source.partition("?")[0].rpartition("/")[2][:80]
    if in_link or source.lower().startswith("data:"):
        return _html(Markup('<span class="image">{}</span>').format(label))
    return _html(Markup('<a class="image" href="{}">{}</a>').format(source, label))


def _address(written: str, file: Place | None) -> str:
    """Empty for a link that leads nowhere."""
    if _OUTSIDE.match(written):
        return written
    fragment = written.partition("#")[2]
    heading = f"#{_ID_PREFIX}{fragment.lower()}" if fragment else ""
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
