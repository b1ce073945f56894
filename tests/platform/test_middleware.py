import errno
import gzip
from functools import partial

import pytest
import redis
from botocore.exceptions import EndpointConnectionError
from django.db import OperationalError
from django.http import HttpResponse
from django.urls import include, path

from ml_core.release import DamagedRelease
from species.models import SiteIdentity

FAILURES = {
    "database": OperationalError,
    "redis": redis.ConnectionError,
    "bucket": lambda address: EndpointConnectionError(endpoint_url=address),
    "release": DamagedRelease,
    "disk": partial(OSError, errno.ENOSPC),
    "bug": partial(OSError, errno.ENOENT),
}


def echo(request):
    return HttpResponse(b"tweet " * 100, content_type=request.GET["type"])


def fail(request, how):
    raise FAILURES[how]("at a private address")


urlpatterns = [
    path("echo", echo),
    path("api/fail/<how>", fail),
    path("fail/<how>", fail),
    path("", include("birdsnap.urls")),
]


def handler500(request):
    return HttpResponse(status=500)


pytestmark = pytest.mark.urls(__name__)


def test_text_is_compressed_and_pictures_are_not(client):
    headers = {"Accept-Encoding": "gzip"}
    assert gzip.decompress(client.get("/echo?type=text/html", headers=headers).content)
    assert "Content-Encoding" not in client.get("/echo?type=image/webp", headers=headers)


def test_an_unchanged_static_file_is_not_sent_again(client):
    first = client.get("/static/admin/css/base.css", headers={"Accept-Encoding": "gzip"})
    assert b"body" in gzip.decompress(b"".join(first.streaming_content))
    again = client.get("/static/admin/css/base.css", headers={"If-None-Match": first["ETag"]})
    assert again.status_code == 304


def test_the_policy_allows_no_inline_code_and_no_other_host(client):
    policy = client.get("/echo?type=text/html")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("how", ["database", "redis", "bucket"])
def test_an_outage_asks_the_client_to_come_back(client, how):
    response = client.get(f"/api/fail/{how}")
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "private" not in response.json()["detail"]


def test_a_visitor_gets_the_sites_own_page_in_an_outage(client):
    response = client.get("/fail/database")
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "<h1>Back in a moment</h1>" in response.text
    assert "cannot reach its storage" in response.text


def test_an_unknown_address_is_still_not_found_in_an_outage(client, monkeypatch):
    monkeypatch.setattr(SiteIdentity, "current", partial(fail, None, "database"))
    assert client.get("/nothing/").status_code == 404


def test_a_buckets_outage_is_logged_without_the_files_address(client, caplog):
    client.get("/api/fail/bucket")
    assert "S3 bucket cannot be used (EndpointConnectionError)" in caplog.text
    assert "private" not in caplog.text


@pytest.mark.parametrize(("how", "cause"), [("disk", "disk is full"), ("release", "damaged")])
def test_a_lasting_fault_is_named(client, how, cause):
    assert cause in client.get(f"/api/fail/{how}").json()["detail"]


def test_a_bug_is_not_passed_off_as_an_outage(client):
    client.raise_request_exception = False
    assert client.get("/api/fail/bug").status_code == 500
