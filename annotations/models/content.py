from typing import Self

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from annotations.lib.errors import Refused


class CollectionQuerySet(models.QuerySet["Collection"]):
    def named(self, name: str | None) -> "Collection":
        """The collection of that name, or the only one when no name is given."""
        found = list(self.filter(name=name) if name else self.all()[:2])
        if len(found) == 1:
            return found[0]
        names = ", ".join(self.order_by("name").values_list("name", flat=True))
        if not names:
            raise Refused("There are no pivots yet.", next="import_pivots")
        if name:
            raise Refused(
                f"There is no collection named {name}. Choose one of: {names}.", field="collection"
            )
        raise Refused(f"There are several collections. Choose one of: {names}.", field="collection")


class Collection(models.Model):
    name = models.CharField(max_length=100, unique=True)
    # The language of the catalogue's descriptions, which other languages are paired with.
    language = models.CharField(max_length=35, default="en")
    seed = models.BigIntegerField(default=0)
    # Until a selection is made, every pivot is training data.
    has_selection = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CollectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def is_text(self) -> bool:
        """Whether its pivots are only sentences, with nothing to look at."""
        return self.pivots.exists() and not self.pivots.exclude(type=Pivot.Type.TEXT).exists()

    def scenes(self, split: str = "train") -> "PivotQuerySet":
        """The usable imported pivots of train, dev, test or heldout (both), best first."""
        pivots = Pivot.objects.filter(collection=self, problem="").ranked()
        if split == "heldout":
            return pivots.filter(split__in=[Pivot.Split.DEV, Pivot.Split.TEST])
        if split == Pivot.Split.TRAIN and not self.has_selection:
            return pivots
        return pivots.filter(split=split)


class PivotQuerySet(models.QuerySet["Pivot"]):
    def ranked(self) -> Self:
        """Imported pivots by overlap F1, unscored ones last; ties break by key."""
        from django.db import connection
        from django.db.models.functions import Collate

        # PostgreSQL sorts by locale, which would select other pivots than SQLite does.
        key = Collate("key", "C") if connection.vendor == "postgresql" else F("key")
        return self.filter(frame="").order_by(F("overlap_f1").desc(nulls_last=True), key)


class Pivot(models.Model):
    """What workers describe. An imported pivot with its frames is one scene."""

    class Type(models.TextChoices):
        GIF = "gif"  # anything that moves
        IMAGE = "image"  # a still or a frame
        TEXT = "text"  # only a sentence to translate

    class Split(models.TextChoices):
        UNUSED = "", "Unused"
        TRAIN = "train"
        DEV = "dev"
        TEST = "test"

    collection = models.ForeignKey(
        Collection, models.PROTECT, related_name="pivots", db_index=False
    )
    key = models.TextField()  # a frame carries its GIF's key
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="frames")
    frame = models.CharField(max_length=6, blank=True)  # middle or first; empty if imported
    # Also the pivot's condition. Guessed from the key until the media has been seen.
    type = models.CharField(max_length=5, choices=Type, default=Type.GIF)
    overlap_f1 = models.FloatField(null=True)

    # The role belongs to the scene, so these stay empty on frames.
    split = models.CharField(max_length=5, choices=Split, blank=True)
    test_condition = models.CharField(max_length=5, choices=Type, blank=True)  # if held out
    published = models.BooleanField(default=False)  # freezes the role
    problem = models.TextField(blank=True)  # why it cannot be used
    # The problem is a person's decision. Its frames are marked too.
    excluded = models.BooleanField(default=False)
    replaced = models.BooleanField(default=False, db_default=False)  # another has taken its place

    source = models.TextField(blank=True)  # a local file found at import
    file = models.CharField(max_length=200, blank=True)  # the original, in storage
    preview = models.CharField(max_length=200, blank=True)  # the light video or image workers get
    sha256 = models.CharField(max_length=64, blank=True)
    look = models.TextField(null=True)  # noqa: DJ001 (its perceptual hash; None until it is read)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)

    objects = PivotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "frame", "key"], name="one_pivot_a_key"),
            models.CheckConstraint(
                condition=Q(frame="", parent__isnull=True) | ~Q(frame="") & Q(parent__isnull=False),
                name="frames_have_parents",
            ),
        ]
        indexes = [
            models.Index(fields=["collection", "frame", "split"], name="in_a_split"),
            models.Index(fields=["collection", "frame"], condition=~Q(problem=""), name="troubled"),
        ]

    def __str__(self) -> str:
        return f"{self.key} ({self.frame} frame)" if self.frame else self.key

    @property
    def scene_id(self) -> int:
        return self.parent_id or self.pk

    @property
    def file_url(self) -> str:
        return default_storage.url(self.file) if self.file else ""

    @property
    def preview_url(self) -> str:
        return default_storage.url(self.preview) if self.preview else ""


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def usable(self, *, include_held: bool = False) -> Self:
        """People's current sentences that count as data; never a model's."""
        states = ["counted", "held"] if include_held else ["counted"]
        # A recording that counts is one sentence, however often it was transcribed: the first.
        typed = Sentence.objects.filter(answer__assignment__state__in=states, current=True)
        earlier = typed.filter(recording=OuterRef("recording"), answer__lt=OuterRef("answer"))
        spoken = Q(recording__assignment__state__in=states, recording__answer__dropped=False)
        return self.filter(
            Q(origin=Sentence.Origin.IMPORT) | Q(answer__assignment__state__in=states),
            Q(recording=None) | spoken & ~Exists(earlier),
            current=True,
        )


class Sentence(models.Model):
    class Origin(models.TextChoices):
        IMPORT = "import"
        WORKER = "worker"
        MODEL = "model"

    class Certainty(models.TextChoices):
        SURE = "sure"
        PROBABLY = "probably"

    # Empty only in an imported baseline corpus. A translation has its source's pivot.
    pivot = models.ForeignKey(Pivot, models.PROTECT, null=True, related_name="sentences")
    language = models.CharField(max_length=35)
    text = models.TextField()
    origin = models.CharField(max_length=6, choices=Origin)
    system = models.CharField(max_length=100, blank=True)  # the model that wrote it
    source = models.ForeignKey("self", models.PROTECT, null=True, related_name="translations")
    # Only a rewrite has one: its writer saw a gloss of the source, and could not read the source.
    certainty = models.CharField(
        max_length=8, choices=Certainty, blank=True, default="", db_default=""
    )
    answer = models.ForeignKey("Answer", models.PROTECT, null=True, related_name="sentences")
    recording = models.ForeignKey(  # of which it is a transcript
        "Recording", models.PROTECT, null=True, related_name="transcripts", db_index=False
    )
    revises = models.ForeignKey("self", models.PROTECT, null=True, related_name="revisions")
    current = models.BooleanField(default=True)  # false once dropped, corrected or erased

    objects = SentenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["answer"],
                condition=Q(current=True, answer__isnull=False),
                name="one_current_sentence_an_answer",
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(origin="model"), name="by_models"),
            models.Index(
                fields=["recording"], condition=Q(recording__isnull=False), name="transcripts"
            ),
        ]

    def __str__(self) -> str:
        return self.text
