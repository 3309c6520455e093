"""The JSON API. /api/ describes it, from its OpenAPI document."""
