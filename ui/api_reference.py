"""The HTTP API's reference page, rendered from its OpenAPI description so that it needs no outside assets."""

import json
import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup, escape

from doc2dial.ui.rendering import render

_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "over", "maximum": "at most", "maxLength": "longest"}


def reference_page(openapi: Mapping[str, Any]) -> str:
    return render("en", "api_reference.reference", openapi=openapi, type_of=_type_of, remarks=_remarks, prose=_prose)


def _prose(text: str) -> Markup:
    """A description, with what stands in backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _type_of(schema: Mapping[str, Any]) -> Markup:
    """A JSON schema in a few words, with links to the named types."""
    if "$ref" in schema:
        return Markup('<a href="#{0}">{0}</a>').format(schema["$ref"].rpartition("/")[2])
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return Markup(" | ").join(map(_type_of, choices))
    if "enum" in schema or "const" in schema:
        return escape(" | ".join(map(json.dumps, schema.get("enum") or [schema["const"]])))
    if "items" in schema:
        return Markup("list of {}").format(_type_of(schema["items"]))
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(_type_of, schema["prefixItems"])))
    if isinstance(schema.get("additionalProperties"), dict):
        return Markup("map to {}").format(_type_of(schema["additionalProperties"]))
    binary = "contentMediaType" in schema or schema.get("format") == "binary"
    return escape("file" if binary else schema.get("type", "any"))


def _remarks(schema: Mapping[str, Any], required: bool) -> Markup:
    notes = [f"{words} {schema[name]:g}" for name, words in _BOUNDS.items() if name in schema]
    if not required:
        notes.insert(0, f"default {json.dumps(schema['default'])}" if "default" in schema else "optional")
    return _prose(" ".join(filter(None, [schema.get("description"), f"({', '.join(notes)})" if notes else ""])))
