"""Makes and reads SQLite files, in memory.

An agent may have written the file, so nothing that its schema defines is ever run: no view,
trigger, virtual table or computed column.
"""

import contextlib
import functools
import sqlite3
from collections.abc import Iterable, Iterator

Row = tuple[object, ...]
_MAGIC = b"SQLite format 3\0"
_FORMATS, _LIBRARY_VERSION = slice(18, 20), slice(96, 100)
_MAX_STEPS = 5_000_000
_MAX_ROWS = 100_000
_MAX_CELL_BYTES = 1 << 20
_HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)


def is_database(content: bytes) -> bool:
    return content.startswith(_MAGIC)


def build(statements: Iterable[str]) -> bytes:
    """The file that a story's statements make."""
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        for statement in statements:
            try:
                connection.executescript(statement)
            except sqlite3.Error as error:
                raise ValueError(f"SQLite refused {statement[:200]!r}: {error}.") from None
        content = bytearray(connection.serialize())
    content[_LIBRARY_VERSION] = (3_040_001).to_bytes(4)  # The same on every host.
    return bytes(content)


@functools.lru_cache(maxsize=64)
def select(content: bytes, query: str) -> tuple[Row, ...] | None:
    """The rows that a check's query gives, or None if the file cannot answer it."""
    try:
        with _opened(content) as (connection, _):
            return tuple(connection.execute(query).fetchmany(_MAX_ROWS))
    except (sqlite3.Error, MemoryError, UnicodeError):
        return None


@functools.lru_cache(maxsize=16)
def cells(content: bytes) -> bytes:
    """All that the tables hold, as text. The file's bytes may also hold rows that were deleted."""
    found: list[str] = []
    errors = contextlib.suppress(sqlite3.Error, MemoryError, UnicodeError)
    with errors, _opened(content) as (connection, tables):
        for table in tables:
            rows = connection.execute(f"SELECT * FROM {_quoted(table)}")
            found += (str(cell) for row in rows.fetchmany(_MAX_ROWS) for cell in row)
    return "\n".join(found).encode()


@contextlib.contextmanager
def _opened(content: bytes) -> Iterator[tuple[sqlite3.Connection, list[str]]]:
    """A connection that can only read plain tables, and their names."""
    if not is_database(content):
        raise sqlite3.DatabaseError
    image = bytearray(content)
    image[_FORMATS] = b"\1\1"  # In memory, SQLite cannot open a file in WAL mode.
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_CELL_BYTES)
        connection.set_progress_handler(lambda: 1, _MAX_STEPS)
        connection.deserialize(image)
        for setting in ("trusted_schema = 0", "cell_size_check = 1", "query_only = 1"):
            connection.execute(f"PRAGMA {setting}")
        listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'"
        tables = [
            name
            for (name,) in connection.execute(listed).fetchall()
            if not any(c[-1] for c in connection.execute(f"PRAGMA table_xinfo({_quoted(name)})"))
        ]
        readable = {name.lower() for name in (*tables, "sqlite_master")}

        def authorize(action: int, table: str | None, *rest: str | None) -> int:
            plain = action == sqlite3.SQLITE_READ and str(table).lower() in readable
            allowed = (plain or action in _HARMLESS) and rest[-1] is None
            return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

        connection.set_authorizer(authorize)
        yield connection, tables


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
