"""Importing a module registers its pages. Only the web server comes here, never a command."""

from importlib import import_module

from annotations.admin.site import site

MODULES = [
    "installation.signing_in",
    "dashboard",
    "jobs",
    "installation.languages",
    "corpora.pairing",
    "content.pivots",
    "content.uploading",
    "campaigns.running",
    "campaigns.launching",
    "studies",
    "work.review",
    "work.recordings",
    "work.workers",
    "work.people",
    "money.payouts",
    "results",
    "corpora.pairs",
    "corpora.dictionary",
    "content.imports",
    "tools",
    "training",
    "quality.controls",
    "quality.rules",
    "installation.accounts",
]
for module in MODULES:
    import_module(f"annotations.admin.{module}")

urls = site.urls
