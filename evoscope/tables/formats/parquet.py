"""Parquet."""

import pyarrow as pa

from evoscope.limits import limits
from evoscope.tables.formats.archives import check_unpacked, refusing_damage
from evoscope.tables.grid import Grid, typed_grid


def read_parquet(data: bytes) -> Grid:
    import pyarrow.parquet

    with refusing_damage("The Parquet file is damaged or cut short."):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits().check_shape(about.num_rows, about.num_columns)
        check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=8_192):
            size += batch.nbytes  # repeated values take far more room here than in the file
            check_unpacked(size)
            batches.append(batch)
        table = pa.Table.from_batches(batches, file.schema_arrow)
        table.validate(full=True)
        return typed_grid(table.column_names, table.columns)
