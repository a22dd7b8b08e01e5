"""Queries that the ORM turns into SQL once, instead of on every worker's request.

Building and compiling a QuerySet takes ten times as long as running it. A function decorated
here is called once, with placeholders for its positional arguments, so it must not branch on them.
Its keyword arguments are passed as they are, and each combination is compiled separately.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from functools import lru_cache, wraps
from itertools import count
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import query
from django.db.models.sql import UpdateQuery

from annotations.models.fields import MoneyField

Row = TypeVar("Row")
Change = tuple[models.QuerySet[Any], dict[str, Any]]  # the rows, and their new values
MONEY = MoneyField()
_in_session: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()  # by PostgreSQL connection


class Placeholder(models.Expression):
    """Stands for a string, an integer, a time, an amount of money, or a row's primary key."""

    def __init__(self, index: int, type_: type) -> None:
        super().__init__(MONEY if issubclass(type_, Decimal) else models.IntegerField())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Statement:
    """SQL with Placeholders among its parameters, which the database also parses only once."""

    def __init__(self, sql: str, params: Sequence[Any]) -> None:
        self.sql, self.params = sql, params
        self.blanks = [p.index for p in params if isinstance(p, Placeholder)]
        constants = [None if isinstance(p, Placeholder) else p for p in params]
        self.written_out = ""
        self.name = "q" + hashlib.sha256(repr((sql, constants)).encode()).hexdigest()[:24]

    def given(self, values: Sequence[Any], connection: Any) -> tuple[str, list[Any]]:
        """What to execute for these values."""
        flat = [v for each in values for v in (each if isinstance(each, list) else [each])]
        return self.sql_for(connection), [_stored(flat[n], connection) for n in self.blanks]

    def sql_for(self, connection: Any) -> str:
        """Its constants are written out, so that a partial index can serve them in a kept plan."""
        if connection.vendor == "sqlite":  # which keeps its latest statements by itself
            self.written_out = self.written_out or self.sql.replace("%%", "%%%%") % tuple(
                "%s"
                if isinstance(p, Placeholder)
                else connection.schema_editor().quote_value(p).replace("%", "%%")
                for p in self.params
            )
            return self.written_out
        known = _in_session.setdefault(connection.connection, set())
        if self.name not in known:
            from psycopg2.extensions import AsIs

            numbers = (AsIs(f"${number}") for number in count(1))
            with connection.cursor() as cursor:
                cursor.execute(f"PREPARE {self.name} AS {self.sql}", self._filled(numbers))
            known.add(self.name)
        return f"EXECUTE {self.name}({', '.join(['%s'] * len(self.blanks))})"

    def _filled(self, filling: Iterator[Any]) -> list[Any]:
        return [next(filling) if isinstance(p, Placeholder) else p for p in self.params]


def select(build: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Make a function that returns a QuerySet return its rows. `__in` takes a list, not empty."""

    @lru_cache(maxsize=256)
    def compiled(shape: tuple[Any, ...], **constants: Any) -> tuple[Any, ...]:
        queryset = build(*_placeholders(shape), **constants)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        statement = Statement(*compiler.as_sql())
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        steps = [(at, each, column) for at, (some, column) in converters.items() for each in some]
        return statement, steps, _row_maker(queryset, compiler)

    @wraps(build)
    def run(*values: Any, **constants: Any) -> list[Row]:
        statement, steps, make = compiled(_shape(values), **constants)
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as db:
            db.execute(*statement.given(values, connection))
            rows = list(map(list, db.fetchall()))
        for row in rows:
            for at, convert, column in steps:
                row[at] = convert(row[at], column, connection)
        return list(map(make, rows))

    return run


def _row_maker(queryset: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    """What iterating over the QuerySet would make of a row. Models get no annotations."""
    iterable = queryset._iterable_class
    if iterable is query.FlatValuesListIterable:
        return itemgetter(0)
    if iterable is query.ValuesListIterable:
        return tuple
    if iterable is query.ValuesIterable:
        return lambda row: dict(zip(queryset._fields, row, strict=True))
    own = compiler.klass_info["select_fields"]
    names = [compiler.select[at][0].target.attname for at in own]
    related = query.get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[attr-defined]

    def make(row: list[Any]) -> models.Model:
        made = queryset.model.from_db(DEFAULT_DB_ALIAS, names, row[own[0] : own[-1] + 1])
        for populator in related:
            populator.populate(row, made)
        return made

    return make


def first(build: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., Row | None]:
    """Like `select`, for the first row or None."""
    rows = select(lambda *values, **constants: build(*values, **constants)[:1])
    return wraps(build)(lambda *values, **constants: next(iter(rows(*values, **constants)), None))


def update(build: Callable[..., Change]) -> Callable[..., bool]:
    """Make a function that returns a Change apply it, and tell whether it found a row."""

    @lru_cache
    def compiled(shape: tuple[Any, ...]) -> Statement:
        queryset, changes = build(*_placeholders(shape))
        change: Any = queryset.query.chain(UpdateQuery)
        change.add_update_values(changes)
        return Statement(*change.get_compiler(DEFAULT_DB_ALIAS).as_sql())

    @wraps(build)
    def run(*values: Any) -> bool:
        connection = connections[DEFAULT_DB_ALIAS]
        with transaction.mark_for_rollback_on_error(), connection.cursor() as db:
            db.execute(*compiled(_shape(values)).given(values, connection))
            return db.rowcount > 0

    return run


def insert(rows: Sequence[Any], *, ignore_conflicts: bool = False) -> None:
    """`bulk_create`, for a few rows whose foreign keys are saved."""
    if not rows:
        return
    fields, statement = _insertion(rows[0]._meta.model, len(rows), ignore_conflicts)
    with _writing(statement, rows, fields) as db:
        if rows[0]._meta.auto_field:
            for row, (pk,) in zip(rows, db.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


@lru_cache(maxsize=256)
def _insertion(model: Any, size: int, ignore_conflicts: bool) -> tuple[list[Any], Statement]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    blanks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * size)
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {blanks}'
    sql += " ON CONFLICT DO NOTHING" * ignore_conflicts + " RETURNING id" * bool(meta.auto_field)
    return fields, Statement(sql, _placeholders((int,) * len(fields) * size))


def save(row: Any, names: tuple[str, ...]) -> None:
    """`save(update_fields=names)`."""
    fields, statement = _change(row._meta.model, names)
    with _writing(statement, [row], fields):
        pass


@lru_cache(maxsize=256)
def _change(model: Any, names: tuple[str, ...]) -> tuple[list[Any], Statement]:
    fields = list(map(model._meta.get_field, names))
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id = %s'
    return [*fields, model._meta.pk], Statement(sql, _placeholders((int,) * (len(fields) + 1)))


@contextmanager
def _writing(statement: Statement, rows: Sequence[Any], fields: list[Any]) -> Iterator[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [f.get_db_prep_save(getattr(r, f.attname), connection) for r in rows for f in fields]
    with transaction.mark_for_rollback_on_error(), connection.cursor() as db:
        db.execute(statement.sql_for(connection), values)
        yield db


def _shape(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(_shape(value) if isinstance(value, list) else type(value) for value in values)


def _placeholders(shape: tuple[Any, ...]) -> list[Any]:
    numbers = count()
    return [
        models.Func(*(Placeholder(next(numbers), each) for each in part), function="")
        if isinstance(part, tuple)
        else Placeholder(next(numbers), part)
        for part in shape
    ]


def _stored(value: Any, connection: Any) -> Any:
    if isinstance(value, models.Model):
        return value.pk
    if isinstance(value, Decimal):
        return MONEY.get_db_prep_value(value, None)
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value
