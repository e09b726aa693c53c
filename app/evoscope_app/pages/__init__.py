"""The web pages. They hold no data: their scripts get all of it from the REST API."""

from evoscope_app.pages.routes import add_pages

__all__ = ["add_pages"]
