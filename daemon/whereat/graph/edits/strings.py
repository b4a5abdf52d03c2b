"""The names that strings, templates and settings hold, by which a definition may be reached at run time."""

import re
from functools import cached_property

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.roles import is_prose
from whereat.graph.edits import identifiers
from whereat.graph.file_graph import Check
from whereat.store.view import View

# A string that is a name, or a path that ends in one, as "a.b:name" is; and a Ruby symbol.
_QUOTED = re.compile(r"""["'](?:[\w.:/#@\\-]*[.:/#@\\])?(\w+[?!]?)["']|(?<![\w:]):(\w+[?!]?)""")
_WITH_HYPHENS = re.compile(r"""["'](\w++(?:-\w++)++)["']""")
# The fixed part of a name that is put together: "visit_" + kind, "visit_%s", f"visit_{kind}", "%s_sql".
_PREFIX = re.compile(r"""["'](\w*[a-z]_)(?:["']\s*(?:\+|\.\.?\s|\))|%s|[#$]?\{)""")
_SUFFIX = re.compile(r"""(?:["'](?:%s|[#$]?\{[\w.]*\})|\+\s*["'])(_[a-z]\w*)["']""")
_REFLECTION = re.compile(
    r"getattr|hasattr|\bsend\b|_send\b|getMethod|GetMethod|method_exists|\bdir\(|globals\("
)
_WORD = re.compile(r"[^\W\d]\w*")


class Strings:
    def __init__(self, view: View, check: Check) -> None:
        self._view, self._check = view, check

    def hold(self, name: str) -> bool:
        words, prefixes, suffixes = self._found
        return name in words or name.startswith(prefixes) or name.endswith(suffixes)

    @cached_property
    def _found(self) -> tuple[set[str], tuple[str, ...], tuple[str, ...]]:
        view = self._view
        words: set[str] = set()
        prefixes: set[str] = set()
        suffixes: set[str] = set()
        for file in view.present.nonzero()[0].tolist():
            self._check()
            language = LANGUAGES.get(view.language(file))
            # A schema or a build script names the code of other languages, and with no quotes.
            language = language if language and language.grammar else None
            is_template = language is not None and language.container == "template"
            if (language is None or is_template) and is_prose(view.path(file)):
                continue
            text = view.text(file)
            if language is None or is_template:
                words.update(
                    _WORD.findall(text if language is None else re.sub(r"(?s)<script.*?</script", "", text))
                )
                continue
            words.update(
                quoted or (symbol if language.family == "ruby" else "")
                for quoted, symbol in _QUOTED.findall(text)
            )
            if "-" in identifiers.of_language(language.name).letters:
                words.update(_WITH_HYPHENS.findall(text))
            if _REFLECTION.search(text):
                prefixes.update(_PREFIX.findall(text))
                suffixes.update(_SUFFIX.findall(text))
        return words, tuple(prefixes), tuple(suffixes)
