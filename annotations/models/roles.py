"""Who may do what, in the browser and through the API."""

from typing import Any

from django.db import models


class Role(models.TextChoices):
    """In rising order: each may do all that those before it may."""

    READ_ONLY = "read-only", "Read-only"  # looks and downloads results
    REVIEWER = "reviewer"  # also decides on work, sentences, pivots and blocks
    OWNER = "owner"  # also money, campaigns, imports, accounts, payees and workers' links


def role_of(user: Any) -> Role | None:
    """A superuser is an owner, so that `createsuperuser` can let a locked-out one back in."""
    if not (user and user.is_active and user.is_staff):
        return None
    if user.is_superuser:
        return Role.OWNER
    if not hasattr(user, "_reviews"):
        user._reviews = any(group.name == Role.REVIEWER for group in user.groups.all())
    return Role.REVIEWER if user._reviews else Role.READ_ONLY


def may(user: Any, least: Role) -> bool:
    role = role_of(user)
    return role is not None and list(Role).index(role) >= list(Role).index(least)
