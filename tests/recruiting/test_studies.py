from decimal import Decimal

from annotations.actions.studies import creating, launching, survey
from annotations.models import Campaign


def test_a_study_runs_on_a_marketplace_within_its_estimate(market):
    terms = {"via": market.name, "live": True, "reward": {"": "1.00"}, "ignore_signals": "all"}
    study = creating.create(actor="test", plan="own-pictures", lang=["ta"], top=5, **terms)
    study.stages.filter(step__in=["rewrite", "rate"]).update(skipped=True)
    study.budget = estimate = survey.of(study).estimate
    study.save()
    launching.agree(study, actor="test", agreed=estimate)
    market.campaign = Campaign.objects.get()
    market.sync()
    market.complete()
    market.sync()
    found = survey.of(study)
    assert found.finished
    assert found.spent == estimate == market.campaign.place_cost > Decimal(1)
    assert study.stage("ta-release").corpus.pairs.count() == 5
