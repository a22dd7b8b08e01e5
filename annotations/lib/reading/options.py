from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    """What the user may say about a file. Only the encoding is never worked out."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    header: bool | None = None
    sheet: str | None = None
    # A column's name -> where it is: a heading, a pattern such as "Answer.*", or a number from 1.
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)


DEFAULTS = Options()
