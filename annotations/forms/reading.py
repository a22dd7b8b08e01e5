"""What may be said about any file that is read."""

from typing import Any

from django import forms

from annotations.forms.fields import File, Form, Many, text

DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def assignment(example: str) -> forms.RegexField:
    wrong = {"invalid": f"Write it as {example}."}
    return forms.RegexField(r"\A[^=]+=.", max_length=300, strip=True, error_messages=wrong)


class Reading(Form):
    """Its fields come out under `reading`, as the keywords of lib.reading.Options."""

    encoding = text("Encoding", "such as windows-1252 (default: utf-8)")
    delimiter = text("Delimiter", f"{', '.join(DELIMITERS)}, ||| or one character", strip=False)
    header = forms.NullBooleanField(
        label="Header", help_text="whether the first row names the columns", required=False
    )
    sheet = text("Sheet", "of a workbook")
    column = Many(
        "Columns",
        "where each is, as sentence=Answer.text: a heading, a pattern with *, or a number from 1",
        assignment("NAME=WHERE, as in sentence=Answer.caption"),
        most=100,
        separator="\n",
    )
    seldom: tuple[str, ...] = ("encoding", "delimiter", "header", "sheet", "column")

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        given = {name: values.pop(name, None) for name in Reading.base_fields}
        columns: dict[str, list[str]] = {}
        for line in given["column"] or []:
            name, _, where = map(str.strip, line.partition("="))
            columns.setdefault(name, []).append(where)
        mark = given["delimiter"]
        values["reading"] = {
            "encoding": given["encoding"] or "utf-8",
            "delimiter": "\t" if mark == "\\t" else DELIMITERS.get(mark, mark),
            "header": given["header"],
            "sheet": given["sheet"],
            "columns": columns,
        }
        return values


class Upload(Reading):
    file = File("File", "TSV, CSV, JSON Lines or a workbook", required=True)


def pivot_list() -> File:
    return File("Pivot list", "for a file of bare sentences: the pivot of each of its lines")
