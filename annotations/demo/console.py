"""Runs commands as a person would type them, and shows them with what they said."""

import io
import shlex
import textwrap
from itertools import count
from typing import Any

from django.core.management import call_command
from django.core.management.base import OutputWrapper
from django.utils.termcolors import colorize

from annotations.recruiters import link

WIDTH = 100


class Console:
    def __init__(self, stream: OutputWrapper) -> None:
        self.stream, self.numbers = stream, count(1)

    def step(self, title: str) -> None:
        self.heading(f"{next(self.numbers)}. {title}")

    def heading(self, title: str) -> None:
        self._write(f"\n{title}", opts=("bold",))

    def say(self, text: str) -> None:
        for line in text.splitlines():
            self._write(
                textwrap.indent(
                    textwrap.fill(line, WIDTH - 5, break_long_words=False, break_on_hyphens=False),
                    " " * 5,
                )
            )

    def show(self, laid_out: str) -> None:
        """Tables keep their own lines."""
        self._write(textwrap.indent(laid_out.rstrip(), " " * 5))

    def run(self, command: str, *, quiet: bool = False) -> str:
        """Returns the command's standard output."""
        self._write(f"   $ crowd {command}", fg="cyan")
        out, err = io.StringIO(), io.StringIO()
        call_command(*shlex.split(command), stdout=out, stderr=err)
        if not quiet:
            self.say(err.getvalue().replace(link.sharing_advice(), "").strip())
        return out.getvalue()

    def _write(self, text: str, **style: Any) -> None:
        self.stream.write(colorize(text, **style) if style and self.stream.isatty() else text, str)
