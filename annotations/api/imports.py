"""Uploads. A request carries its files, and never names a path on the server."""

from typing import Any

from rest_framework import parsers

from annotations.api.activity import queued
from annotations.api.base import Endpoints, Row, Shown, handler
from annotations.forms import imports
from annotations.forms.dictionary import DictionaryUpload
from annotations.forms.tools import SentenceCheck
from annotations.models import Import, Job


class ImportSerializer(Row):
    class Meta:
        model = Import
        fields = ["id", "file", "summary", "actor", "created_at"]


class ImportList(Shown):
    results = ImportSerializer(many=True)


class Imports(Endpoints):
    parser_classes = [parsers.MultiPartParser]
    queryset = Import.objects.order_by("-pk")

    @handler("get", ImportList)
    def list(self) -> dict[str, Any]:
        """The imports of pivots, sentences, baselines and ratings, newest first."""
        return {"results": self.get_queryset()}

    @queued(parser_classes=[parsers.JSONParser, parsers.MultiPartParser, parsers.FormParser])
    def undo(self, found: Import) -> Job:
        """Take out what it added. The job fails if anything depends on that."""
        return self.start(f"Undo the import of {found.file}", "undo_import", number=found.pk)

    @queued(imports.PivotsUpload, detail=False)
    def pivots(self, **given: Any) -> Job:
        """Import pivots and their descriptions. Importing again adds only what is new."""
        return self._import("pivots", given)

    @queued(imports.SentencesUpload, detail=False)
    def sentences(self, **given: Any) -> Job:
        """Import sentences about known pivots: an earlier collection, or a model's captions."""
        return self._import("sentences", given)

    @queued(imports.CorpusUpload, detail=False)
    def corpus(self, **given: Any) -> Job:
        """Import pairs from elsewhere as a baseline, which rating rounds then include."""
        return self._import("corpus", given)

    @queued(imports.ControlsUpload, detail=False)
    def controls(self, **given: Any) -> Job:
        """Import perfect translations, which rating rounds hide among their pairs."""
        return self._import("controls", given)

    @queued(imports.RatingsUpload, detail=False)
    def ratings(self, **given: Any) -> Job:
        """Import ratings gathered elsewhere, to report on them."""
        return self._import("ratings", given)

    @queued(DictionaryUpload, detail=False)
    def dictionary(self, **given: Any) -> Job:
        """Import words and their meanings, or a corrected export of the dictionary."""
        return self._import("dictionary", given)

    @queued(imports.BatchUpload, detail=False)
    def batch(self, **given: Any) -> Job:
        """Import a Batch_results.csv from MTurk's website as sentences or ratings."""
        return self._import("batch", given)

    @queued(SentenceCheck, detail=False)
    def check_sentences(self, **given: Any) -> Job:
        """Try a language's sentence rules on a file of sentences. Nothing is stored."""
        return self.start("Check sentences", "check_sentences", **given)

    def _import(self, what: str, given: dict[str, Any]) -> Job:
        file = given.get("file") or given["media"][0]
        return self.start(f"Import {what} from {file.name}", f"import_{what}", **given)
