"""Runs a download job in a process of its own, since it spends hours waiting on other sites.

The jobs worker goes on meanwhile. The process is in the worker's group, and so ends with it.
"""

import subprocess
import sys

import django


def start_download(job_id: int) -> None:
    subprocess.Popen([sys.executable, "-P", "-m", __name__, str(job_id)])


def _download(job_id: int) -> None:
    from birdsnap.curation import jobs
    from species.locks import try_lock

    with try_lock("download job") as alone:
        if alone:  # Otherwise it goes on waiting, and `jobs.tend` sends it again.
            jobs.run(job_id)


if __name__ == "__main__":
    django.setup()
    _download(int(sys.argv[1]))
