import re

from lxml import etree

from recognition.capture.values import (
    Capture,
    first_known,
    parse_moment,
    real_place,
    signed_degrees,
)

NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
_CAPTURE_DATES = ("exif:DateTimeOriginal", "photoshop:DateCreated")
_FILES_OWN_DATE = "xmp:CreateDate"  # The capture's too, unless an editor made the file.
_COORDINATE = re.compile(r"(\d+(?:\.\d+)?(?:,\d+(?:\.\d+)?){0,2})\s*([NSEW]?)", re.ASCII)


def parse_xmp(packet: bytes) -> etree._Element | None:
    """The packet's ``rdf:RDF`` element, or None if it is not XMP."""
    try:
        root = etree.fromstring(packet.strip(b"\0 \t\r\n"), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return None
    return next(root.iter(f"{{{NAMESPACES['rdf']}}}RDF"), None)


def read_xmp(packet: bytes, *, dated_already: bool = False) -> Capture:
    if (rdf := parse_xmp(packet)) is None:
        return Capture()
    names = _CAPTURE_DATES if dated_already else (*_CAPTURE_DATES, _FILES_OWN_DATE)
    moments = (parse_moment(_value(rdf, name)) for name in names)
    place = real_place(_degrees(rdf, "Latitude", "NS"), _degrees(rdf, "Longitude", "EW"))
    return first_known(*moments, Capture(place=place))


def _value(rdf: etree._Element, name: str) -> str:
    """A property, which may be written as an attribute or as an element."""
    path = f"string(rdf:Description/@{name} | rdf:Description/{name})"
    return str(rdf.xpath(path, namespaces=NAMESPACES)).strip()


def _degrees(rdf: etree._Element, axis: str, letters: str) -> float | None:
    """XMP writes ``41,50.4N`` or ``41,50,24N``."""
    if not (match := _COORDINATE.fullmatch(_value(rdf, f"exif:GPS{axis}"))):
        return None
    hemisphere = match[2] or _value(rdf, f"exif:GPS{axis}Ref")
    return signed_degrees([float(part) for part in match[1].split(",")], hemisphere, letters)
