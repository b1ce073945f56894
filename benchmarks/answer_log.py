"""Has Postgres itself record every write of an answer, and which connection made it."""

import json

from tests.plumbing.site import Site

_START = """
from django.db import connection
connection.cursor().execute('''
    CREATE TABLE answer_log (id text, writer text DEFAULT current_setting('application_name'));
    CREATE FUNCTION log_answer() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO answer_log VALUES (NEW.id); RETURN NEW; END $$;
    CREATE TRIGGER log_answer AFTER UPDATE OF status ON recognition_identification
        FOR EACH ROW EXECUTE FUNCTION log_answer();
''')
"""
_READ = """
import json
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT id, writer FROM answer_log")
print(json.dumps(cursor.fetchall()))
"""


def start_answer_log(site: Site) -> None:
    site.shell(_START)


def read_answer_log(site: Site) -> list[tuple[str, str]]:
    """The identification's id and the writer's PGAPPNAME, for each write."""
    return [(id, writer) for id, writer in json.loads(site.shell(_READ))]
