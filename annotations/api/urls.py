from typing import Any, NoReturn

from django.urls import path, re_path
from rest_framework import exceptions, routers, views

from annotations.api import (
    activity,
    assignments,
    campaigns,
    collections,
    content,
    corpora,
    dictionary,
    docs,
    imports,
    money,
    payouts,
    recordings,
    reports,
    studies,
    training,
    workers,
)
from annotations.models.roles import Role

router = routers.SimpleRouter()
for resource in (
    imports.Imports,
    collections.Collections,
    content.Pivots,
    content.Sentences,
    recordings.Recordings,
    content.Controls,
    studies.Studies,
    campaigns.Campaigns,
    assignments.Assignments,
    workers.Workers,
    payouts.Payouts,
    payouts.Sheets,
    money.Payments,
    money.Submissions,
    corpora.Corpora,
    dictionary.Meanings,
    reports.Reports,
    training.Models,
    activity.Jobs,
    activity.Events,
):
    router.register(resource.__name__.lower(), resource, resource.__name__.lower())


class Nowhere(views.APIView):
    """Instead of adding a missing slash by a redirect, which turns a POST into a GET."""

    schema, role, limited = None, Role.READ_ONLY, True

    def http_method_not_allowed(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise exceptions.NotFound("No such route. Each ends in a slash; /api/docs/ lists them.")


app_name = "api"
urlpatterns = [
    *router.urls,
    path("sample-size/", reports.SampleSize.as_view({"get": "retrieve"}), name="sample-size"),
    path("me/", activity.Me.as_view({"get": "retrieve"}), name="me"),
    path("schema/", docs.Description.as_view(), name="schema"),
    path("docs/", docs.page, name="docs"),
    re_path("", Nowhere.as_view()),
]
