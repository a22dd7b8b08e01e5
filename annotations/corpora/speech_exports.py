"""Recordings as a folder that Hugging Face's `datasets` loads: audio, a table and a card."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from annotations.corpora import cards, speakers, writers
from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import Recipe, make_recipe
from annotations.corpora.speech import SPLITS, Clip, Speech, of
from annotations.lib import licences
from annotations.lib.advice import operation
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.lib.media import sound
from annotations.lib.progress import track
from annotations.lib.statistics.formats import markdown_text
from annotations.lib.writing.binary import Files, zip_chunks
from annotations.lib.writing.tables import table_chunks
from annotations.models import Collection
from annotations.models.fields import new_code
from annotations.reports.content import stored_media

CARD, MANIFEST = "README.md", "manifest.json"
TABLES = ("metadata.csv", "metadata.jsonl")
WORTH_A_BAR = 100
AUDIO = "audio/??/" + "[0-9a-f]" * 20 + ".flac"  # beside a table, as a pattern


class Folder:
    """The files of one language's recordings, under `prefix`."""

    def __init__(self, speech: Speech, salt: str, prefix: str = "") -> None:
        self.speech, self.salt, self.prefix = speech, salt, prefix
        self.splits: dict[str, list[Clip]] = defaultdict(list)
        # A reader that guesses a column's type from its first rows must meet text there.
        for clip in sorted(speech.clips, key=lambda c: (SPLITS.index(c.split), not c.transcript)):
            self.splits[clip.split].append(clip)
        # In CSV, a split with no transcripts would have a column of another type than the rest.
        self.table = TABLES[len(self.splits) > 1]
        partner = ["ind" if speech.other == "id" else speech.other, "method"] * bool(speech.other)
        self.columns = ["pivot", "speaker", "seconds", "transcript", *partner, "condition"]

    def place(self, split: str) -> str:
        return f"{split}/" if len(self.splits) > 1 else ""

    @cached_property
    def tables(self) -> dict[str, bytes]:
        """They name each audio file by its original's checksum, so theirs covers the audio too."""
        header, format = ["file_name", *self.columns], self.table.partition(".")[2]
        return {
            f"{self.prefix}{self.place(split)}{self.table}": b"".join(
                table_chunks(header, map(self._cells, clips), format, numbers={})
            )
            for split, clips in self.splits.items()
        }

    def _cells(self, clip: Clip) -> list[Any]:
        # With a letter first, no spreadsheet takes it for a number.
        speaker = f"s{writers.pseudonym(clip.speaker, self.salt)}"
        partner = [clip.partner, clip.method] * bool(self.speech.other)
        seconds = round(clip.seconds, 2)
        return [
            _name(clip),
            clip.pivot,
            speaker,
            seconds,
            clip.transcript,
            *partner,
            clip.condition,
        ]

    def audio(self) -> Files:
        """Decoded and written anew, so that no tag, time or place of the original is in it."""
        clips = self.speech.clips

        steps = track(clips, "Writing recordings", len(clips) * (len(clips) > WORTH_A_BAR))

        def chunks(clip: Clip) -> Iterator[bytes]:
            next(steps)
            content, fault = stored_media.read(clip.file)
            if fault:
                raise Refused(f"Recording {clip.id} is {fault}. {stored_media.WAY_BACK}")
            yield sound.flac(sound.decode(content))
            if clip is clips[-1]:
                next(steps, None)

        return [(f"{self.prefix}{self.place(c.split)}{_name(c)}", chunks(c)) for c in clips]

    def totals(self) -> dict[str, Any]:
        return {"language": resolve(self.speech.language), "folder": self.prefix.rstrip("/")} | (
            _totals(self.speech.clips)
        )

    def card(self, license: str, pivot_terms: str, under: str = "") -> bytes:
        """`under` is the way from the card to the files."""
        speech = self.speech
        language, other = resolve(speech.language), speech.other and resolve(speech.other)
        assignments = {clip.assignment for clip in speech.clips}
        title = f"Spoken {language.name} descriptions of scenes"
        context = {
            "metadata": self._metadata(title, license, under),
            "title": markdown_text(title),
            **self.totals(),
            "other": other,
            "apart": speech.speakers_apart,
            "splits": [{"name": split, **_totals(clips)} for split, clips in self.splits.items()],
            "campaigns": cards.campaigns_of(assignments),
            "statement": speakers.statement(language.tag, assignments),
            "license": markdown_text(license),
            "pivot_terms": cards.quoted(pivot_terms),
        }
        return cards.render("releases/speech.md", context).encode()

    def _metadata(self, title: str, license: str, under: str) -> str:
        """The types are stated, or a pivot named 007 would be read as a number."""
        tags = [*filter(None, [self.speech.language, self.speech.other])]
        features = [{"name": "audio", "dtype": {"audio": {"sampling_rate": sound.RATE}}}] + [
            {"name": name, "dtype": "float64" if name == "seconds" else "string"}
            for name in self.columns
        ]
        files = [
            {
                "split": cards.HUB_SPLITS.get(split, split),
                "path": [
                    f"{under}{self.place(split)}{name}" for name in ("audio/*/*.flac", self.table)
                ],
            }
            for split in self.splits
        ]
        facts = {
            "pretty_name": title,
            "language": list(dict.fromkeys(tag.partition("-")[0] for tag in tags)),
            "language_bcp47": tags,
            "license": licences.hub_id(license),
            "task_categories": ["automatic-speech-recognition"] + ["translation"] * (len(tags) > 1),
            "configs": [{"config_name": "default", "data_files": files, "features": features}],
        }
        return "\n".join(f"{key}: {json.dumps(value)}" for key, value in facts.items())


def _name(clip: Clip) -> str:
    digest = hashlib.sha256(clip.file.encode()).hexdigest()
    return f"audio/{digest[:2]}/{digest[:20]}.flac"  # The Hub takes 10,000 files a folder.


def _totals(clips: list[Clip]) -> dict[str, Any]:
    seconds = sum(clip.seconds for clip in clips)
    return {
        "recordings": len(clips),
        "hours": f"{seconds / 3600:.{2 if seconds >= 360 else 4}f}",
        "speakers": len({clip.speaker for clip in clips}),
        "transcribed": sum(bool(clip.transcript) for clip in clips),
    }


class Export:
    """From the values of forms.speech.RecordingsExport."""

    def __init__(
        self,
        collection: Collection,
        lang: str,
        speakers_apart: bool = False,
        license: str = "",
        pivot_terms: str = "",
        **which: Any,
    ) -> None:
        if not of(collection, lang).exists():
            raise Refused(
                f"There are no {resolve(lang).name} recordings. Collect them with "
                f"{operation('publish_hits', lang=lang, answer='speech')}."
            )
        which.setdefault("split", "all" if speakers_apart else "train")
        if lang == collection.language:
            recipe = Recipe((lang, lang), **which)
        else:
            recipe = make_recipe(collection, f"{lang}:{collection.language}", **which)
        self.speech = Speech(Pairs(collection, recipe), lang, speakers_apart=speakers_apart)
        if not self.speech.clips:
            raise Refused(f"There is nothing to write. {self.speech.summary()}")
        self.name, self.terms = f"{lang}.recordings.zip", (license, pivot_terms)

    def files(self) -> Files:
        folder = Folder(self.speech, new_code())
        texts = folder.tables | {CARD: folder.card(*self.terms)}
        listed = {
            name: {"sha256": hashlib.sha256(text).hexdigest()} for name, text in texts.items()
        }
        texts[MANIFEST] = json.dumps({"files": listed}, indent=2).encode()
        return [*folder.audio(), *((name, [text]) for name, text in texts.items())]

    def chunks(self) -> Iterator[bytes]:
        return zip_chunks(self.files())
