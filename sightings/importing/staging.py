"""The one pass over a file: its rows become a temporary Parquet file of a few short columns.

Observers and exact places go no further than this.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

from ml_core.progress import Progress
from ml_core.ranges.grid import CUBES_PER_DEGREE
from sightings.importing.errors import UnreadableSightings
from sightings.importing.layouts import bind
from sightings.importing.tables import DAMAGE, Table, damaged

MALFORMED = "malformed row"
PIECE = 2**20

MACROS = r"""
CREATE MACRO number(text) AS coalesce(
    try_cast(text AS DOUBLE),
    try_cast(translate(text, ',' || chr(8722) || chr(160) || '"''°', '.-') AS DOUBLE)
);
CREATE MACRO degrees(text, positive, negative) AS coalesce(
    number(text),
    CASE WHEN contains(upper(text), negative) THEN -abs(number(replace(upper(text), negative, '')))
         ELSE number(replace(upper(text), positive, '')) END
);
CREATE MACRO without_time(text) AS CASE
    WHEN strlen(text) <= 10 AND NOT contains(text, ':') THEN text
    ELSE regexp_replace(text, '(T|,? +)\d\d?:\d\d[^/]*', '', 'g') END;
"""


def stage(
    database: duckdb.DuckDBPyConnection, table: Table, staged: Path, progress: Progress
) -> int:
    """Write the staged rows, and return how many more were too broken to be among them."""
    layout, width = table.layout, len(table.columns)
    skips = " ".join(f"WHEN {when} THEN '{reason}'" for reason, when in layout.skips.items())
    query = f"""
        COPY (
            WITH read AS (
                SELECT *, ({layout.scientific_name})::VARCHAR AS scientific,
                    ({layout.common_name})::VARCHAR AS common, without_time({layout.date}) AS day,
                    degrees({layout.latitude}, 'N', 'S') AS latitude,
                    degrees({layout.longitude}, 'E', 'W') AS longitude,
                    coalesce(abs(latitude) <= 90 AND abs(longitude) <= 180
                        AND (latitude <> 0 OR longitude <> 0), false) AS placed,
                    CASE WHEN placed THEN floor(latitude * $fine) + 90 * $fine END::SMALLINT AS y,
                    CASE WHEN placed THEN floor(longitude * $fine) + 180 * $fine END::SMALLINT AS x
                FROM read_csv(
                    $pipe, columns = $columns, delim = $delimiter, quote = $quote, escape = $quote,
                    header = false, auto_detect = false, compression = 'none', null_padding = true,
                    strict_mode = false, store_rejects = true, parallel = $parallel
                )
                WHERE coalesce(
                    nullif(trim(c0), ''), {layout.scientific_name}, {layout.common_name},
                    {layout.date}, {layout.latitude}, {layout.longitude}
                ) IS NOT NULL
            )
            SELECT coalesce(scientific, '') AS scientific, coalesce(common, '') AS common,
                coalesce(day, '') AS day, y, x,
                nullif(hash({layout.checklist}), hash(NULL)) AS list,
                CASE WHEN trim(c{width}) <> '' THEN '{MALFORMED}' {skips} END AS reason
            FROM read
        ) TO $staged (FORMAT parquet)
    """
    reading, writing = os.pipe()
    parameters = {
        "pipe": f"/dev/fd/{reading}",
        "columns": {f"c{number}": "VARCHAR" for number in range(width + 1)},
        "delimiter": table.delimiter,
        "quote": '"' if table.quoted else "",
        # DuckDB cannot pad short rows in parallel when a field may hold a line break.
        "parallel": not table.quoted,
        "fine": CUBES_PER_DEGREE,
        "staged": str(staged),
    }

    def consume() -> None:
        try:
            database.execute(bind(query, table.columns), parameters)
        finally:
            os.close(reading)

    with ThreadPoolExecutor(1) as thread:
        consumed = thread.submit(consume)
        _feed(table, writing, progress)
    try:
        consumed.result()
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        cause = str(error).partition("\n")[0]
        raise UnreadableSightings(f"{table.name} is not a well-formed table: {cause}") from error
    return _rejected(database, table)


def _feed(table: Table, pipe: int, progress: Progress) -> None:
    """DuckDB reads from a pipe, so that nothing is unpacked to disk and progress is known."""
    try:
        with open(pipe, "wb") as rows, table.rows() as (content, position):
            megabytes = table.path.stat().st_size // PIECE + 1
            while piece := content.read(PIECE):
                rows.write(piece)
                progress(f"Reading {table.name} (MB)", position() // PIECE + 1, megabytes)
    except BrokenPipeError:
        pass  # The query has failed, and will say why.
    except DAMAGE as error:
        raise damaged(table.path, error) from error


def _rejected(database: duckdb.DuckDBPyConnection, table: Table) -> int:
    lines = dict(
        database.execute(
            "SELECT error_type::VARCHAR, count(DISTINCT line) FROM reject_errors GROUP BY ALL"
        ).fetchall()
    )
    database.execute("DROP TABLE reject_errors; DROP TABLE reject_scans")
    if "INVALID ENCODING" in lines:
        raise UnreadableSightings(f"{table.name} is not UTF-8 text. Save it as “CSV UTF-8”.")
    if {"UNQUOTED VALUE", "LINE SIZE OVER MAXIMUM"} & lines.keys():
        raise UnreadableSightings(
            f"{table.name} has a quotation mark that is never closed, hiding the rows after it."
        )
    return int(sum(lines.values()))
