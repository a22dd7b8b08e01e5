"""Who may do what, in the browser and through the API."""

from typing import Any

from django.db import models
from django.db.models import Q

LIMIT = "reviews "  # with a language's tag, the name of a group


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
    return Role.REVIEWER if Role.REVIEWER in _groups(user) else Role.READ_ONLY


def _groups(user: Any) -> list[str]:
    if not hasattr(user, "_groups"):
        user._groups = sorted(group.name for group in user.groups.all())
    return user._groups


def languages_of(user: Any) -> list[str]:
    """Those that a reviewer is limited to; none for anyone who sees all work."""
    if role_of(user) != Role.REVIEWER:
        return []
    return [name.removeprefix(LIMIT) for name in _groups(user) if name.startswith(LIMIT)]


def in_languages(user: Any, field: str) -> Q:
    """A filter for the rows that they may see. pt takes in pt-BR."""
    tags = languages_of(user)
    return Q(**{f"{field}__regex": f"^({'|'.join(tags)})(-|$)"}) if tags else Q()


def may(user: Any, least: Role) -> bool:
    role = role_of(user)
    return role is not None and list(Role).index(role) >= list(Role).index(least)
