"""Banks, questions, their vectors, thresholds, calibrations and the log of changes."""

import secrets

from alembic import op
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Text,
    UniqueConstraint,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    time = DateTime(timezone=True)
    head = op.create_table(
        "head",
        Column("revision", BigInteger, autoincrement=False),
        Column("token", Text, nullable=False),
        PrimaryKeyConstraint("revision", name="pk_head"),
    )
    op.bulk_insert(head, [{"revision": 0, "token": secrets.token_hex(8)}])

    op.create_table(
        "changes",
        Column("revision", BigInteger, autoincrement=False),
        Column("token", Text, nullable=False),
        Column("previous_token", Text, nullable=False),
        Column("removed", JSON, nullable=False),
        Column("reconfigured", Boolean, nullable=False),
        Column("request_id", Text),
        Column("request_digest", Text),
        Column("outcome", JSON, nullable=False),
        Column("time", time, nullable=False),
        PrimaryKeyConstraint("revision", name="pk_changes"),
        UniqueConstraint("request_id", name="uq_changes_request_id"),
    )
    op.create_index("ix_changes_time", "changes", ["time"])

    op.create_table(
        "banks",
        Column("key", BigInteger, autoincrement=False),
        Column("name", Text, nullable=False),
        Column("create_time", time, nullable=False),
        PrimaryKeyConstraint("key", name="pk_banks"),
        UniqueConstraint("name", name="uq_banks_name"),
    )

    bank = ForeignKey("banks.key", ondelete="CASCADE", name="fk_questions_bank_key")
    texts = ("id", "text", "stem", "language", "answer_type", "domain", "instrument", "number")
    op.create_table(
        "questions",
        Column("revision", BigInteger, autoincrement=False),
        Column("first_revision", BigInteger, nullable=False),
        Column("bank_key", BigInteger, bank, nullable=False),
        *(
            Column(name, Text, nullable=False)
            for name in (*texts, "domain_key", "languages", "etag")
        ),
        *(Column(name, JSON, nullable=False) for name in ("translations", "options", "metadata")),
        Column("create_time", time, nullable=False),
        Column("update_time", time, nullable=False),
        PrimaryKeyConstraint("revision", name="pk_questions"),
        UniqueConstraint("bank_key", "id", name="uq_questions_bank_key_id"),
    )
    op.create_index(
        "ix_questions_bank_key_first_revision", "questions", ["bank_key", "first_revision"]
    )

    question = ForeignKey("questions.revision", ondelete="CASCADE", name="fk_embeddings_revision")
    op.create_table(
        "embeddings",
        Column("revision", BigInteger, question),
        Column("model", Text),
        Column("vectors", LargeBinary, nullable=False),
        Column("tokens", LargeBinary, nullable=False),
        PrimaryKeyConstraint("revision", "model", name="pk_embeddings"),
    )

    op.create_table(
        "thresholds",
        Column("model", Text),
        Column("domain", Text),
        Column("languages", Text),
        Column("value", Double, nullable=False),
        PrimaryKeyConstraint("model", "domain", "languages", name="pk_thresholds"),
    )

    op.create_table(
        "calibrations",
        Column("model", Text),
        Column("version", Integer, autoincrement=False),
        Column("active", Boolean, nullable=False),
        Column("calibration", JSON, nullable=False),
        Column("create_time", time, nullable=False),
        PrimaryKeyConstraint("model", "version", name="pk_calibrations"),
    )
