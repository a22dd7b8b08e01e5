"""The task page's script, as far as the server can tell."""

from annotations.recruiters import link
from tests import builders
from tests.pages import Form


class Phone:
    def __init__(self, client, campaign, worker=None):
        self.client, self.campaign, self.worker = client, campaign, worker or builders.worker()
        welcome = link.personal_url(self.worker, campaign)
        self.address, self.tasks = f"{welcome}tasks/send/", {}
        client.post(welcome)
        self.ask(more=1)

    def ask(self, **asked):
        have = " ".join(f"{name}:{task['shape']}" for name, task in self.tasks.items())
        reply = self.client.post(self.address, {"have": have} | asked).json()
        self.tasks |= {task["name"]: task for task in reply["tasks"]}
        for name in reply["gone"]:
            del self.tasks[name]
        return reply

    def answers(self, name=None):
        name = name or next(iter(self.tasks))
        return Form(self.tasks[name]["html"], "").filled(self.campaign.language) | {"answers": name}

    def submit(self, **asked):
        """The first task, while the second goes on the screen."""
        showing = [*self.tasks, "", ""][1]
        return self.ask(**self.answers() | {"showing": showing, "more": 1} | asked)
