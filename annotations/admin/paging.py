"""Pages of a list, with no count of the whole."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

SIZE = 50


class Rows(NamedTuple):
    rows: list[Any]
    first: str  # the address of the first page, unless this is it
    next: str


def number(request: HttpRequest, name: str) -> int:
    """A query's whole number, or 0."""
    text = request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 16 else 0


def newest(request: HttpRequest, rows: QuerySet, size: int = SIZE) -> Rows:
    """By id, so that a late page is as quick as the first."""
    if before := number(request, "before"):
        rows = rows.filter(pk__lt=before)
    found = list(rows.order_by("-pk")[: size + 1])
    more = _at(request, "before", found[size - 1].pk) if len(found) > size else ""
    return Rows(found[:size], _at(request, "before", 0) if before else "", more)


def in_order(request: HttpRequest, rows: QuerySet | list, size: int = SIZE) -> Rows:
    skip = number(request, "skip")
    found = list(rows[skip : skip + size + 1])
    more = _at(request, "skip", skip + size) if len(found) > size else ""
    return Rows(found[:size], _at(request, "skip", 0) if skip else "", more)


def _at(request: HttpRequest, name: str, value: int) -> str:
    query = request.GET.copy()
    query[name] = str(value)
    return f"?{query.urlencode()}"
