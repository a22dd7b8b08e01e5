"""Machines that share PostgreSQL, Redis and a bucket, and no disk."""

import hashlib
import json
import shutil
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

from annotations.reports.installation import page_texts
from tests import builders, voices
from tests.jobs import PYTHONPATH
from tests.operations import servers
from tests.operations.installation import Crowd, Installation
from tests.operations.study import EARLIER
from tests.pages import Form
from tests.processes import wait_for

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with servers.S3(tmp_path_factory.mktemp("s3")) as s3, servers.postgres() as postgres:
        yield postgres, s3


class Cluster:
    """Two web servers, two Celery workers and a machine for commands, each with its own home."""

    def __init__(self, stack, folder, postgres, s3):
        self.postgres, self.log = postgres, folder / "log"
        self.redis = stack.enter_context(servers.redis(folder))
        settings = {
            "DATABASE_URL": postgres.new_database("cluster"),
            "CELERY_BROKER_URL": self.redis.url,
            "CROWD_SECRET_KEY": "a key for this test",
            "CROWD_SYNC_SECONDS": "1",
            "CROWD_LOG_FORMAT": "json",
            "CROWD_LOG_REQUESTS": "true",
            **s3.new_bucket("cluster"),
        }
        self.commands, *self.webs = (Installation(folder / name, **settings) for name in "012")
        log = stack.enter_context(self.log.open("a"))
        # Both find an empty database, and only one may migrate it.
        for web in self.webs:
            stack.enter_context(
                web.start("serve", "--port", web.port, "--processes", 1, stderr=log)
            )
        for web in self.webs:
            web.wait_until_healthy()
        celery = [sys.executable, "-m", "celery", "-q", "-A", "crowd.celery", "worker", "-B", "-c1"]
        self.workers = [
            servers.Service(
                celery,
                env=Installation(folder / name, **settings).env | {"PYTHONPATH": PYTHONPATH},
                stderr=log,
            )
            for name in "34"
        ]
        for worker in self.workers:
            stack.enter_context(worker)
        self.token = self.commands.run("api_token", "ann", "--create", "owner").split()[0]

    def call(self, web, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        url = f"{self.webs[web].url}/api/{path}/"
        reply = requests.request(method, url, headers=headers, timeout=60, **options)
        assert reply.ok, reply.text
        return reply

    def result(self, reply):
        sql = f"SELECT state, error, result FROM annotations_job WHERE id = {reply.json()['id']}"
        wait_for(lambda: self.commands.one(sql) in ("done", "failed"))
        [(state, error, result)] = self.commands.query(sql)
        assert state == "done", error
        return result

    def queue(self, name, **arguments):
        """Return a function that reads the new job's state."""
        pk = self.commands.one(
            "INSERT INTO annotations_job (title, name, lane, origin, arguments, actor, state, "
            "step, done, total, result, attempts, error, created_at, alive_at) VALUES ('', "
            f"'{name}', 'main', '{{}}', '{json.dumps(arguments)}', '', 'queued', '', 0, 0, "
            "'{}', 0, '', now(), now()) RETURNING id"
        )
        return lambda: self.commands.one(f"SELECT state FROM annotations_job WHERE id = {pk}")


def test_two_web_servers_and_two_workers_act_as_one_through_every_kill(shared, tmp_path):
    with ExitStack() as stack:
        cluster = Cluster(stack, tmp_path, *shared)
        publish_from_uploads(cluster, tmp_path)
        media_comes_from_the_bucket(cluster)
        own_files_reach_every_machine(cluster, tmp_path)
        a_jobs_file_is_fetched_elsewhere(cluster)
        nothing_is_lost_to_kills(cluster, tmp_path)
        logs_are_json_and_hold_no_secret(cluster)


def publish_from_uploads(cluster, folder):
    catalogue = builders.catalogue(folder / "gifs", 60)
    zipped = Path(shutil.make_archive(folder / "gifs", "zip", folder / "gifs"))
    files = {"file": ("all.tsv", catalogue.read_bytes()), "media": ("a.zip", zipped.read_bytes())}
    pk = cluster.result(cluster.call(0, "POST", "imports/pivots", files=files))["collection"]
    for unpacked in folder.glob("*/imported"):  # as if that worker had been replaced
        shutil.rmtree(unpacked)
    terms = {"lang": "hi", "per_task": 1, "redundancy": 20}
    cost = cluster.call(1, "POST", f"collections/{pk}/plan", json=terms).json()["cost"]
    terms["agreed_cost"] = cost
    cluster.result(cluster.call(1, "POST", f"collections/{pk}/publish", json=terms))
    assert cluster.commands.one("SELECT COUNT(*) FROM annotations_task") == 60


def media_comes_from_the_bucket(cluster):
    name = cluster.commands.one("SELECT preview FROM annotations_pivot")
    whole = requests.get(f"{cluster.webs[0].url}/media/{name}")
    part = requests.get(f"{cluster.webs[1].url}/media/{name}", headers={"Range": "bytes=2-9"})
    assert hashlib.sha256(whole.content).hexdigest() == Path(name).stem
    assert (part.status_code, part.content) == (206, whole.content[2:10])
    assert "max-age=31536000" in part.headers["Cache-Control"]
    assert "default-src 'self'" in part.headers["Content-Security-Policy"]
    assert not list(cluster.log.parent.glob("*/media"))


def own_files_reach_every_machine(cluster, folder):
    key = next(
        phrase.key for phrase in page_texts.phrases("hi") if phrase.english == "I agree, start"
    )
    (folder / "hi.csv").write_text(f"key,translation\n{key},चलिए चलें\n")
    cluster.commands.run("translate_pages", "--lang", "hi", "--import", folder / "hi.csv")
    (folder / "own" / "languages").mkdir(parents=True)
    (folder / "own" / "languages" / "ta.toml").write_text("reward = 7.77\n")
    cluster.commands.run("share_files", folder / "own")
    for number, web in enumerate(cluster.webs):
        wait_for(lambda web=web: "चलिए चलें" in requests.get(web.url + web.open_link()).text, 10)
        terms = {"lang": "ta", "limit": 1}

        def cost(number=number, terms=terms):
            return cluster.call(number, "POST", "collections/1/plan", json=terms).json()["cost"]

        wait_for(lambda: cost() == "7.77", 10)


def nothing_is_lost_to_kills(cluster, folder):
    crowd = Crowd([web.url for web in cluster.webs], cluster.commands.open_link())
    with crowd.working():
        crowd.gets_on()
        state = cluster.queue("slow_the_first_time", path=str(runs := folder / "runs"))
        first = int(wait_for(lambda: runs.exists() and runs.read_text()))
        [busy] = [worker for worker in cluster.workers if worker.process.pid == first]
        busy.kill()
        wait_for(lambda: state() == "done", 30)
        assert len(set(runs.read_text().split())) == 2

        cluster.redis.kill()
        state = cluster.queue("slow_the_first_time", path=str(runs))
        crowd.gets_on()
        cluster.redis.start()
        wait_for(lambda: state() == "done")

        cluster.postgres.kill()
        crowd.is_turned_away()
        cluster.webs[0].wait_until_database_is("unreachable")
        cluster.postgres.start()
        crowd.gets_on()

        cluster.postgres.set_read_only(True)
        crowd.is_turned_away()
        cluster.webs[1].wait_until_database_is("unwritable")
        cluster.postgres.set_read_only(False)
        crowd.gets_on()
    crowd.is_stored_once(cluster.commands)


def a_jobs_file_is_fetched_elsewhere(cluster):
    files = {"file": ("r.csv", "item,rater,score\na,r1,4\na,r2,5\nb,r1,1\nb,r2,2\n")}
    data = {"task": "rate", "name": "pilot"}
    cluster.result(cluster.call(1, "POST", "imports/ratings", files=files, data=data))
    cluster.result(job := cluster.call(0, "POST", "reports/pilot/build", json={"format": "json"}))
    fetched = cluster.call(1, "GET", f"jobs/{job.json()['id']}/file")
    assert fetched.json()["name"] == "pilot"


def logs_are_json_and_hold_no_secret(cluster):
    log = cluster.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert any(line.get("status") == 500 for line in lines)
    assert any("OperationalError" in line.get("traceback", "") for line in lines)
    codes = [code for (code,) in cluster.commands.query("SELECT code FROM annotations_worker")]
    for secret in [*codes, cluster.token, servers.S3_SECRET, "a key for this test"]:
        assert secret not in log


def test_a_study_moves_from_sqlite_to_postgresql_and_a_bucket(shared, tmp_path):
    postgres, s3 = shared
    old = min(EARLIER.iterdir())
    Installation(tmp_path / "laptop").run("restore", old / "backup.zip")
    Installation(tmp_path / "laptop").run("backup", "--output", tmp_path / "before.zip")
    key = zipfile.ZipFile(old / "backup.zip").read("secret_key").decode()
    settings = {"DATABASE_URL": postgres.new_database("moved"), **s3.new_bucket("moved")}
    server = Installation(tmp_path / "server", CROWD_SECRET_KEY=key, **settings)
    server.run("restore", tmp_path / "before.zip")
    Installation(tmp_path / "other", CROWD_SECRET_KEY=key, **settings).run(
        "backup", "--output", tmp_path / "after.zip"
    )
    before, after = contents(tmp_path / "before.zip"), contents(tmp_path / "after.zip")
    # The restore's own event shows that sequences go on from the last id.
    assert after["tables/annotations_event.jsonl"].pop()[0] == "backup.restored"
    assert after == before
    assert "add up" in server.run("check_data", "--read-media")


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {
            name: [json.loads(line) for line in archive.open(name)]
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
            if name != "manifest.json"
        }


def test_voices_go_through_a_bucket_and_a_backup_until_they_are_erased(shared, tmp_path):
    postgres, s3 = shared
    settings = {"DATABASE_URL": postgres.new_database("voices"), **s3.new_bucket("voices")}
    server = Installation(tmp_path / "server", CROWD_SECRET_KEY="a key for this test", **settings)
    server.run("import_pivots", builders.catalogue(tmp_path / "gifs", 1))
    server.run("publish_hits", "--lang=hi", "--answer=speech", "--reward=0")
    (tmp_path / "consent.wav").write_bytes(voices.wav())
    server.run("record_instructions", "hi-gif-speech", "--consent", tmp_path / "consent.wav")
    said = voices.wav(voices.samples(2)) + bytes(3_000_000)  # more than a stranger may send
    with server.serving():
        welcome = requests.get(server.url + server.open_link(), timeout=60)
        task = requests.post(welcome.url, Form(welcome.text, "").data, timeout=60)
        receipt = requests.post(task.url, files={"recording-1": said}, timeout=60)
        assert "data-sent" in receipt.text
    server.run("sync_hits")
    server.run("backup", "--output", tmp_path / "before.zip")
    before = contents(tmp_path / "before.zip")
    assert sum(name.startswith("media/recordings/") for name in before) == 2
    assert said in before.values()

    laptop = Installation(tmp_path / "laptop")
    assert "that are not" not in laptop.run("restore", tmp_path / "before.zip")
    assert "recordings: 1," in laptop.run(
        "export_recordings", "--lang=hi", "--output", tmp_path / "out"
    )
    erase = "from annotations.actions.work.erasure import erase; "
    server.run("shell", "-c", erase + "erase(Worker.objects.get(), actor='test')")
    listing = "from django.core.files.storage import default_storage as s; "
    left = server.run("shell", "-c", listing + "print([o.key for o in s.bucket.objects.all()])")
    assert "pivots/" in left
    assert "recordings/" not in left
    assert "add up" in server.run("check_data")
