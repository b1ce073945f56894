"""iNaturalist, Wikipedia and xeno-canto, as their documentation describes them, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from species.enrich import http, inaturalist, wikipedia, xeno_canto
from tests.factories import picture_bytes

HANG = "hang"
KEY = "secret-key"


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.taxa, self.observations, self.recordings = [], [], []
        self.articles, self.files = {}, {}
        self.mishaps = {}  # By the start of a path: (status, headers) or HANG, each used once.
        self.requests, self.agents = [], set()
        self.waited = 0.0
        self.closing = threading.Event()

    def asked(self, path):
        return [query for asked, query in self.requests if asked.startswith(path)]

    def observe(self, taxon=1, user=None, month=5, licence="cc-by", notes=(), content=None):
        number = len(self.observations) + 1
        self.files[f"/photos/{number}/large.jpg"] = content or picture_bytes()
        photo = {"license_code": licence, "url": f"{self.url}/photos/{number}/square.jpg"}
        self.observations.append(
            {
                "id": number,
                "taxon": {"id": taxon},
                "observed_on": f"2026-{month:02}-01",
                "user": {"login": user or f"observer{number}", "name": None},
                "photos": [photo],
                "annotations": [
                    {"controlled_attribute_id": term, "controlled_value_id": value, "vote_score": 1}
                    for term, value in notes
                ],
            }
        )
        return f"/photos/{number}/large.jpg"

    def article(self, title, text, kind="standard"):
        page = {"desktop": {"page": f"https://en.wikipedia.org/wiki/{title}"}}
        self.articles[title] = {"type": kind, "extract": text, "content_urls": page}

    def record(self, name, kind, **fields):
        number = str(len(self.recordings) + 1)
        self.files[f"/{number}/download"] = f"ID3 {number}".encode()
        genus, epithet = name.split()
        self.recordings.append(
            {
                "id": number,
                "gen": genus,
                "sp": epithet,
                "rec": f"recordist{number}",
                "type": kind,
                "url": f"//xeno-canto.org/{number}",
                "file": f"{self.url.removeprefix('http:')}/{number}/download",
                "file-name": f"XC{number}.mp3",
                "lic": "//creativecommons.org/licenses/by-nc-sa/4.0/",
                "q": "A",
                "length": "0:25",
            }
            | fields
        )

    def reply(self, path, query):
        if path == "/v1/taxa":
            found = [taxon for taxon in self.taxa if query["q"] in taxon.values()]
            return 200, {"total_results": len(found), "results": found}
        if path == "/v1/observations":
            found = [one for one in reversed(self.observations) if _matches(one, query)]
            return 200, {"total_results": len(found), "results": found[: int(query["per_page"])]}
        if path == "/api/3/recordings":
            return self._recordings(query)
        title = path.removeprefix("/api/rest_v1/page/summary/")
        found = self.articles.get(title) or self.files.get(path)
        return (200, found) if found else (404, {})

    def _recordings(self, query):
        if query.get("key") != KEY:
            return 401, {"error": "client_error", "message": "Missing or invalid 'key'."}
        found = [
            one
            for one in self.recordings
            if query["query"] == f'sp:"{one["gen"]} {one["sp"]}" grp:birds q:{one["q"]}'
        ]
        start = (int(query["page"]) - 1) * 100
        return 200, {
            "numPages": str(max(-(-len(found) // 100), 1)),
            "recordings": found[start : start + 100],
        }


def _matches(observation, query):
    values = [str(note["controlled_value_id"]) for note in observation["annotations"]]
    month = str(int(observation["observed_on"][5:7]))
    return (
        query["taxon_id"] == str(observation["taxon"]["id"])
        and observation["id"] < int(query.get("id_below", 10**9))
        and month in query.get("month", month).split(",")
        and query.get("term_value_id") in (None, *values)
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        path, query = unquote(address.path), dict(parse_qsl(address.query))
        self.server.requests.append((path, query))
        self.server.agents.add(self.headers["User-Agent"])
        (status, body), headers = self.server.reply(path, query), {}
        for start, mishaps in self.server.mishaps.items():
            if path.startswith(start) and mishaps:
                if (mishap := mishaps.pop(0)) == HANG:
                    self.server.closing.wait()
                    return
                (status, headers), body = mishap, b"<html>Sorry</html>"
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def services(monkeypatch, settings):
    """Every service's address leads to one loopback server, and waits are counted, not slept."""
    with Services() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(inaturalist, "API", f"{server.url}/v1")
        monkeypatch.setattr(inaturalist, "OPEN_PHOTOS", server.url)
        monkeypatch.setattr(wikipedia, "SITE", server.url)
        monkeypatch.setattr(xeno_canto, "SITE", server.url)
        monkeypatch.setattr(xeno_canto, "OTHER_ORIGINS", ())

        def count(seconds):
            server.waited += seconds

        monkeypatch.setattr(http, "pause", count)
        settings.XENO_CANTO_KEY = KEY
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
