"""A song and a call for each species, from xeno-canto's API, version 3."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction

from species.enrich.http import Limits, Missing, Refused
from species.enrich.source import Source, plain
from species.models import OtherName, Recording, Species
from species.models.credit import web_link
from species.models.recordings import AUDIO_TYPES

SITE = "https://xeno-canto.org"
OTHER_ORIGINS = ("https://www.xeno-canto.org",)
_KINDS = ("song", "call")
_SECONDS = range(3, 121)
_MOST_PAGES = 3

type Entry = dict[str, Any]


class XenoCanto(Source):
    name = "xeno-canto"

    def __init__(self, waiting: Callable[[], None]) -> None:
        super().__init__(waiting)
        self._service = self._connect(self.name, (SITE, *OTHER_ORIGINS), Limits(seconds_apart=1))
        self._key = {"key": settings.XENO_CANTO_KEY}

    def add_to(self, species: Species) -> None:
        fetched = self._fetched(species)
        if "finished" in fetched:
            return
        held = " ".join(species.recordings.values_list("kind", flat=True)).lower()
        wanted = [kind for kind in _KINDS if kind not in held]
        entries = self._entries(species)
        while wanted and (entry := next(entries, None)):
            kind = next((kind for kind in wanted if kind in str(entry.get("type")).lower()), None)
            if kind and str(int(entry["id"])) not in fetched and _is_usable(entry):
                fetched[str(int(entry["id"]))] = kind
                if self._download(species, entry, kind):
                    wanted.remove(kind)
        if species.recordings.exists():
            self._remember(species, "finished", "")
        else:
            self.outcomes["species without a usable recording"] += 1

    def _download(self, species: Species, entry: Entry, kind: str) -> bool:
        key = str(int(entry["id"]))
        try:
            content = self._service.download(urljoin(SITE, entry["file"]), self._key)
            if content.lstrip()[:1] in (b"", b"<", b"{"):
                raise Missing("an error page came instead")
        except Missing:
            self._remember(species, key, "dead link")
            self.outcomes["dead links"] += 1
            return False
        with transaction.atomic():
            Recording.objects.create(
                species=species,
                audio=ContentFile(content, name=f"{key}.{_extension(entry)}"),
                kind=kind,
                position=_KINDS.index(kind),
                recordist=plain(entry.get("rec"), 200),
                licence=_licence(entry),
                link=web_link(urljoin(SITE, entry.get("url") or key)),
                source=f"xeno-canto XC{key}",
            )
            self._remember(species, key, "added")
        self.outcomes["recordings added"] += 1
        return True

    def _entries(self, species: Species) -> Iterator[Entry]:
        """The best recordings first. xeno-canto may still use the species' former genus."""
        epithet = " " + species.scientific_name.partition(" ")[2]
        former = species.other_names.filter(kind=OtherName.Kind.NAME, name__endswith=epithet)
        for quality in "AB":
            for name in (species.scientific_name, *former.values_list("name", flat=True)):
                yield from self._search(name.replace('"', ""), quality)

    def _search(self, name: str, quality: str) -> Iterator[Entry]:
        query = f'sp:"{name}" grp:birds q:{quality}'
        for page in range(1, _MOST_PAGES + 1):
            reply = self._service.json(
                f"{SITE}/api/3/recordings", {"query": query, "page": page, **self._key}
            )
            if "error" in reply:
                message = str(reply.get("message")).replace(settings.XENO_CANTO_KEY, "(the key)")
                raise Refused(plain(message, 200))
            for entry in reply["recordings"]:
                if f"{entry['gen']} {entry['sp']}" == name:
                    yield entry
            if page >= int(reply["numPages"]):
                return


def _is_usable(entry: Entry) -> bool:
    """A protected species' ``file`` is blank."""
    clock = re.fullmatch(r"(\d+):(\d\d)", str(entry.get("length")))
    brief = clock and int(clock[1]) * 60 + int(clock[2]) in _SECONDS
    return bool(
        brief and entry.get("file") and _licence(entry) and _extension(entry) in AUDIO_TYPES
    )


def _extension(entry: Entry) -> str:
    return str(entry.get("file-name")).rpartition(".")[2].lower()


def _licence(entry: Entry) -> str:
    """Any Creative Commons licence will do, since a recording is served unchanged."""
    address = str(entry.get("lic"))
    if "creativecommons.org/publicdomain/zero/" in address:
        return "CC0"
    terms = re.search(r"creativecommons\.org/licenses/([a-z-]{2,10})/(\d\.\d)", address)
    return f"CC {terms[1].upper()} {terms[2]}" if terms else ""
