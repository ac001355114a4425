"""The words and links of a post that is written in HTML."""

import re
from html import unescape

# Servers send a small, sanitised subset of HTML. A parser would take ten times as long to read it.
_ANCHOR = re.compile(r"<a\s([^<>]*)>(?:<[^<>]*>)*(.?)", re.IGNORECASE)
_HREF = re.compile(r"""href=["'](https?://[^"']+)""", re.IGNORECASE)
_PERSON_OR_TAG = re.compile(r"""(?:class|rel)=["'][^"']*\b(?:mention|hashtag|tag)\b""")
_PARAGRAPH_END = re.compile(r"</(?:p|div|li|blockquote|h\d)>", re.IGNORECASE)
_LINE_END = re.compile(r"<br\s*/?>|(?<=[^\n])<p>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")


def words_of(html: str) -> str:
    return unescape(_TAG.sub("", _LINE_END.sub("\n", _PARAGRAPH_END.sub("\n\n", html)))).strip()


def links_of(html: str) -> list[str]:
    """Without mentions and hashtags, which some servers mark only by their first character."""
    return [
        unescape(href[1])
        for attributes, first in _ANCHOR.findall(html)
        if first not in ("#", "@") and not _PERSON_OR_TAG.search(attributes) and (href := _HREF.search(attributes))
    ]
