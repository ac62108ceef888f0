"""Alembic migrations, installed as askonce.migrations and applied at start."""
