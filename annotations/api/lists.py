"""Paging and filtering. No list counts its rows, so each page costs the same."""

import re
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core import validators
from django.db import models
from django_filters import fields
from django_filters import rest_framework as filters
from rest_framework import exceptions, pagination

from annotations.api.inputs import refuse_unknown


class Pages(pagination.CursorPagination):
    ordering = "id"
    page_size, max_page_size, page_size_query_param = 100, 1000, "limit"

    def decode_cursor(self, request: Any) -> Any:
        cursor = super().decode_cursor(request)
        if (
            cursor
            and cursor.position is not None
            and not re.fullmatch("[0-9]{1,18}", cursor.position)
        ):
            raise exceptions.NotFound(self.invalid_cursor_message)
        return cursor


class TrueOrFalse(forms.NullBooleanField):
    """Django's own field takes a word it does not know for no filter at all."""

    def to_python(self, value: Any) -> Any:
        if value and super().to_python(value) is None:
            raise forms.ValidationError("Write true or false.")
        return super().to_python(value)


class Switch(filters.BooleanFilter):
    field_class = TrueOrFalse

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, widget=forms.TextInput, **kwargs)


class TimeInRange(fields.IsoDateTimeField):
    """At the calendar's very ends, a time cannot be turned into UTC."""

    default_validators = [
        validators.MinValueValidator(datetime(1900, 1, 1, tzinfo=UTC)),
        validators.MaxValueValidator(datetime(9000, 1, 1, tzinfo=UTC)),
    ]


class Moment(filters.IsoDateTimeFilter):
    field_class = TimeInRange


class Filters(filters.FilterSet):
    FILTER_DEFAULTS = filters.FilterSet.FILTER_DEFAULTS | {
        models.BooleanField: {"filter_class": Switch},
        models.DateTimeField: {"filter_class": Moment},
    }

    def is_valid(self) -> bool:
        refuse_unknown(self.data, [*self.filters, "cursor", "limit", "ordering"])
        return super().is_valid()


class Filtering(filters.DjangoFilterBackend):
    filterset_base = Filters
