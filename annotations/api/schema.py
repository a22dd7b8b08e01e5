"""What the OpenAPI schema says beyond the serializers."""

from typing import Any

from drf_spectacular import extensions, openapi
from rest_framework import serializers

from annotations.api.access import Bearer, least_role


class Failure(serializers.Serializer):
    detail = serializers.CharField(help_text="the cause and the next step")

    def get_fields(self) -> dict[str, serializers.Field]:
        faults = serializers.DictField(child=serializers.CharField(), required=False)
        return super().get_fields() | {"fields": faults}


class Schema(openapi.AutoSchema):
    """Adds what all routes share: the role that they need, and how they fail."""

    def get_operation(self, *args: Any) -> Any:
        operation = super().get_operation(*args)
        if operation:
            least = least_role(self.view, self.method)
            first, _, rest = operation.pop("description", "").partition(". ")
            operation["summary"] = first.removesuffix(".")
            operation["description"] = f"{rest}\n\nLeast role: {least}.".strip()
            operation["responses"]["4XX"] = {
                "description": "Refused, and nothing changed.",
                "content": {
                    "application/json": {
                        "schema": self.resolve_serializer(Failure(), "response").ref
                    }
                },
            }
        return operation

    def _is_list_view(self, serializer: Any = None) -> bool:
        return self.view.action == "list" and self.view.pagination_class is not None

    def get_operation_id(self) -> str:
        return f"{self.get_tags()[0]}_{self.view.action}".replace("-", "_")


class BearerScheme(extensions.OpenApiAuthenticationExtension):
    target_class, name = Bearer, "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
