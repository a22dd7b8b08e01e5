"""Prolific's REST API, with its failures sorted into the kinds that sync acts on."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from annotations.recruiters.errors import RecruiterError, Unanswered, Unavailable

PAGE_SIZE = 100


class Client:
    def __init__(self, url: str, token: str) -> None:
        import requests
        from requests.adapters import HTTPAdapter, Retry

        if not (token.isascii() and token.isprintable() and token.strip()):
            raise Unavailable("Set PROLIFIC_TOKEN to an API token from your Prolific account.")
        self.url = url.rstrip("/")
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Token {token.strip()}"
        # Only a throttled call is repeated: Prolific has no idempotency key, and after any
        # other failure a write may have happened.
        retry = Retry(
            connect=0,
            read=0,
            other=0,
            status=4,
            status_forcelist=[429],
            allowed_methods=None,
            backoff_factor=0.5,
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        self.session.mount(self.url, HTTPAdapter(max_retries=retry))

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> dict[str, Any]:
        import requests

        what = f"{method} {path}"
        try:
            reply = self.session.request(
                method, self.url + path, json=body, params=query, timeout=(5, 30)
            )
        except requests.RequestException as error:
            raise Unanswered(
                f"Prolific does not answer at {self.url} ({type(error).__name__} on {what}). "
                "Check the network and PROLIFIC_API_URL."
            ) from None
        status = reply.status_code
        if status == 401:
            raise Unavailable("Prolific refused the API token. Check PROLIFIC_TOKEN.")
        if status == 429:
            raise Unavailable("Prolific is throttling calls. The next sync carries on.")
        if status >= 500:
            message = f"Prolific failed on {what} (HTTP {status}). Try again later."
            raise Unanswered(message, str(status))
        if status >= 400:
            raise RecruiterError(f"Prolific refused {what}: {reply.text[:500]}", str(status))
        try:
            parsed = reply.json() if reply.content else {}
        except ValueError:
            raise Unanswered(f"The reply to {what} is not JSON. Check PROLIFIC_API_URL.") from None
        # Paying a bonus is answered with a bare sentence.
        return parsed if isinstance(parsed, dict) else {}

    def if_offered(self, path: str, **query: Any) -> dict[str, Any]:
        """Empty if this account has no such thing. A passing failure is still raised."""
        try:
            return self.call("GET", path, **query)
        except RecruiterError as error:
            if isinstance(error, Unavailable) and error.code != "501":
                raise
            return {}

    def page(self, path: str, number: int, **query: Any) -> tuple[list[dict[str, Any]], bool]:
        """Its rows, and whether more follow. Only the next link says so: past the end is 404.

        The link itself is not fetched, so the token goes to no address but the configured one.
        """
        page = self.call("GET", path, page=number, page_size=PAGE_SIZE, **query)
        return page["results"], bool((page.get("_links", {}).get("next") or {}).get("href"))

    def pages(self, path: str, **query: Any) -> Iterator[list[dict[str, Any]]]:
        for number in count(1):
            rows, more = self.page(path, number, **query)
            yield rows
            if not more:
                return
