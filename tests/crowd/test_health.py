from annotations.actions import leases, sync
from tests import builders


def test_a_load_balancer_may_ask_by_address_over_http(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get("/health/", headers={"Host": "10.1.2.3"})
    assert response.status_code == 200
    assert response.json() == {"database": "ok", "disk": "ok", "background": "ok"}


def test_late_background_work_is_told_but_keeps_the_machine_in_service(collection, client):
    builders.age(leases.take(builders.publish(collection), builders.worker()), hours=1)
    response = client.get("/health/")
    assert (response.status_code, response.json()["background"]) == (200, "late")
    sync.sync()
    assert client.get("/health/").json()["background"] == "ok"
