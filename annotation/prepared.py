"""Queries for the paths that run with every answer.

The ORM takes ten times longer to build a small query than the database takes to run it. So these are still written
with the ORM, but turned into SQL only once.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import ModelIterable, get_related_populators

from annotation.statements import read, write


class _Place(int):
    pass


class _Slot(Expression):
    """Stands for an argument. Its parameters tell where the values are among those that come with each call."""

    def __init__(self, start: int, size: int) -> None:
        super().__init__(output_field=Field())
        self._places = [_Place(index) for index in range(start, start + size)]

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return f"({', '.join(['%s'] * len(self._places))})", self._places


class _Select:
    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = self._compiler.as_sql()
        # A plan that is kept can suit the query's constants only if they stand in its text.
        quote = connection.schema_editor().quote_value
        self._sql = sql % tuple("%s" if isinstance(one, _Place) else quote(one) for one in params)
        self._places = [one for one in params if isinstance(one, _Place)]
        columns = [column for column, _sql, _alias in self._compiler.select]
        self._converters = self._compiler.get_converters(columns)
        self._model = rows.model if rows._iterable_class is ModelIterable else None
        if self._model:
            self._names = [columns[index].target.attname for index in self._compiler.klass_info["select_fields"]]
            layout = self._compiler.klass_info, self._compiler.select, DEFAULT_DB_ALIAS
            self._related = get_related_populators(*layout)  # type: ignore[call-arg]  # The stubs are Django 6's.

    def rows(self, values: Sequence[Any]) -> list[Any]:
        rows = read(self._sql, *[values[place] for place in self._places])
        if self._converters:
            rows = list(self._compiler.apply_converters(rows, self._converters))
        return [self._instance(row) for row in rows] if self._model else rows

    def _instance(self, row: Sequence[Any]) -> Any:
        assert self._model
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, row[: len(self._names)])
        for name, column in self._compiler.annotation_col_map.items():
            setattr(instance, name, row[column])
        for related in self._related:
            related.populate(row, instance)
        return instance


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Turn a function that builds a query into one that returns its rows: instances, or those of `values_list`.

    Positional arguments are keys, texts, times or lists of those, and may only be compared with columns. Keyword
    arguments may shape the query, which is built once for each of their values.
    """

    @cache
    def compiled(sizes: tuple[int, ...], **shape: Any) -> _Select | None:
        arguments: list[Any] = [_Slot(sum(sizes[:index]), size) if size else [] for index, size in enumerate(sizes)]
        try:
            return _Select(build(*arguments, **shape))
        except EmptyResultSet:
            return None

    def run(*arguments: Any, **shape: Any) -> list[Any]:
        lists = [_padded(argument) if isinstance(argument, list) else [argument] for argument in arguments]
        select, values = compiled(tuple(map(len, lists)), **shape), [value for some in lists for value in some]
        # A URL can hold a key that no database can.
        fits = all(value < 2**63 for value in values if isinstance(value, int))
        return select.rows(values) if select and fits else []

    return run


def _padded(values: list[Any]) -> list[Any]:
    """Repeating the last value up to a power of two keeps a query's variants few."""
    return values + values[-1:] * ((1 << (len(values) - 1).bit_length()) - len(values))


@cache
def _statement(model: type[Model], names: tuple[str, ...], adding: bool) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.fields if (field.name in names if names else not field.primary_key)]
    table, columns = model._meta.db_table, [connection.ops.quote_name(str(field.column)) for field in fields]
    if adding:
        return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})", fields
    return f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)} WHERE id = %s", fields


def _saving(instance: Model, names: tuple[str, ...]) -> list[Any]:
    """The statement, followed by its values."""
    database, adding = connections[DEFAULT_DB_ALIAS], instance.pk is None
    sql, fields = _statement(type(instance), names, adding)
    values = [field.get_db_prep_save(field.pre_save(instance, adding), database) for field in fields]
    return [sql, *values] if adding else [sql, *values, instance.pk]


def save(instance: Model, *names: str) -> None:
    """Store the named fields, or all. A new instance does not learn its key; for that there is `insert`."""
    write(*_saving(instance, names))


def insert(instance: Model) -> None:
    sql, *values = _saving(instance, ())
    ((instance.pk,),) = read(f"{sql} RETURNING id", *values)
