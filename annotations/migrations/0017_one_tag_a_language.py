"""A language has one tag: what was stored as hi-Deva or swh-Latn becomes hi or sw."""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError, migrations, transaction

from annotations.lib.languages import shortest


def rename(rows: Any, field: str, tag: str) -> None:
    try:
        with transaction.atomic():
            rows.update(**{field: tag})
    except IntegrityError:  # where both spellings have a row, the one under the short tag serves
        for pk in list(rows.values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=pk).update(**{field: tag})


def shorten(apps: Any, editor: Any) -> None:
    for model in apps.get_app_config("annotations").get_models():
        for field in (f.name for f in model._meta.fields if f.name.endswith("language")):
            for tag in list(model.objects.order_by().values_list(field, flat=True).distinct()):
                if tag and shortest(tag) != tag:
                    rename(model.objects.filter(**{field: tag}), field, shortest(tag))
    for campaign in apps.get_model("annotations", "Campaign").objects.all():
        if source := campaign.options.get("source"):
            campaign.options["source"] = shortest(source)
        if pair := campaign.options.get("pair"):
            campaign.options["pair"] = [shortest(tag) for tag in pair]
        campaign.save(update_fields=["options"])


class Migration(migrations.Migration):
    dependencies = [("annotations", "0016_writing_checks")]

    operations = [migrations.RunPython(shorten, migrations.RunPython.noop)]
