"""The one pass over a file: its rows become a temporary Parquet file of a few short columns.

Observers and exact places go no further than this.
"""

import codecs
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
SWALLOWING = "swallowing"
PIECE = 2**20

MACROS = r"""
CREATE MACRO word(text) AS lower(trim(text));
CREATE MACRO filled(text) AS CASE WHEN text NOT IN (' ', 'NA') THEN text END;
CREATE MACRO is_true(text) AS coalesce(word(text) IN ('1', '1.0', 'true', 'yes'), false);
CREATE MACRO is_false(text) AS word(text) IN ('0', '0.0', 'false', 'no', 'absent');
CREATE MACRO number(text) AS coalesce(
    try_cast(text AS DOUBLE),
    try_cast(translate(text, ',' || chr(8722) || chr(160) || '"''°', '.-') AS DOUBLE)
);
CREATE MACRO whole(text) AS coalesce(try_cast(number(text) AS INTEGER)::VARCHAR, filled(text));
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
) -> None:
    layout, width = table.layout, len(table.columns)
    skips = " ".join(f"WHEN {when} THEN '{reason}'" for reason, when in layout.skips.items())
    skips = f"WHEN trim(c{width}) <> '' THEN '{MALFORMED}' {skips}"
    if table.quoted:
        skips = f"WHEN {_holds_a_row(table)} THEN '{SWALLOWING}' {skips}"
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
                    strict_mode = false, parallel = $parallel
                )
                WHERE coalesce(
                    nullif(trim(c0), ''), {layout.scientific_name}, {layout.common_name},
                    {layout.date}, {layout.latitude}, {layout.longitude}
                ) IS NOT NULL
            )
            SELECT coalesce(scientific, '') AS scientific, coalesce(common, '') AS common,
                coalesce(day, '') AS day, y, x,
                nullif(hash({layout.checklist}), hash(NULL)) AS list,
                CASE {skips} END AS reason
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
        cause = " ".join(
            line[:100] for line in str(error).splitlines()[:3] if "Original" not in line
        )
        raise UnreadableSightings(f"{table.name} is not a well-formed table: {cause}") from error
    _refuse_swallowed_rows(database, table, staged)


def _holds_a_row(table: Table) -> str:
    """SQL for whether a field has run on over a whole row, as after a stray quotation mark."""
    fields = f"concat({', '.join(f'c{number}' for number in range(len(table.columns) + 1))})"
    delimiters = min(len(table.columns) - 1, 12)
    line = rf"\n([^\n]*[{table.delimiter}]){{{delimiters}}}"
    return (
        f"CASE WHEN contains({fields}, chr(10)) THEN regexp_matches({fields}, '{line}') "
        rf"AND regexp_matches({fields}, '\n.*\d[.,]\d.*\d[.,]\d') END"
    )


def _refuse_swallowed_rows(database: duckdb.DuckDBPyConnection, table: Table, staged: Path) -> None:
    query = (
        "SELECT left(scientific || common, 40), day FROM read_parquet(?) WHERE reason = ? LIMIT 1"
    )
    if row := database.execute(query, [str(staged), SWALLOWING]).fetchone():
        raise UnreadableSightings(
            f"{table.name} has a quotation mark that is never closed, which hides the rows after "
            f"it. Look at the row for “{' '.join(' '.join(row).split())}”."
        )


def _feed(table: Table, pipe: int, progress: Progress) -> None:
    """DuckDB reads from a pipe, so that nothing is unpacked to disk and progress is known."""
    try:
        with open(pipe, "wb") as rows, table.rows() as (content, position):
            megabytes = table.path.stat().st_size // PIECE + 1
            for text in codecs.iterdecode(
                iter(lambda: content.read(PIECE), b""), "utf-8", "replace"
            ):
                rows.write(text.encode())
                progress(f"Reading {table.name} (MB)", position() // PIECE + 1, megabytes)
    except BrokenPipeError:
        pass  # The query has failed, and will say why.
    except DAMAGE as error:
        raise damaged(table.path, error) from error
