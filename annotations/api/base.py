"""What every resource is built from."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import decorators, filters, mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api import lists
from annotations.api.inputs import Input, from_form
from annotations.forms.fields import Form
from annotations.jobs import queue
from annotations.lib import advice
from annotations.lib.errors import Refused
from annotations.models import Job
from annotations.models.roles import Role, in_languages, may

Handler = Callable[..., Any]
FILE = {(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file.")}
CSV = "text/csv; charset=utf-8"


class Shown(serializers.Serializer):
    """Fields named in `owners_only` are null for other roles."""

    owners_only: tuple[str, ...] = ()

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not may(self.context["request"].user, Role.OWNER):
            shown.update(dict.fromkeys(self.owners_only))
        return shown


class Row(Shown, serializers.ModelSerializer):
    pass


class Endpoints(viewsets.GenericViewSet):
    lookup_value_regex = "[0-9]{1,18}"
    limited = False  # it shows a reviewer of some languages nothing in the others

    @property
    def actor(self) -> str:
        return self.request.user.get_username()

    def start(self, title: str, name: str, /, **arguments: Any) -> Job:
        return queue.start(title, name, actor=self.actor, origin={"interface": "api"}, **arguments)

    def dispatch(self, *args: Any, **kwargs: Any) -> Any:
        with advice.speaking_to("api"):
            return super().dispatch(*args, **kwargs)


class Resource(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """Rows to list and read. They change only through operations, which call actions."""

    pagination_class = lists.Pages
    filter_backends = [lists.Filtering, filters.OrderingFilter]
    ordering = ordering_fields = ["id"]

    language_field = ""  # if it is `limited`

    def filter_queryset(self, queryset: Any) -> Any:
        if self.limited:
            queryset = queryset.filter(in_languages(self.request.user, self.language_field))
        return super().filter_queryset(queryset) if self.action == "list" else queryset


def handler(
    method: str,
    gives: Any,
    takes: type[Input] | type[Form] = Input,
    *,
    status: int = 200,
    role: Role | None = None,
) -> Callable[[Handler], Handler]:
    """Check the request with `takes`, show the result with `gives`, and put both in the schema.

    The function gets the row that the path names, if any, then the request's fields as keywords.
    """
    checks: Any = takes
    if issubclass(takes, Form):
        checks = from_form(checks)

    def decorate(function: Handler) -> Handler:
        @wraps(function)
        def view(self: Endpoints, request: Request, **path: str) -> HttpResponseBase:
            found = [self.get_object()] if path else []
            asked = checks(data=request.query_params if method == "get" else _body(request))
            asked.is_valid(raise_exception=True)
            result = function(self, *found, **asked.validated_data)
            if isinstance(result, HttpResponseBase):
                return result
            return Response(gives(result, context={"request": request}).data, status)

        view.role = role  # type: ignore[attr-defined]
        return extend_schema(
            parameters=[checks] if method == "get" and takes is not Input else [],
            request=None if method == "get" or takes is Input else checks,
            responses=gives if isinstance(gives, dict) else {status: gives},
        )(view)

    return decorate


def _body(request: Request) -> Any:
    """Fields that were sent but would go unread must not pass as left out."""
    if request.query_params:
        raise Refused("Send a POST's fields in its body, not in its address.")
    if "Transfer-Encoding" in request.headers:
        raise Refused("Send the body with a Content-Length, not in chunks.")
    return request.data


def operation(
    method: str,
    gives: Any,
    takes: type[Input] | type[Form] = Input,
    *,
    detail: bool = True,
    status: int = 200,
    role: Role | None = None,
    **view: Any,
) -> Callable[[Handler], Handler]:
    """A handler at its own name, under one row or, without `detail`, under the list."""

    def decorate(function: Handler) -> Handler:
        name = function.__name__.replace("_", "-")
        routed = decorators.action([method], detail, url_path=name, **view)(function)
        return handler(method, gives, takes, status=status, role=role)(routed)

    return decorate


def download(name: str, content_type: str, chunks: Iterable[bytes]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
