"""The only truth: text, vectors, thresholds and calibrations, in PostgreSQL or SQLite."""
