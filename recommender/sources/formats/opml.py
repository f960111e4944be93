"""Lists of feeds."""

import html
import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from recommender.harvest import Item, Skipped
from recommender.sources.formats.markup import fit_for_xml
from recommender.sources.formats.parts import shortened
from recommender.subscriptions import Source
from recommender.urls import is_web_url

LONGEST_TITLE = 200
_BARE_AMPERSAND = re.compile(rb"&(?!(amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")


def read_opml(content: bytes) -> Iterator[Item]:
    """A feed's subject is the folder that it is in."""
    try:
        root = ElementTree.fromstring(_BARE_AMPERSAND.sub(b"&amp;", content.strip()))
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"the OPML is not valid XML ({error})") from None
    subjects: dict[ElementTree.Element, str | None] = {}
    for outline in root.iter("outline"):
        attributes = {name.lower(): value.strip() for name, value in outline.items()}
        title = shortened(html.unescape(attributes.get("text") or attributes.get("title", "")), LONGEST_TITLE)
        url = re.sub("^feed://", "https://", attributes.get("xmlurl", "")).replace(" ", "%20")
        subjects |= dict.fromkeys(outline, subjects.get(outline) if url else title)
        if is_web_url(url):
            site = attributes.get("htmlurl", "")
            yield Source(
                address=url, title=title, subject=subjects.get(outline), site=site if is_web_url(site) else None
            )
        elif url:
            yield Skipped("a feed whose address is not http or https")


def write_opml(sources: Iterable[Source]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Trendweave"
    folders: dict[str | None, ElementTree.Element] = {None: ElementTree.SubElement(root, "body")}
    for source in sources:
        if source.kind == "feed":
            if source.subject not in folders:
                folders[source.subject] = _outline(folders[None], source.subject or "")
            addresses = {"xmlUrl": source.address} | ({"htmlUrl": source.site} if source.site else {})
            _outline(folders[source.subject], source.name).attrib |= {"type": "rss"} | addresses
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _outline(parent: ElementTree.Element, text: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, "outline", text=fit_for_xml(text))
