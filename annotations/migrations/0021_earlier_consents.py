from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_earlier_consents(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Nobody got a task without agreeing, so a first task dates the consent to its campaign.

    A campaign's own text never changes. The stock text may have, so it is left empty.
    """
    Consent, Worker = (apps.get_model("annotations", name) for name in ("Consent", "Worker"))
    texts = dict(apps.get_model("annotations", "Campaign").objects.values_list("pk", "consent"))
    work = apps.get_model("annotations", "Assignment").objects.values_list("worker", "campaign")
    rows = [
        Consent(worker_id=worker, campaign_id=campaign, text=texts[campaign], time=time)
        for worker, campaign, time in work.annotate(first=models.Min("started_at"))
    ]
    idle = Worker.objects.filter(consented_at__isnull=False, assignments=None)
    rows += [Consent(worker=worker, time=worker.consented_at) for worker in idle]
    erased = Worker.objects.filter(erased_at__isnull=False)
    rows += [Consent(worker=w, action="withdrew with answers", time=w.erased_at) for w in erased]
    erased.update(withdrawn_at=models.F("erased_at"), answers_withdrawn=True)
    for row in rows:
        row.actor = "upgrade"
    Consent.objects.bulk_create(sorted(rows, key=lambda row: row.time), batch_size=500)


def forget(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("annotations", "Consent").objects.filter(actor="upgrade").delete()


class Migration(migrations.Migration):
    dependencies = [("annotations", "0020_consents")]

    operations = [migrations.RunPython(record_earlier_consents, forget)]
