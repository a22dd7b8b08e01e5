"""Queries that the ORM turns into SQL once, instead of on every worker's request.

Building and compiling a QuerySet takes ten times as long as running it. A function decorated
here is called once, with placeholders for its positional arguments, so it must not branch on them.
Its keyword arguments are passed as they are, and each combination is compiled separately.
"""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from decimal import Decimal
from functools import lru_cache, wraps
from itertools import count
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models.sql import UpdateQuery

from annotations.models.fields import MoneyField

Row = TypeVar("Row")
Change = tuple[models.QuerySet[Any], dict[str, Any]]  # the rows, and their new values
MONEY = MoneyField()


class Placeholder(models.Expression):
    """Stands for a string, an integer, a time, an amount of money, or a row's primary key."""

    def __init__(self, index: int, type_: type) -> None:
        super().__init__(MONEY if issubclass(type_, Decimal) else models.IntegerField())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def select(build: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Make a function that returns a QuerySet return its rows. `__in` takes a list, not empty."""

    @lru_cache(maxsize=256)
    def compiled(shape: tuple[Any, ...], **constants: Any) -> tuple[Any, ...]:
        queryset = build(*_placeholders(shape), **constants)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda columns: converters
        return queryset, compiler, sql, params

    @wraps(build)
    def run(*values: Any, **constants: Any) -> list[Row]:
        queryset, compiler, sql, params = compiled(_shape(values), **constants)
        # Copies, since threads share what is compiled. Django still makes the rows into objects.
        queryset, compiler = queryset.all(), copy(compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, _bind(params, values))
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)

    return run


def first(build: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., Row | None]:
    """Like `select`, for the first row or None."""
    rows = select(lambda *values, **constants: build(*values, **constants)[:1])
    return wraps(build)(lambda *values, **constants: next(iter(rows(*values, **constants)), None))


def update(build: Callable[..., Change]) -> Callable[..., bool]:
    """Make a function that returns a Change apply it, and tell whether it found a row."""

    @lru_cache
    def compiled(shape: tuple[Any, ...]) -> tuple[str, Sequence[Any]]:
        queryset, changes = build(*_placeholders(shape))
        query: Any = queryset.query.chain(UpdateQuery)
        query.add_update_values(changes)
        return query.get_compiler(DEFAULT_DB_ALIAS).as_sql()

    @wraps(build)
    def run(*values: Any) -> bool:
        sql, params = compiled(_shape(values))
        with transaction.mark_for_rollback_on_error(), connections[DEFAULT_DB_ALIAS].cursor() as db:
            db.execute(sql, _bind(params, values))
            return db.rowcount > 0

    return run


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


def _bind(params: Sequence[Any], values: Sequence[Any]) -> list[Any]:
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return [_stored(flat[p.index]) if isinstance(p, Placeholder) else p for p in params]


def _stored(value: Any) -> Any:
    if isinstance(value, models.Model):
        return value.pk
    if isinstance(value, Decimal):
        return MONEY.get_db_prep_value(value, None)
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    return value
