"""Plain SQL that both databases understand, with as little waiting for PostgreSQL as it allows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connection, connections

_CALL = "EXECUTE "
# For each connection to PostgreSQL, the call that runs each statement which it has prepared.
_prepared: WeakKeyDictionary[Any, dict[str, str]] = WeakKeyDictionary()
_held_back: ContextVar[list[tuple[str, Sequence[Any]]] | None] = ContextVar("held_back", default=None)


def execute(sql: str, *values: Any) -> list[Any]:
    """Run a statement and return its rows, if it has any."""
    database = connections[DEFAULT_DB_ALIAS]
    adapt = database.ops.adapt_datetimefield_value
    with database.cursor() as cursor:
        cursor.execute(sql, [adapt(value) if isinstance(value, datetime) else value for value in values])
        return cursor.fetchall() if cursor.description else []


def _keeps_plans(database: Any) -> bool:
    # That setting tells of a pooler, behind which the next transaction may get another connection.
    return database.vendor == "postgresql" and not database.settings_dict.get("DISABLE_SERVER_SIDE_CURSORS")


def _call_for(sql: str) -> str:
    """PostgreSQL takes longer to plan a small statement than to run it, so it is asked to remember the plan."""
    database = connections[DEFAULT_DB_ALIAS]
    if not _keeps_plans(database):
        return sql
    database.close_if_health_check_failed()
    database.ensure_connection()
    calls = _prepared.setdefault(database.connection, {})
    if sql not in calls:
        name, count = f"firstday_{len(calls)}", sql.count("%s")
        with database.wrap_database_errors, database.connection.cursor() as cursor:
            cursor.execute(f"PREPARE {name} AS {sql % tuple(f'${number + 1}' for number in range(count))}")
        calls[sql] = f"{_CALL}{name} ({', '.join(['%s'] * count)})"
    return calls[sql]


def read(sql: str, *values: Any) -> list[Any]:
    """As `execute`, for a statement that runs often."""
    return execute(_call_for(sql), *values)


def write(sql: str, *values: Any) -> None:
    """As `read`, for a statement that returns nothing. Inside `pipelined`, its errors come with a later one."""
    call, held = _call_for(sql), _held_back.get()
    if held is not None and call is not sql:
        held.append((call, values))
    else:
        execute(call, *values)


@contextmanager
def pipelined() -> Iterator[None]:
    """Inside a transaction: send writes along with the next statement, to save their trips to the server."""
    held: list[tuple[str, Sequence[Any]]] = []
    if _keeps_plans(connection):
        # A plan that was made for an empty table would go on walking through it while it fills.
        held.append(("SET LOCAL enable_seqscan = off", ()))

    def take() -> tuple[str, list[Any]]:
        joined = ";".join(sql for sql, _values in held), [value for _sql, values in held for value in values]
        held.clear()
        return joined

    def flush() -> None:
        if held:
            sql, values = take()
            execute(sql, *values)

    def send_along(run: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
        if held and sql.startswith(_CALL):
            held.append((sql, values))
            sql, values = take()
        flush()
        return run(sql, values, many, context)

    outer = _held_back.set(held)
    try:
        with connection.execute_wrapper(send_along):
            yield
            flush()
    finally:
        _held_back.reset(outer)
