from argparse import ArgumentParser
from typing import Any

from annotations.actions.campaigns import reading_aloud
from annotations.forms.speech import ReadingAloud
from annotations.management.base import ACTOR, FormCommand
from annotations.models import Campaign


class Command(FormCommand):
    form = ReadingAloud

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        campaign = Campaign.objects.named(options["campaign"])
        self.tell(reading_aloud.record(campaign, actor=ACTOR, **self.values(options)))
