from annotations.models.speakers import Consent, ProfileAnswer


def test_consent_and_replies_are_kept_and_asked_once(any_recruiter):
    driver = any_recruiter
    driver.publish(ask=["gender"], consent="Protocol 12.")
    worker = driver.new_worker()
    turn = driver.start(worker)
    assert not turn.form.boxes
    driver.hand_in(turn.post(turn.form, turn.form.data | {"reply-1": "woman"}).answer())
    driver.sync()
    assert ProfileAnswer.objects.get().value == "woman"
    assert Consent.objects.values_list("campaign", "text").get() == (
        driver.campaign.pk,
        "Protocol 12.",
    )
    assert driver.start(worker).form.boxes
