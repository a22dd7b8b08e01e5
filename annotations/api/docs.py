"""The schema and its page. They are closed too, but a browser's sign-in opens them."""

from django.contrib.auth.decorators import user_passes_test
from django.views.generic import TemplateView
from drf_spectacular import views
from drf_spectacular.renderers import OpenApiJsonRenderer2
from rest_framework import authentication

from annotations.api.access import Bearer, HasRole
from annotations.models.roles import role_of


class Description(views.SpectacularAPIView):
    authentication_classes = [Bearer, authentication.SessionAuthentication]
    permission_classes = [HasRole]
    limited = True
    renderer_classes = [OpenApiJsonRenderer2]  # as application/json


page = user_passes_test(lambda user: role_of(user) is not None)(
    TemplateView.as_view(template_name="api/docs.html")
)
