"""The API's reference page, made from its OpenAPI document."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.api.root import api

OpenApiPart = dict[str, Any]  # a piece of the document, whose shape OpenAPI sets


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    address = reverse("catalog:api-v1:openapi-json")
    document = api.get_openapi_schema()
    operations = list(_operations(document))
    answered = str([(x["answer"], x["body"]) for x in operations])
    shapes = document["components"]["schemas"]
    nested = str(shapes)  # the others only group query parameters
    context = {
        "info": document["info"],
        "address": address,
        "operations": operations,
        "shapes": {
            name: [_row(key, x) for key, x in shape["properties"].items()]
            for name, shape in sorted(shapes.items())
            if name in answered or f"/{name}'" in nested
        },
    }
    return render(request, "catalog/api.html", context)


def _operations(document: OpenApiPart) -> Iterator[OpenApiPart]:
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            parameters = operation["parameters"]
            yield operation | {
                "path": path,
                "method": method.upper(),
                "rows": [_row(x["name"], x["schema"], x["required"]) for x in parameters],
                "body": _content(operation.get("requestBody")),
                "answer": _content(next(iter(operation["responses"].values()))),
                "can_be_tried": method == "get"
                and "security" not in operation
                and not any(x["required"] for x in parameters),
            }


def _content(message: OpenApiPart | None) -> str:
    return _kind(message["content"]["application/json"]["schema"]) if message else ""


def _row(name: str, schema: OpenApiPart, is_required: bool = False) -> OpenApiPart:
    described = {"name": name, "kind": _kind(schema), "description": schema.get("description", "")}
    return described | {"is_required": is_required}


def _kind(schema: OpenApiPart) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(map(_kind, options))
    if "enum" in schema:
        return " | ".join(schema["enum"])
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if isinstance(schema.get("additionalProperties"), dict):
        return f"object of {_kind(schema['additionalProperties'])}"
    return str(schema.get("format") or schema.get("type", "any"))
