"""Who is asking, and whether their role allows it."""

from typing import Any

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from annotations.actions.installation import tokens
from annotations.models.roles import Role, languages_of, may, role_of
from annotations.views.addresses import client_address


class Bearer(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        try:
            token = tokens.check(secret.strip(), client_address(request))
        except tokens.TooManyFailures as refusal:
            raise Throttled(tokens.WINDOW.total_seconds(), str(refusal)) from None
        if token is None or role_of(token.user) is None:
            raise AuthenticationFailed("This token is wrong or revoked. Ask for a new one.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def least_role(view: Any, method: str) -> Role:
    """Any role may read and only an owner may write, unless the handler or its view has a role."""
    usual = Role.READ_ONLY if method in SAFE_METHODS else Role.OWNER
    handler = getattr(view, method.lower(), None)
    return getattr(handler, "role", None) or getattr(view, "role", None) or usual


class HasRole(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        least = least_role(view, request.method or "")
        if languages_of(request.user) and not getattr(view, "limited", False):
            self.message = "A reviewer of some languages can use only assignments and sentences."
            return False
        self.message = f"This needs the {least} role."
        return may(request.user, least)
