"""Importing a module registers its pages. Only the web server comes here, never a command."""

from importlib import import_module

from annotations.admin.site import site

MODULES = [
    "signing_in",
    "dashboard",
    "jobs",
    "languages",
    "pairing",
    "pivots",
    "uploading",
    "campaigns",
    "launching",
    "study",
    "review",
    "workers",
    "payouts",
    "results",
    "pairs",
    "imports",
    "tools",
    "training",
    "rules",
    "accounts",
]
for module in MODULES:
    import_module(f"annotations.admin.{module}")

urls = site.urls
