"""`birdsnap up`, as real processes. The tests that disturb a site share one home."""

import contextlib
import re
import signal
import socket

import psutil
import pytest

from birdsnap.launcher.listener import Listener
from tests.plumbing.site import Site, wait_until


@pytest.fixture(scope="module")
def _own_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("up") / "my birds", BIRDSNAP_WEB_PROCESSES="1") as site:
        yield site


@pytest.fixture
def own_site(_own_site):
    if _own_site.process is None or _own_site.process.poll() is not None:
        _own_site.start()
    return _own_site


def still_running(processes):
    running = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def test_a_new_site_is_healthy_and_private(site):
    assert site.http.get("/healthz").json() == {"database": "ok", "broker": "ok", "worker": "ok"}
    assert site.url.startswith("http://127.0.0.1:")
    assert site.http.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert "DEBUG" not in site.http.get("/no-such-page/").text
    assert site.http.get("/static/admin/css/base.css").is_success


def test_a_plate_is_named_through_http_redis_and_a_worker(site):
    answer = site.answer(site.upload(site.plate("norcar")))
    assert answer["results"][0]["code"] == "norcar"


def test_a_real_photo_is_named_through_http_redis_and_a_worker(site, shared_data):
    from ml_core.datasets import read_dataset

    photos = read_dataset(shared_data / "photos" / "cub-frames")
    cardinal = next(p for p in photos if p.split == "test" and "Cardinal" in p.label)
    answer = site.answer(site.upload(cardinal.path.read_bytes()))
    assert (answer["status"], answer["results"][0]["code"]) == ("done", "norcar")


def test_a_busy_port_is_one_line_and_starts_nothing(new_site):
    site = new_site()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = site.run("up", "--port", port, check=False)
    assert done.returncode == 1
    assert done.stderr == f"CommandError: Port {port} is in use. Choose another with --port.\n"
    assert not site.home.exists()


def test_a_failed_download_of_the_networks_is_one_line(new_site, tmp_path):
    site = new_site(BIRDSNAP_CACHE=str(tmp_path), HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    done = site.run("up", "--port=0", check=False)
    assert done.returncode == 1
    assert re.match(r"CommandError: .*dinov2", done.stderr.splitlines()[-1])
    assert "Traceback" not in done.stderr


def test_an_open_site_answers_to_this_machine_s_names():
    listener = Listener("0.0.0.0", 0)
    listener.socket.close()
    assert listener.url == f"http://localhost:{listener.port}/"
    assert {socket.gethostname(), "127.0.0.1"} <= set(listener.host_names())


def test_every_part_is_restarted_and_a_lost_upload_is_answered(own_site):
    picture = own_site.plate("blujay")
    own_site.part("worker").children()[0].suspend()
    accepted = own_site.upload(picture)
    parts = ("worker", "jobs", "web", "valkey", "postgres")
    before = [wait_until(lambda name=name: own_site.part(name)) for name in parts]
    for name in parts:
        own_site.kill(name)

    wait_until(lambda: not still_running(before) and all(map(own_site.part, parts)))
    wait_until(own_site.is_healthy)
    assert own_site.answer(accepted)["results"][0]["code"] == "blujay"


def test_a_backlog_outlives_the_worker_s_child(own_site):
    picture = own_site.plate("norcar")
    backlog = [own_site.upload(picture) for _ in range(8)]
    own_site.answer(backlog[0])
    own_site.part("worker").children()[0].kill()
    assert {own_site.answer(upload)["status"] for upload in backlog} == {"done"}


def test_a_running_site_is_backed_up_and_restored(own_site, tmp_path):
    accepted = own_site.upload(own_site.plate("norcar"))
    owner = {"Authorization": f"Bearer {accepted['owner_token']}"}
    kept = own_site.answer(accepted)
    picture = own_site.http.get(kept["photos"][0]["picture"]).content
    backup = own_site.run("backup", tmp_path).stdout.strip()
    assert own_site.http.delete(kept["url"], headers=owner).status_code == 204
    later = own_site.upload(own_site.plate("blujay"))

    own_site.run("restore", backup, "--replace")

    assert own_site.http.get(kept["url"]).json() == kept
    assert own_site.http.get(kept["photos"][0]["picture"]).content == picture
    assert own_site.http.get(later["url"]).status_code == 404


def test_ctrl_c_stops_every_process(own_site):
    processes = own_site.processes()
    own_site.process.send_signal(signal.SIGINT)
    own_site.process.send_signal(signal.SIGTERM)  # An impatient user.
    own_site.process.communicate()
    assert own_site.process.returncode == 0
    wait_until(lambda: not still_running(processes))


def test_a_site_killed_outright_restarts_on_its_port_with_its_data(own_site):
    answered = own_site.answer(own_site.upload(own_site.plate("norcar")))
    web, processes = own_site.part("web"), own_site.processes()
    web_processes = [web, *web.children()]
    own_site.process.kill()
    own_site.process.communicate()
    wait_until(lambda: not still_running(web_processes))

    own_site.start("--only", "web", "--port", own_site.url.rpartition(":")[2])
    assert own_site.http.get(answered["url"]).json()["results"] == answered["results"]

    own_site.stop()  # This one adopted the servers that the first left.
    wait_until(lambda: not still_running(processes))
