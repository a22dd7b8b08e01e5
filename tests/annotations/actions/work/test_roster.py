"""A coordinator's list, through each interface. The people are made up."""

import csv
import io

import pytest
from django.core.management import CommandError

from annotations.actions.money import payees
from annotations.models import Worker
from annotations.models.roles import Role
from annotations.models.speakers import ProfileAnswer
from annotations.recruiters import link
from tests import builders, pages
from tests.annotations.admin.researcher import Researcher, at, said, upload
from tests.annotations.api.conftest import Script

ROSTER = """Name,UPI,Age,Sex,Dialect,Can you read?,Phone
सुनीता <b>,sunita@okbank,34,F,Northern,yes,123
Ravi,cash,18 - 29,prefer not to say,,,456
"""


def test_a_roster_gives_links_payees_profiles_and_cards(crowd, client, collection, tmp_path):
    campaign = builders.publish(collection, ask=["age,gender,dialect", "Can you read? | Yes | No"])
    (path := tmp_path / "roster.csv").write_text(ROSTER)
    words = "invite_workers", "--roster", path, "--campaign", campaign
    listed, told = crowd(*words, "--cards", cards := tmp_path / "cards.html")
    assert 'ignored "Phone"' in told
    sunita, ravi = Worker.objects.order_by("pk")
    assert (sunita.payee, ravi.paid_in_cash) == ("sunita@okbank", True)
    assert dict(sunita.profile.values_list("question", "value")) == {
        "age": "30–44", "gender": "woman", "dialect": "Northern", "Can you read?": "Yes",
    }  # fmt: skip
    urls = [row["url"] for row in csv.DictReader(io.StringIO(listed))]
    page = cards.read_text("utf-8")
    assert page.count("<svg") == 2 and "सुनीता &lt;b&gt;" in page and all(u in page for u in urls)
    assert pages.form_of(pages.press(client, client.get(urls[0]))).boxes
    step = pages.press(client, client.get(urls[1]))
    assert step.text.count("<fieldset") == 2
    pages.press(client, step, **{"private-3": "on"})
    payees.set_payee(sunita, "her.own@okbank")
    path.write_text(ROSTER.replace("34", "61").replace("say,,", "say,Southern,"))
    again, told = crowd(*words)
    assert again == listed and "keeps the payee" in told
    assert Worker.objects.get(pk=sunita.pk).payee == "her.own@okbank"
    assert sunita.profile.get(question="age").value == "60+"
    assert ravi.profile.get(question="dialect").value == ""


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ASHA,,", "ASHA is also on line 2"),
        ("Ravi,9.87654E+11,", "changed by a spreadsheet"),
        ("Ravi,12345,", "cannot be paid"),
        ("Ravi,,17", "from 18 to 120"),
    ],
)
def test_one_bad_row_invites_nobody(crowd, tmp_path, row, cause):
    (path := tmp_path / "roster.csv").write_text(f"name,payee,age\nAsha,,20\n{row}\n")
    with pytest.raises(CommandError, match=f"line 3: .*{cause}"):
        crowd("invite_workers", "--roster", path)
    assert not (Worker.objects.exists() or ProfileAnswer.objects.exists())


def test_the_browser_and_the_api_invite_print_withdraw_and_export(crowd, collection):
    campaign = builders.publish(collection, per_task=1)
    owner, script = Researcher(), Script(Role.OWNER)
    shown = owner.send(at("roster"), roster=upload("r.csv", ROSTER), campaign=campaign.pk)
    assert "Invited 2 workers" in said(shown)
    sent = script.upload("workers/invite-roster", 200, roster=upload("r.csv", ROSTER), lang="hi")
    sunita, ravi = (Worker.objects.get(pk=row["id"]) for row in sent["results"])
    printed = owner.download(owner.send(at("cards"), workers=f"{ravi.pk},", campaign=campaign.name))
    assert printed == script.get("workers/cards", workers=ravi.pk, campaign=campaign.name)
    assert printed.count(b"<svg") == 1 and link.personal_url(ravi, campaign).encode() in printed
    for worker in (sunita, sunita, ravi):
        builders.complete(campaign, worker)
    spread = script.get(f"campaigns/{campaign.pk}/progress")["spread"]
    assert (spread["workers"], spread["busiest"][0]["percent"]) == (2, 67)
    assert f"{sunita.label} did 2 tasks (67%)" in crowd("status")[0]
    assert "2 · 67%" in said(owner.open(at("campaign", campaign.pk)))
    assert "pay stands" in said(owner.send(at("withdraw", ravi.pk)))
    assert script.post(f"workers/{ravi.pk}/withdraw", remove_answers=True)["answers_withdrawn"]
    crowd("withdraw_worker", sunita.label)
    assert f"Withdrew their answers: {ravi.label}." in said(owner.open(at("index")))
    for name, lines in {"consents": 4, "profiles": 4}.items():
        exported = crowd(f"export_{name}")[0].encode()
        assert exported == script.get(f"workers/{name}") == owner.download(owner.open(at(name)))
        assert len(exported.splitlines()) == lines
