"""Times what reads the identifications table, with a thousand rows and with a million.

A tenth are corrected, and one in a thousand is pending.

Run: uv run python -m benchmarks.identifications
"""

import datetime
import json
import os
from unittest import mock

import django
from django.conf import settings
from django.db import connection, transaction
from django.test import Client, RequestFactory, override_settings

from benchmarks.catalogue import milliseconds

SIZES = (1_000, 1_000_000)
BROWSER = "a browser that has sent one photo in a thousand"
ANSWER = {"results": [{"code": "norcar", "common_name": "Northern Cardinal", "probability": 0.9}]}
GROW = """
WITH added AS (
    INSERT INTO recognition_identification (
        id, created, queued, token_digest, browser_digest, use_place, revision, attempts, status,
        answer, error, confirmed_species_id, licence, photographer, review
    )
    SELECT gen_random_uuid(), now() - n * interval '1 second', now(), '',
        CASE WHEN n %% 1000 = 0 THEN %(browser)s ELSE md5(n::text) END, true, 0, 1,
        CASE WHEN n %% 1000 = 1 THEN 'pending' ELSE 'done' END,
        %(answer)s, '', CASE WHEN n %% 10 = 0 THEN %(species)s END,
        CASE WHEN n %% 100 = 0 THEN 'CC0' ELSE '' END, '',
        CASE WHEN n %% 10 = 0 THEN 'waiting' ELSE '' END
    FROM generate_series(1, %(rows)s) AS n
    RETURNING id
)
INSERT INTO recognition_upload
    (identification_id, position, width, height, original, picture, thumbnail)
SELECT id, 0, 4032, 3024, '', '', '' FROM added
"""


def grow_to(rows):
    from recognition.models import Identification
    from recognition.ownership import digest
    from species.models import Species

    values = {
        "rows": rows - Identification.objects.count(),
        "browser": digest(BROWSER),
        "answer": json.dumps(ANSWER),
        "species": Species.objects.get(code="pyrrhu").pk,
    }
    connection.cursor().execute(GROW, values)
    connection.cursor().execute("VACUUM ANALYZE")


def measure(client):
    from recognition import tasks
    from recognition.admission import admit_upload
    from recognition.models import Identification

    def get(page):
        assert client.get(page).status_code == 200

    pages = {
        "one answer": f"/api/v1/identifications/{Identification.objects.latest('created').id}/",
        "a browser's own photos": "/identifications/",
        "corrections": "/admin/recognition/review/",
        "offered photos": "/admin/recognition/review/?offered=yes",
    }
    times = {name: milliseconds(get, page) for name, page in pages.items()}
    times["admitting an upload"] = milliseconds(admit_upload, RequestFactory().post("/"))
    with mock.patch.object(tasks, "OVERDUE", datetime.timedelta(0)):
        times["queueing the overdue again"] = milliseconds(tasks.requeue_pending)
    times["finding nothing expired"] = milliseconds(tasks.delete_expired)
    with override_settings(UPLOAD_KEEP_DAYS=0):
        times["deleting 200 expired rows"] = milliseconds(delete_a_batch)
    return times


def delete_a_batch():
    from recognition.tasks import delete_expired

    with transaction.atomic():
        delete_expired()
        transaction.set_rollback(True)


def main():
    from django.contrib.auth.models import User

    from birdsnap.launcher.database import prepare_database
    from birdsnap.launcher.embedded import embedded_servers
    from recognition.ownership import BROWSER_COOKIE

    with embedded_servers():
        prepare_database()
        settings.UPLOAD_QUEUE_LIMIT = max(SIZES)
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.create_superuser("benchmark"))
        client.cookies[BROWSER_COOKIE] = BROWSER
        columns = []
        for rows in SIZES:
            grow_to(rows)
            columns.append(measure(client))
    print(f"{'Milliseconds':28}" + "".join(f"{rows:>12,}" for rows in SIZES))
    for name in columns[0]:
        print(f"{name:28}" + "".join(f"{column[name]:12.0f}" for column in columns))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.plumbing.settings"  # A temporary site.
    django.setup()
    main()
