import secrets
from decimal import Decimal
from typing import Any

from django.db import models


def new_code() -> str:
    """An unguessable name that survives being sent in a chat message."""
    return secrets.token_hex(8)


class MoneyField(models.DecimalField):
    """A Decimal stored as whole cents, since SQLite would add decimals as floats."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "max_digits": 14, "decimal_places": 2})

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        if value is None or hasattr(value, "as_sql"):
            return value
        cents = Decimal(value).scaleb(2)
        if cents != int(cents):
            raise ValueError(f"{value} is not a whole number of cents.")
        return int(cents)

    def from_db_value(self, value: int | None, expression: Any, connection: Any) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-2)


def money(amount: Decimal) -> models.Value:
    """An amount for use beside F() expressions."""
    return models.Value(amount, output_field=MoneyField())
