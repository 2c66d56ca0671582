"""XML from a stranger, parsed within limits."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from xwsat.formats.reading import Reading

_MAX_TAGS = 500_000  # several times those of the largest grid
_CDATA_OR_NBSP = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&nbsp;", re.DOTALL)


def parse_xml(data: bytes, reading: Reading) -> Element:
    """The root, with no namespace on any tag: files in use have the right one, a wrong one, or none."""
    if data.count(b"<") > _MAX_TAGS:
        raise reading.error(f"more than the limit of {_MAX_TAGS:,} XML tags")
    try:
        root: Element = fromstring(well_formed(data))
    except DefusedXmlException:
        raise reading.error("XML entity declarations are not allowed") from None
    except (ParseError, LookupError, ValueError) as error:
        raise reading.error(f"not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def well_formed(data: bytes) -> bytes:
    """Crossword Compiler writes one HTML entity without declaring it. In CDATA it is no entity."""
    return _CDATA_OR_NBSP.sub(lambda found: found[1] or b"&#160;", data.lstrip())
