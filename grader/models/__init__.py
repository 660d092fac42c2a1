"""The data types that the packages exchange. Nothing here does I/O or grades anything."""
