"""HTML as plain text, and text for XML."""

import re

from selectolax.lexbor import LexborHTMLParser

LONGEST_MARKUP = 100_000  # characters; deeply nested elements take quadratic time
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(markup[:LONGEST_MARKUP])


def text_of(tree: LexborHTMLParser) -> str:
    """Blocks become lines. Inline elements join without a space: a URL may be split over several."""
    tree.strip_tags(["script", "style"])
    for block in tree.css("p, br, div, li, tr, td, blockquote, h1, h2, h3, h4, figcaption"):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (line.strip() for line in tree.text().splitlines())
    return "\n".join(line for line in lines if line)


def plain(markup: str) -> str:
    return text_of(parse(markup)) if "<" in markup or "&" in markup else markup


def fit_for_xml(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _NOT_IN_XML.sub("", text)
