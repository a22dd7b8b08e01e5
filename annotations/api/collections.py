"""A collection, from selecting its pivots to exporting its pairs."""

import json
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import serializers

from annotations.actions.campaigns import planning
from annotations.api.activity import queued
from annotations.api.base import CSV, FILE, Resource, Row, Shown, download, operation
from annotations.api.inputs import Terms, amount
from annotations.corpora import cutoffs, dictionary_exports, exports, speech_exports
from annotations.corpora.one_language import Sentences
from annotations.corpora.pairs import Pairs
from annotations.corpora.recipes import make_recipe
from annotations.corpora.releases import About
from annotations.forms.corpora import CutOffs, Export, Freezing, OneLanguage
from annotations.forms.dictionary import DictionaryExport, GlossesExport
from annotations.forms.pivots import Media, Ranking, Selection
from annotations.forms.speech import RecordingsExport
from annotations.forms.tools import TranslationSample
from annotations.lib.errors import Refused
from annotations.lib.writing import csv_chunks
from annotations.models import Collection, Job
from annotations.reports.content import pivots, samples
from annotations.reports.installation.translations import english_warning


class CollectionSerializer(Row):
    class Meta:
        model = Collection
        fields = ["id", "name", "language", "seed", "has_selection", "created_at"]


class Publication(Terms):
    agreed_cost = amount("the plan's cost; nothing is published if it has risen")


class Plan(Shown):
    campaign = serializers.IntegerField(source="campaign.pk", allow_null=True, help_text="if any")
    name = serializers.CharField(source="campaign.name")
    live = serializers.BooleanField(source="campaign.live", help_text="no sandbox or draft")
    tasks = serializers.SerializerMethodField()
    items = serializers.IntegerField()
    places = serializers.IntegerField()
    already_covered = serializers.IntegerField()
    cost = amount("with fees")
    budget = amount("of the whole campaign, afterwards")
    currency = serializers.CharField(source="campaign.currency")
    hourly_pay = amount("at the expected pace", source="campaign.hourly_pay")
    lines = serializers.SerializerMethodField()

    def get_tasks(self, plan: planning.Plan) -> int:
        return len(plan.tasks)

    def get_lines(self, plan: planning.Plan) -> list[str]:
        warning = english_warning(
            plan.campaign.pages_language, plan.campaign.kind, spoken=plan.campaign.is_spoken
        )
        return [line for line in [*plan.summary(), warning] if line]


class Cut(Shown):
    keep = serializers.FloatField()
    pairs = serializers.IntegerField()
    lowest_score = serializers.FloatField()
    good = serializers.FloatField(allow_null=True, help_text="percent; null before any rating")
    good_low = serializers.FloatField(allow_null=True)
    good_high = serializers.FloatField(allow_null=True)
    good_pairs = serializers.IntegerField(allow_null=True)
    cost_per_good_pair = serializers.DictField(child=serializers.CharField(), allow_null=True)


class Estimate(Shown):
    cuts = Cut(many=True)
    rated = serializers.IntegerField()
    spent = serializers.DictField(child=amount(), help_text="by currency")
    notes = serializers.ListField(child=serializers.CharField())


class Collections(Resource):
    """Pivots with the sentences about them. Importing pivots makes one."""

    queryset = Collection.objects.all()
    serializer_class = CollectionSerializer
    filterset_fields = ["name"]

    @queued(Selection)
    def select(self, collection: Collection, **given: int) -> Job:
        """Select the pivots whose descriptions agree most, and hold out others for test sets."""
        title = f"Select pivots of {collection}"
        return self.start(title, "select_pivots", collection=collection.pk, **given)

    @queued(Media)
    def prepare_media(self, collection: Collection, **given: Any) -> Job:
        """Download and shrink the pivots in use now. Publishing does it too."""
        title = f"Prepare the media of {collection}"
        return self.start(title, "prepare_media", collection=collection.pk, **given)

    @operation("post", Plan, Terms)
    def plan(self, collection: Collection, **terms: Any) -> planning.Plan:
        """What publishing these terms would add and cost. Nothing changes."""
        return planning.plan(collection, terms)

    @queued(Publication)
    def publish(self, collection: Collection, agreed_cost: Decimal, **terms: Any) -> Job:
        """Publish what is not yet covered. Sending it twice buys nothing twice."""
        plan = planning.plan(collection, terms)
        if plan.cost > agreed_cost:
            raise Refused(
                f"This costs {plan.cost} {plan.campaign.currency}, not {agreed_cost}. Nothing was "
                "published. To agree, send that as agreed_cost."
            )
        return self.start(
            f"Publish {plan.campaign}",
            "publish_hits",
            collection=collection.pk,
            terms=json.loads(json.dumps(terms, default=str)),
            agreed=str(agreed_cost),
        )

    @queued(Freezing)
    def freeze(self, collection: Collection, name: str, **given: Any) -> Job:
        """Keep the pairs as they are now, as a named corpus."""
        recipe = asdict(make_recipe(collection, **given))
        return self.start(
            f"Freeze {name}", "freeze_corpus", collection=collection.pk, recipe=recipe, name=name
        )

    @operation("get", FILE, Export)
    def export(
        self, collection: Collection, format: str, about: list[Any], **given: Any
    ) -> StreamingHttpResponse:
        """Stream the sentence pairs of two languages."""
        recipe = make_recipe(collection, **{"split": exports.usual_split(format), **given})
        return download(*exports.download(Pairs(collection, recipe), format, About(*about)))

    @operation("get", FILE, OneLanguage)
    def export_language(
        self, collection: Collection, format: str, **given: Any
    ) -> StreamingHttpResponse:
        """Stream one language's sentences, paired or not."""
        return download(*Sentences(collection, **given).download(format))

    @operation("get", FILE, RecordingsExport)
    def export_recordings(self, collection: Collection, **given: Any) -> StreamingHttpResponse:
        """Stream a zip of one language's recordings, with transcripts and partner text."""
        export = speech_exports.Export(collection, **given)
        return download(export.name, exports.ZIP, export.chunks())

    @operation("get", FILE, GlossesExport)
    def glosses(self, collection: Collection, pair: str) -> StreamingHttpResponse:
        """Stream each training sentence with its word-by-word gloss, as JSON Lines."""
        return download(*dictionary_exports.glosses(collection, pair=pair).file)

    @operation("get", FILE, DictionaryExport)
    def dictionary(self, collection: Collection, **given: Any) -> StreamingHttpResponse:
        """The dictionary that the collection teaches, with the owner's meanings."""
        return download(*dictionary_exports.dictionary(collection, **given).file)

    @operation("get", Estimate, CutOffs)
    def estimate(self, collection: Collection, **given: Any) -> cutoffs.Yield:
        """For each `keep`: how many pairs stay, how many are good, and what a good one cost."""
        return cutoffs.of(collection, make_recipe(collection, **given))

    @operation("get", FILE, Ranking)
    def ranking(self, collection: Collection, details: bool = False) -> StreamingHttpResponse:
        """CSV of the pivots by overlap F1."""
        return download("pivots.csv", CSV, pivots.csv(collection, details))

    @operation("get", FILE, TranslationSample)
    def translation_sample(
        self, collection: Collection, lang: str, **given: int
    ) -> StreamingHttpResponse:
        """CSV of a seeded sample of translations with their sources, to check by hand."""
        rows = samples.translations(collection, lang, **given)
        return download("translations.csv", CSV, csv_chunks(samples.COLUMNS, rows))
