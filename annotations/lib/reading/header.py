"""Find the header, if there is one, and where each wanted column is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from annotations.lib.advice import give, option
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.reading import limits, written_in
from annotations.lib.reading.columns import Column, names_a_language, plain
from annotations.lib.reading.grid import Grid, filled, usual
from annotations.lib.reading.keys import is_media
from annotations.lib.reading.options import Options

Places = dict[str, list[int]]
Sample = list[list[str]]

HIGHEST = 30  # rows in which a header is looked for


@dataclass
class Plan:
    skip: int  # rows before the data
    places: Places
    header: list[str] = field(default_factory=list)
    width: int = limits.MAX_COLUMNS  # a row with more cells has been cut in the wrong place


class Finder:
    def __init__(self, name: str, columns: Sequence[Column], options: Options) -> None:
        self.name, self.columns, self.options = name, columns, options
        self.chosen: dict[str, list[str]] = {}
        for wanted, where in options.columns.items():
            column = next((c for c in columns if c.rank(wanted) is not None), None)
            if column is None:
                known = ", ".join(c.name for c in columns)
                raise Refused(
                    f"This import has no column {wanted!r}. {option('column')} takes {known}.",
                    field="column",
                )
            spots = [where] if isinstance(where, str) else where
            self.chosen.setdefault(column.name, []).extend(spots)

    def headings(self, cells: list[str]) -> int:
        """How many wanted columns this row names."""
        names = {cell for cell in cells if len(cell) < 60}
        return sum(
            any(_named(spot, cells) for spot in self.chosen[c.name] if not spot.isdecimal())
            if c.name in self.chosen
            else any(c.rank(name) is not None for name in names)
            for c in self.columns
        )

    def plan(self, grid: Grid) -> Plan:
        rows = [[cell.strip() for cell in cells] for _, cells in grid.head]
        top = 0 if self.options.header is False else _first_table_row(rows)
        at = 0 if grid.named else self._header_row(rows, top)
        if at is None:
            return self._without_header(grid, rows, top)
        header, body = rows[at], rows[at + 1 :]
        places = self._chosen(header)
        for column in self.columns:
            if column.name not in places:
                places[column.name] = self._by_heading(column, header, places)
        for column in self.columns:
            if column.name in self.chosen:
                continue
            named, others = places[column.name], _alike(column, body, _free(len(header), places))
            weak = [at for at in named if plain(header[at]) in column.last_resort]
            fitting = _in_language(column, body, named + others)
            places[column.name] = [at for at in named if at in fitting and at not in weak] or (
                self._by_cells(column, header, [at for at in others if at in fitting]) or weak
            )
            if column.required and not places[column.name]:
                raise self._ask(column, f"has no {column.name} column", header)
        return Plan(at + 1, places, header, len(header) if grid.delimiter else limits.MAX_COLUMNS)

    def _header_row(self, rows: Sample, top: int) -> int | None:
        if self.options.header is False:
            return None
        known = [self.headings(cells) for cells in rows[:HIGHEST]]
        best = known.index(max(known))
        if known[best] >= 2:
            return best
        if self.options.header:
            return best if known[best] else top
        # One known word is weak evidence: it may as well be somebody's sentence.
        start = max(top, self._first_key_row(rows) - 1)
        for at in (start, top):
            if at < HIGHEST and known[at] and not any(map(is_media, rows[at])):
                return at
        return None

    def _chosen(self, header: list[str]) -> Places:
        places: Places = {}
        for column in self.columns:
            for spot in self.chosen.get(column.name, []):
                found = _named(spot, header)
                if wrapped := column.many and _named(spot, [*map(column.outer, header)]):
                    found = sorted({*found, *wrapped})
                if not found and spot.isdecimal() and 0 < int(spot) <= limits.MAX_COLUMNS:
                    found = [int(spot) - 1]
                if not found:
                    raise self._ask(column, f"has no column {spot!r}", header)
                places[column.name] = list(dict.fromkeys(places.get(column.name, []) + found))
                spans = column.join and len(self.chosen[column.name]) > 1
                if len(places[column.name]) > 1 and not (column.many or spans):
                    raise self._ask(column, f"has several columns for {column.name}", header)
        return places

    def _by_heading(self, column: Column, header: list[str], places: Places) -> list[int]:
        ranks = {at: column.rank(header[at]) for at in _free(len(header), places)}
        best = min((rank for rank in ranks.values() if rank is not None), default=-1)
        found = [at for at, rank in ranks.items() if rank == best]
        if len(found) > 1 and not column.many:
            raise self._ask(column, f"has several columns for {column.name}", header)
        return found

    def _by_cells(self, column: Column, header: list[str], found: list[int]) -> list[int]:
        """Choose among columns whose cells look right and whose headings are not known."""
        if column.language and found:
            found = [at for at in found if not names_a_language(header[at])]
            if not found:
                raise self._ask(column, f"has no {resolve(column.language).name} column", header)
        # The end of a long heading may tell, as in annotations.result.value.text.
        ends = [at for at in found if column.rank(header[at].rpartition(".")[2]) is not None]
        found = ends or found
        if len({header[at].rstrip("0123456789") if column.many else at for at in found}) > 1:
            raise self._ask(column, f"has several columns that may be the {column.name}", header)
        return found

    def _without_header(self, grid: Grid, rows: Sample, top: int) -> Plan:
        """Columns come in their declared order, unless their cells show otherwise."""
        top = max(top, self._first_key_row(rows))
        body = rows[top:]
        width = max(map(_length, body))
        places = self._chosen([])
        for column in self.columns:
            if column.name not in places and column.looks and not column.many:
                fits = _alike(column, body, _free(width, places))
                places |= {column.name: fits[:1]} if fits else {}
        for column in self.columns:
            if column.name in places:
                continue
            free = _free(width, places)
            if column.needs_heading:
                places[column.name] = []
            elif column.many:
                places[column.name] = _in_language(column, body, _like(column, body, free))
            elif column.looks and not column.required:  # a lone column is for another
                places[column.name] = free[:1] if len(free) > 1 else []
            else:
                places[column.name] = free[:1] if column.required or not self.chosen else []
            if column.required and not places[column.name]:
                raise self._ask(column, f"has no header and no column left for {column.name}", [])
        if self.chosen:
            return Plan(top, places)
        open_ended = next((c for c in self.columns if c.many), None)
        if not open_ended:
            return Plan(top, places, width=sum(map(len, places.values())))
        if grid.delimiter in (",", ";"):
            # Here a longer row is more likely a sentence with an unquoted comma.
            lengths = [len(cells) for cells in body]
            return Plan(top, places, width=min(n for n in lengths if n >= min(2, usual(lengths))))
        places[open_ended.name] += range(width, limits.MAX_COLUMNS)
        return Plan(top, places)

    def _first_key_row(self, rows: Sample) -> int:
        """Where rows with a file or URL begin, if a few lines of another kind stand above them."""
        if self.options.header is False or not any(c.looks for c in self.columns):
            return 0
        keyed = [any(map(is_media, cells)) for cells in rows]
        first = keyed.index(True) if any(keyed) else 0
        return first if first < HIGHEST and keyed[first:].count(False) * 4 < len(keyed) else 0

    def _ask(self, column: Column, cause: str, header: list[str]) -> Refused:
        names = ", ".join(cell[:40] for cell in header[:60] if cell)
        listed = f" Its columns are: {names}." if names else ""
        where = option("column", f"{column.name}={'HEADING' if names else 'NUMBER'}")
        other = f". {give('header', False)} if that row is data" if names else column.advice()
        return Refused(
            f"{self.name} {cause}.{listed} Say which it is with {where}{other}.", field="column"
        )


def _first_table_row(rows: Sample) -> int:
    """Pass over titles: lone cells above rows that have several."""
    if usual(map(filled, rows)) < 2:
        return 0
    return next(n for n, row in enumerate(rows) if filled(row) > 1 or any(map(is_media, row)))


def _named(spot: str, header: list[str]) -> list[int]:
    spot = spot.strip()
    tests: list[Callable[[str], bool]] = [
        lambda cell: cell == spot,
        lambda cell: fnmatchcase(cell.casefold(), spot.casefold()),
        lambda cell: plain(cell) == plain(spot) != "",
        lambda cell: spot.endswith(f".{cell}"),  # with the name of the list that was read
    ]
    found = ([at for at, cell in enumerate(header) if test(cell.strip())] for test in tests)
    return next(filter(None, found), [])


def _like(column: Column, body: Sample, free: list[int]) -> list[int]:
    """The columns that hold such cells, else all that hold more than numbers."""
    tests = (column.looks or bool, lambda cell: any(map(str.isalpha, cell)) and not is_media(cell))
    found = ([at for at in free if _share(body, at, test)] for test in tests)
    return next(filter(None, found), [])


def _alike(column: Column, body: Sample, free: list[int]) -> list[int]:
    return [at for at in free if column.looks and _share(body, at, column.looks) > 0.5]


def _in_language(column: Column, body: Sample, found: list[int]) -> list[int]:
    """Without the columns in other languages, unless that leaves none."""
    if not column.language or len(found) < 2:
        return found
    texts = {at: " ".join(row[at] for row in body if at < len(row)) for at in found}
    return [at for at in found if written_in.may_be(texts[at], column.language)] or found


def _free(width: int, places: Places) -> list[int]:
    taken = {at for spots in places.values() for at in spots}
    return [at for at in range(width) if at not in taken]


def _share(body: Sample, at: int, looks: Callable[[str], bool]) -> float:
    cells = [row[at] for row in body if at < len(row) and row[at]]
    return sum(map(looks, cells)) / len(cells) if cells else 0


def _length(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell), default=0)
