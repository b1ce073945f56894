"""Putting our keyword into an XMP packet, in place of our last one, and changing nothing else."""

from lxml import etree

from recognition.capture.xmp import NAMESPACES, parse_xmp

PARENT = "Birdsnap"
BLANK = (
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">\n'
    " </rdf:RDF>\n</x:xmpmeta>"
).encode()

Element = etree._Element


def with_keyword(packet: bytes, keyword: str) -> bytes | None:
    """The packet with ``keyword`` filed under Birdsnap, or None if it is not XMP.

    Being filed there is also how a later run knows which of the plain keywords is ours.
    """
    if (rdf := parse_xmp(packet)) is None:
        return None
    keyword = keyword.replace("|", " ")
    flat, filed = _Keywords(rdf, "dc:subject"), _Keywords(rdf, "lr:hierarchicalSubject")
    ours = {path.partition("|")[2] for path in filed.words if path.startswith(f"{PARENT}|")}
    theirs = {
        word
        for path in filed.words
        if not path.startswith(f"{PARENT}|")
        for word in path.split("|")
    }
    # darktable and digiKam ignore the plain list once there is a filed one, so the user's plain
    # keywords are filed too, at the top level, as Lightroom files them.
    at_risk = flat.words if not filed.words else [word for word in flat.words if word == keyword]
    for word in at_risk:
        if word not in ours | theirs:
            filed.add(word)
    flat.replace(ours - theirs, keyword)
    filed.replace({f"{PARENT}|{word}" for word in ours}, f"{PARENT}|{keyword}")
    # digiKam prefers its own list, where there is one.
    if (tags := _Keywords(rdf, "digiKam:TagsList")).words:
        stale = {path for path in tags.words if path.startswith(f"{PARENT}/")}
        tags.replace(stale, f"{PARENT}/{keyword.replace('/', '-')}")
    return etree.tostring(rdf.getroottree(), encoding="utf-8", xml_declaration=True) + b"\n"


class _Keywords:
    """One list-valued property, which is created when something is first added."""

    def __init__(self, rdf: Element, name: str) -> None:
        self._rdf = rdf
        self._name = name

    @property
    def words(self) -> list[str]:
        return [item.text or "" for item in self._list(create=False).iterfind(_tag("rdf:li"))]

    def add(self, word: str) -> None:
        if word not in self.words:
            etree.SubElement(self._list(create=True), _tag("rdf:li")).text = word

    def replace(self, stale: set[str], word: str) -> None:
        items = self._list(create=True)
        for item in items.findall(_tag("rdf:li")):
            if item.text in stale and item.text != word:
                items.remove(item)
        self.add(word)

    def _list(self, *, create: bool) -> Element:
        holder = self._rdf.find(f"rdf:Description/{self._name}", NAMESPACES)
        if holder is not None and (items := holder.find("rdf:*", NAMESPACES)) is not None:
            return items
        bag = etree.Element(_tag("rdf:Bag"))
        if create:
            if holder is None:
                prefix = self._name.partition(":")[0]
                declared = {prefix: NAMESPACES[prefix]}
                holder = etree.SubElement(self._description(), _tag(self._name), nsmap=declared)
            if lone := (holder.text or "").strip():
                etree.SubElement(bag, _tag("rdf:li")).text = lone
            holder.text, holder.tail = None, holder.tail or "\n"
            holder.append(bag)
        return bag

    def _description(self) -> Element:
        if (found := self._rdf.find("rdf:Description", NAMESPACES)) is not None:
            return found
        return etree.SubElement(self._rdf, _tag("rdf:Description"), {_tag("rdf:about"): ""})


def _tag(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"
