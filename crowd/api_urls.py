"""The routes of a request under /api/; see api_routing."""

from django.urls import include, path

from crowd import urls

urlpatterns = [path("api/", include("annotations.api.urls")), *urls.urlpatterns]
handler500 = "annotations.api.protocol.server_error"
