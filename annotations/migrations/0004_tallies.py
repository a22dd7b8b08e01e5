import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TALLY = "annotations_tally"
STATES = ("started", "expired", "submitted", "held", "counted", "surplus", "excluded")
CENTS = "CASE WHEN {row}.state IN (%s) THEN {row}.amount + {row}.fee ELSE 0 END"
# For each table: the columns to watch, a row's campaign, and what the row adds to each figure.
SOURCES = {
    "annotations_task": (
        "places, open_places",
        "{row}.campaign_id",
        {"tasks": "1", "places": "{row}.places", "open_places": "{row}.open_places"},
    ),
    "annotations_assignment": (
        "state",
        "{row}.campaign_id",
        {state: f"CAST({{row}}.state = '{state}' AS integer)" for state in STATES},
    ),
    "annotations_payment": (
        "state, amount, fee",
        "(SELECT campaign_id FROM annotations_assignment WHERE id = {row}.assignment_id)",
        {"owed": CENTS % "'owed', 'sent', 'unknown'", "paid": CENTS % "'confirmed'"},
    ),
}


def install(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Make the triggers, and count what is there."""
    editor.execute(f"DELETE FROM {TALLY}")
    for table, (watched, campaign, figures) in SOURCES.items():
        insert = f"INSERT INTO {TALLY} (campaign_id, {', '.join(figures)})"
        owner = campaign.format(row="NEW")
        new, old = ([each.format(row=row) for each in figures.values()] for row in ("NEW", "OLD"))
        changes = [f"({now}) - ({before})" for now, before in zip(new, old, strict=True)]
        for name, event, values in (
            (f"{table}_added", "INSERT", new),
            (f"{table}_changed", f"UPDATE OF {watched}", changes),
        ):
            trigger = f"CREATE TRIGGER {name} AFTER {event} ON {table} FOR EACH ROW"
            step = f"{insert} VALUES ({owner}, {', '.join(values)});"
            if editor.connection.vendor == "sqlite":
                editor.execute(f"{trigger} BEGIN {step} END")
            else:
                editor.execute(
                    f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql "
                    f"AS $$ BEGIN {step} RETURN NULL; END $$"
                )
                editor.execute(f"{trigger} EXECUTE FUNCTION {name}()")
        sums = ", ".join(f"SUM({each.format(row='found')})" for each in figures.values())
        owner = campaign.format(row="found")
        editor.execute(f"{insert} SELECT {owner}, {sums} FROM {table} AS found GROUP BY 1")


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    on_sqlite = editor.connection.vendor == "sqlite"
    for name in (f"{table}_{event}" for table in SOURCES for event in ("added", "changed")):
        editor.execute(f"DROP TRIGGER {name}" if on_sqlite else f"DROP FUNCTION {name} CASCADE")


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0003_tokens"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tasks", models.BigIntegerField(db_default=0)),
                ("places", models.BigIntegerField(db_default=0)),
                ("open_places", models.BigIntegerField(db_default=0)),
                ("started", models.BigIntegerField(db_default=0)),
                ("expired", models.BigIntegerField(db_default=0)),
                ("submitted", models.BigIntegerField(db_default=0)),
                ("held", models.BigIntegerField(db_default=0)),
                ("counted", models.BigIntegerField(db_default=0)),
                ("surplus", models.BigIntegerField(db_default=0)),
                ("excluded", models.BigIntegerField(db_default=0)),
                ("owed", models.BigIntegerField(db_default=0)),
                ("paid", models.BigIntegerField(db_default=0)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="assignment",
            name="campaign_progress",
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["campaign", "state", "id"], name="campaign_progress"),
        ),
        migrations.AddField(
            model_name="tally",
            name="campaign",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotations.campaign",
            ),
        ),
        migrations.RunPython(install, drop),
    ]
