"""Datasets: an uploaded file, the table that was read from it, and a summary. None ever changes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from evoscope.errors import quoted
from evoscope.settings import ReadingSettings
from evoscope.tables import Table, read_table
from evoscope.tables.storage import table_from_bytes, table_to_bytes
from evoscope.tables.summary import TableSummary, summarize
from evoscope_app.store.blobs import Blobs
from evoscope_app.store.cache import Cache
from evoscope_app.store.errors import ConflictError, NotFoundError
from evoscope_app.store.schema import datasets, new_id, now, owned

_LONGEST_NAME = 200


class DatasetEntry(BaseModel):
    id: str
    name: str
    created_at: datetime
    rows: int


class Dataset(TableSummary, DatasetEntry):
    pass


@dataclass(frozen=True)
class Datasets:
    """The datasets of one owner."""

    engine: sa.Engine
    blobs: Blobs
    tables: Cache[Table]
    owner: str

    def add(
        self, name: str, file: bytes, reading: ReadingSettings, target: str | None = None
    ) -> Dataset:
        """Read a file and keep it. `target` is suggested in place of the reader's guess."""
        table = read_table(file, **reading.model_dump())
        summary = summarize(table)
        summary.suggested_target = target or summary.suggested_target
        entry = DatasetEntry(id=new_id(), name=_tidy(name), created_at=now(), rows=table.rows)
        row = dict(entry, owner=self.owner, summary=summary.model_dump(mode="json"))
        try:
            self.blobs.put(f"datasets/{entry.id}/original", file)
            self.blobs.put(f"datasets/{entry.id}/table.arrow", table_to_bytes(table))
            with self.engine.begin() as connection:
                connection.execute(datasets.insert().values(row))
        except Exception:
            self.blobs.delete_under(f"datasets/{entry.id}")
            raise
        return Dataset(**dict(entry) | dict(summary))

    def reread(self, dataset_id: str, reading: ReadingSettings) -> Dataset:
        """A new dataset from the same file."""
        name = self._row(dataset_id, datasets.c.name).name
        return self.add(name, self._blob(dataset_id, "original"), reading)

    def get(self, dataset_id: str) -> Dataset:
        row = self._row(dataset_id, *datasets.c)
        return Dataset(id=row.id, name=row.name, created_at=row.created_at, **row.summary)

    def table(self, dataset_id: str) -> Table:
        self._row(dataset_id, datasets.c.id)  # the cache knows neither owners nor deletions
        return self.tables.get(
            dataset_id, lambda: table_from_bytes(self._blob(dataset_id, "table.arrow"))
        )

    def newest(self, limit: int, offset: int) -> list[DatasetEntry]:
        query = (
            sa.select(*(datasets.c[name] for name in DatasetEntry.model_fields))
            .where(datasets.c.owner == self.owner)
            .order_by(datasets.c.created_at.desc(), datasets.c.id)
            .limit(limit)
            .offset(offset)
        )
        with self.engine.connect() as connection:
            return [DatasetEntry(**row) for row in connection.execute(query).mappings()]

    def delete(self, dataset_id: str) -> None:
        name = self._row(dataset_id, datasets.c.name).name
        try:
            with self.engine.begin() as connection:
                connection.execute(datasets.delete().where(datasets.c.id == dataset_id))
        except sa.exc.IntegrityError:
            raise ConflictError(f"A run uses {quoted(name)}, so it cannot be deleted.") from None
        self.blobs.delete_under(f"datasets/{dataset_id}")

    def _row(self, dataset_id: str, *columns: sa.ColumnElement[Any]) -> Any:
        query = sa.select(*columns).where(owned(datasets, self.owner, dataset_id))
        with self.engine.connect() as connection:
            if row := connection.execute(query).first():
                return row
        raise NotFoundError("dataset", dataset_id)

    def _blob(self, dataset_id: str, name: str) -> bytes:
        try:
            return self.blobs.get(f"datasets/{dataset_id}/{name}")
        except FileNotFoundError:
            raise NotFoundError("stored file for the dataset", dataset_id) from None


def _tidy(file_name: str) -> str:
    """A name to show. It never becomes a path."""
    name = file_name.replace("\\", "/").rpartition("/")[2]
    return "".join(c if c.isprintable() else " " for c in name[:_LONGEST_NAME]).strip() or "table"
