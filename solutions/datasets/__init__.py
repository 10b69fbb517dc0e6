"""The data sets of the course. Each module lists its own in `DATASETS`."""
