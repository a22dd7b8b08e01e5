from django.db import models

from annotations.models.campaigns import Campaign


class Tally(models.Model):
    """A change in a campaign's totals. The sum of its rows is the totals.

    Database triggers add a row whenever a task, assignment or payment changes, and sync folds the
    rows into one. Adding, unlike updating one shared row, makes no worker wait for another.

    SQLite rebuilds a table to alter it. A migration that alters one of those three must therefore
    call `drop` before and `install` after, from the migration that made this table.
    """

    campaign = models.ForeignKey(
        Campaign, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    tasks = models.BigIntegerField(db_default=0)
    places = models.BigIntegerField(db_default=0)
    open_places = models.BigIntegerField(db_default=0)
    # Assignments in each state.
    started = models.BigIntegerField(db_default=0)
    expired = models.BigIntegerField(db_default=0)
    submitted = models.BigIntegerField(db_default=0)
    held = models.BigIntegerField(db_default=0)
    counted = models.BigIntegerField(db_default=0)
    surplus = models.BigIntegerField(db_default=0)
    excluded = models.BigIntegerField(db_default=0)
    # In cents, with fees.
    owed = models.BigIntegerField(db_default=0)
    paid = models.BigIntegerField(db_default=0)

    def __str__(self) -> str:
        return f"Tally {self.pk}"


FIGURES = [field.name for field in Tally._meta.fields[2:]]
