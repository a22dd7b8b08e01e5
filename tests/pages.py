"""Reading worker pages the way a browser with no script does."""

from html.parser import HTMLParser
from urllib.parse import urljoin

from tests import builders


class Form(HTMLParser):
    """A page's first POST form: its address, its filled-in inputs and its text boxes."""

    def __init__(self, html, url):
        super().__init__()
        self.url, self.action, self.inside = url, None, False
        self.data, self.boxes = {}, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form" and self.action is None and given.get("method") == "post":
            self.action, self.inside = urljoin(self.url, given.get("action") or ""), True
        elif self.inside and tag == "textarea":
            self.boxes.append(given["name"])
        elif self.inside and tag == "input" and given.get("type") == "hidden":
            self.data[given["name"]] = given.get("value") or ""

    def handle_endtag(self, tag):
        self.inside = self.inside and tag != "form"

    def filled(self, language):
        return self.data | {name: builders.sentence(language) for name in self.boxes}


def form_of(response):
    """Of a response from Django's test client."""
    return Form(response.text, response.request["PATH_INFO"])


def press(client, response, **data):
    form = form_of(response)
    return client.post(form.action, form.data | data, follow=True)


def answer(client, response, language="hi"):
    return press(client, response, **form_of(response).filled(language))
