"""One table, saved in each of the ways that people and programs save it."""

import csv
import gzip
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet


def delimited(rows, delimiter=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n"} | style).writerows(rows)
    return text.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def parquet(rows):
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records(rows)), data)
    return data.getvalue()


WAYS = {
    "csv": delimited,
    "tsv": lambda rows: delimited(rows, "\t"),
    "semicolons": lambda rows: delimited(rows, ";"),
    "sep line": lambda rows: "sep=;\n" + delimited(rows, ";"),
    "all quoted": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "all quoted tsv": lambda rows: delimited(rows, "\t", quoting=csv.QUOTE_ALL),
    "bom and crlf": lambda rows: delimited(rows, lineterminator="\r\n").encode("utf-8-sig"),
    "excel unicode text": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "gzip": lambda rows: gzip.compress(delimited(rows, "\t").encode()),
    "title": lambda rows: delimited([["Round two"], [], *rows]),
    "details above": lambda rows: delimited([["Exported", "Monday"], ["By", "me"], *rows], "\t"),
    "blank rows": lambda rows: delimited([*rows[:2], [], [" "], *rows[2:], ["", ""]]),
    "shouted header": lambda rows: delimited([[f" {h.upper()} " for h in rows[0]], *rows[1:]]),
    "reversed columns": lambda rows: delimited([row[::-1] for row in rows]),
    "trailing separator": lambda rows: delimited([[*row, ""] for row in rows]),
    "pandas index": lambda rows: delimited([[n or "", *row] for n, row in enumerate(rows)]),
    "code fence": lambda rows: f"```csv\n{delimited(rows)}```\n",
    "no header": lambda rows: delimited(rows[1:]),
    "no header tsv": lambda rows: delimited(rows[1:], "\t"),
    "no header semicolons": lambda rows: delimited(rows[1:], ";"),
    "jsonl": lambda rows: "".join(json.dumps(record) + "\n" for record in records(rows)),
    "json": lambda rows: json.dumps(records(rows), indent=1, ensure_ascii=False),
    "xlsx": lambda rows: workbook(Data=rows),
    "xlsx with notes": lambda rows: workbook(Notes=[["Read me"]], Data=[["Title"], [], *rows]),
    "parquet": parquet,
}


def save(folder, content, name="table"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
