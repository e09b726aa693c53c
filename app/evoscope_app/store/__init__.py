"""All that outlives a process: rows in a database, and files in a blob store."""

from evoscope_app.store.errors import ConflictError, NotFoundError
from evoscope_app.store.store import Store, open_store, storage_fault

__all__ = ["ConflictError", "NotFoundError", "Store", "open_store", "storage_fault"]
