"""Mining a folder of files that need not fit in memory, here or on a Dask cluster."""

from ufim.partitions.folder import mine_folder

__all__ = ["mine_folder"]
