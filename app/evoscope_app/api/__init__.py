"""The REST API and its websocket."""

from evoscope_app.api.application import create_api

__all__ = ["create_api"]
