"""Excluding and restoring a pivot that is already published."""

from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps

from annotations.actions.content import selection
from annotations.actions.work import expiry, leases
from annotations.models import Item, Pivot, Sentence
from annotations.reports.installation import integrity
from tests import builders, raters
from tests.pivots import keys


def shown(assignment):
    rows = builders.task_form(assignment).rows
    return [(row.slot.pivot or row.slot.item.pivot).key for row in rows]


def described(language="hi"):
    return sorted(
        Sentence.objects.filter(language=language).values_list("pivot__key", "pivot__type")
    )


def test_its_replacement_takes_its_place_in_every_task_at_no_cost(collection, crowd):
    selection.select(collection, 5)
    campaign = builders.publish(collection, pivot="both", budget="0.24")
    assert "now asks for g005.gif" in crowd("exclude_pivot", "g001.gif")[1]
    builders.fill(campaign)
    assert described() == [(f"g00{n}.gif", t) for n in (0, 2, 3, 4, 5) for t in ("gif", "image")]
    assert all(item.pivot.preview for item in Item.objects.all())
    campaign.refresh_from_db()
    assert campaign.committed == campaign.budget == Decimal("0.24")
    assert "Nothing to publish" in "".join(crowd("publish_hits", "--lang=hi", "--pivot=both"))
    assert integrity.faults() == []


@pytest.mark.parametrize("per_task", [1, 2])
def test_whoever_holds_it_is_paid_and_nobody_sees_it_again(collection, crowd, per_task):
    selection.select(collection, 2)
    campaign = builders.publish(collection, pivot="image", per_task=per_task, redundancy=3)
    begun, left = (leases.take(campaign, builders.worker()) for _ in range(2))
    typed = raters.inputs(begun)
    crowd("exclude_pivot", "g000.gif")
    assert shown(begun) == ["g001.gif"] * (per_task - 1)
    assert builders.submit(begun, typed).payments.get().amount == campaign.reward
    expiry.expire(left)
    builders.fill(campaign)
    assert [key for key, _ in described()] == ["g001.gif"] * 3 + ["g002.gif"] * 3
    assert integrity.faults() == []


def test_a_cap_that_the_replacement_passes_is_named_and_not_raised(collection, crowd):
    selection.select(collection, 5)
    campaign = builders.publish(collection, budget="0.12")
    builders.fill(campaign)
    assert "0.12 USD too small" in crowd("exclude_pivot", "g000.gif")[1]
    campaign.refresh_from_db()
    assert campaign.budget == Decimal("0.12")


def test_raters_see_it_neither_as_an_item_nor_as_a_control(collection, crowd, tmp_path):
    for system in ("old", "new"):
        raters.add_sentences(collection, tmp_path, system=system, condition="image")
    campaign = builders.publish(collection, task="compare", limit=5, redundancy=2)
    begun = leases.take(campaign, builders.worker())
    [key] = [slot.pivot.key for slot in raters.slots(begun) if slot.control]
    crowd("exclude_pivot", key)
    assert len(shown(begun)) == 4
    later = [shown(leases.take(campaign, builders.worker())) for _ in range(3)]
    assert key not in {each for page in [shown(begun), *later] for each in page}
    assert "g005.gif" in later[-1]


def test_restoring_takes_the_place_back_unless_that_wastes_work(collection, crowd):
    selection.select(collection, 2)
    campaign = builders.publish(collection)
    crowd("exclude_pivot", "g000.gif")
    assert "g002.gif makes room" in crowd("exclude_pivot", "g000.gif", "--undo")[1]
    assert keys(collection) == ["g000.gif", "g001.gif"]
    assert sorted(Item.objects.values_list("pivot__key", flat=True)) == keys(collection)

    crowd("exclude_pivot", "g000.gif")
    builders.fill(campaign)
    assert "stays unused" in crowd("exclude_pivot", "g000.gif", "--undo")[1]
    assert keys(collection) == ["g001.gif", "g002.gif"]
    assert integrity.faults() == []


@pytest.mark.parametrize("published", [False, True])
def test_a_pivot_that_nobody_replaced_displaces_nobody(collection, crowd, published):
    selection.select(collection, 10)
    Pivot.objects.filter(key="g000.gif").update(published=published)
    crowd("exclude_pivot", "g000.gif")
    crowd("exclude_pivot", "g000.gif", "--undo")
    assert len(keys(collection)) == 10


def test_upgrading_takes_earlier_exclusions_out_of_their_tasks(collection):
    campaign = builders.publish(collection, pivot="image", limit=3, per_task=2)
    collection.pivots.filter(key__in=["g000.gif", "g002.gif"], frame="").update(excluded=True)
    import_module("annotations.migrations.0023_excluded_items").withdraw_excluded(apps, None)
    builders.fill(campaign)
    assert described() == [("g001.gif", "image")]


def test_a_task_that_was_held_in_advance_is_paid_too(collection, crowd):
    campaign = builders.publish(collection, limit=2, per_task=1)
    first = leases.take(campaign, builders.worker())
    queued = leases.take_next(campaign, first.worker)
    typed = raters.inputs(queued)
    crowd("exclude_pivot", "g001.gif")
    builders.submit(first)
    assert builders.submit(queued, typed).payments.get().amount == campaign.reward
    assert described() == [("g000.gif", "gif")]
