from playwright.sync_api import expect

from annotations.models import Assignment
from annotations.models.roles import Role
from tests import builders
from tests.annotations.admin.researcher import Researcher
from tests.browser.steps import overflow


def test_each_card_has_its_own_verdicts(phone, live_server, collection):
    campaign = builders.publish(collection, review="all", per_task=1)
    good, bad, untouched = (builders.complete(campaign).pk for _ in range(3))
    page, session = phone(), Researcher(Role.REVIEWER, lang=["hi"]).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/admin/")
    assert overflow(page) == 0
    page.locator(f"[data-assignment='{good}']").get_by_role("button", name="Approve").tap()
    expect(page.locator("[data-assignment]")).to_have_count(2)
    card = page.locator(f"[data-assignment='{bad}']")
    card.get_by_text("Reject or exclude").tap()
    card.get_by_label("Why").press_sequentially("a rare one")  # These letters are keys too.
    card.get_by_role("button", name="Reject").tap()
    expect(page.locator("[data-assignment]")).to_have_count(1)
    states = dict(Assignment.objects.values_list("pk", "state"))
    assert states == {good: "counted", bad: "excluded", untouched: "held"}
    assert Assignment.objects.get(pk=bad).reason == "a rare one"
