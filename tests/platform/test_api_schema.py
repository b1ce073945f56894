"""Schemathesis sends the API what its own schema allows, and what it forbids."""

import os
import subprocess
import sys

import pytest

EXAMPLES = os.environ.get("SCHEMATHESIS_EXAMPLES", "15")


@pytest.mark.parametrize("things", ["invented", "real"])
def test_no_request_is_a_server_error_and_every_answer_fits_the_schema(site, things, tmp_path):
    options = []
    if things == "real":  # Invented codes and ids get no further than a 404.
        upload = site.upload(site.plate("norcar"))
        (tmp_path / "schemathesis.toml").write_text(
            f'[parameters]\n"path.code" = "norcar"\n"path.other" = "pyrrhu"\n'
            f'"path.id" = "{upload["id"]}"\n'
        )
        options = [
            f"--header=Authorization: Bearer {upload['owner_token']}",
            "--exclude-method=DELETE",
            "--exclude-method=POST",
        ]
    done = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/schema/"),
            "--checks=not_a_server_error,response_schema_conformance",
            "--phases=fuzzing",
            f"--max-examples={EXAMPLES}",
            "--generation-deterministic",
            "--max-redirects=0",
            "--request-timeout=120",
            "--suppress-health-check=all",
            "--no-color",
            *options,
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr + site.log()
    assert " passed" in done.stdout
