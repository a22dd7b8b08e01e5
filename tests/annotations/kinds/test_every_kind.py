import json

import pytest

from annotations.models import Assignment, Payment
from annotations.recruiters import link
from annotations.registry import KINDS
from tests import builders, raters
from tests.pages import press


@pytest.mark.parametrize("kind", KINDS)
def test_a_campaign_goes_from_publishing_to_its_report(kind, collection, tmp_path, client, crowd):
    campaign = raters.study(kind, collection, tmp_path, limit=3)
    earlier = Assignment.objects.count()
    places = builders.open_places(campaign)
    assert campaign.open_link == (kind in ("describe", "translate", "rewrite"))
    for _ in range(places):
        worker = builders.worker()
        page = press(client, client.get(link.personal_url(worker, campaign)))
        assignment = worker.assignments.get()
        data = raters.inputs(assignment)
        incomplete = press(client, page, **dict(list(data.items())[1:]))
        assert incomplete.text.count('<p class="error') == 1
        assert not assignment.answers.exists()
        assert "data-sent" in press(client, incomplete, **data).text
        assert assignment.answers.count() == len(raters.slots(assignment))

    assert list(Assignment.objects.values_list("state", flat=True)) == ["counted"] * (
        earlier + places
    )
    assert Payment.objects.filter(state="owed").count() == earlier + places
    assert json.loads(crowd("report", campaign.name, "--json")[0])
    again = crowd("publish_hits", "--lang", "hi", "--task", kind, "--limit", 3, "--json")[0]
    assert json.loads(again)["tasks"] == 0
