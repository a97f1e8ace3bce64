"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_api_keys"),
        sa.UniqueConstraint("digest", name="uq_api_keys_digest"),
    )
    op.create_table(
        "inputs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("header", sa.JSON(), nullable=False),
        sa.Column("read_options", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_inputs"),
    )
    op.create_table(
        "projects",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("callback_secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_projects"),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("lease_end", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_workers"),
    )
    op.create_table(
        "input_chunks",
        sa.Column("input_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["input_id"], ["inputs.id"], name="fk_input_chunks_input_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("input_id", "part", "position", name="pk_input_chunks"),
    )
    op.create_table(
        "jobs",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=True),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("ticket", sa.Text(), nullable=False),
        sa.Column("input_id", sa.Text(), nullable=False),
        sa.Column("input", sa.JSON(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("reference", sa.Text(), nullable=True),
        sa.Column("metadata", sa.JSON(), nullable=False),
        sa.Column("idempotency_key", sa.Text(), nullable=True),
        sa.Column("request_digest", sa.Text(), nullable=False),
        sa.Column("callback_url", sa.Text(), nullable=True),
        sa.Column("callback_status", sa.Text(), nullable=True),
        sa.Column("callback_attempts", sa.Integer(), nullable=False),
        sa.Column("callback_due", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["input_id"], ["inputs.id"], name="fk_jobs_input_id"),
        sa.PrimaryKeyConstraint("number", name="pk_jobs"),
        sa.UniqueConstraint("id", name="uq_jobs_id"),
        sa.UniqueConstraint("project", "idempotency_key", name="uq_jobs_project_idempotency_key"),
        sa.UniqueConstraint("ticket", name="uq_jobs_ticket"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_jobs_by_status", "jobs", ["status", "project", "kind", "created_at", "number"])
    op.create_index("ix_jobs_callback_due", "jobs", ["callback_due"])
    op.create_index("ix_jobs_finished_at", "jobs", ["finished_at"])
    op.create_index("ix_jobs_input_id", "jobs", ["input_id"])
    op.create_index("ix_jobs_newest", "jobs", ["project", "created_at", "number"])

    op.create_table(
        "job_labels",
        sa.Column("job_number", SERIAL, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], name="fk_job_labels_job_number", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_number", "digest", name="pk_job_labels"),
    )
    op.create_index("ix_job_labels_newest", "job_labels", ["digest", "created_at", "job_number"])

    op.create_table(
        "results",
        sa.Column("job_number", SERIAL, nullable=False),
        sa.Column("format_version", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], name="fk_results_job_number", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_number", name="pk_results"),
    )
    op.create_table(
        "segments",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("job_number", SERIAL, nullable=False),
        sa.Column("track", sa.BigInteger(), nullable=False),
        sa.Column("sample", sa.Text(), nullable=False),
        sa.Column("chromosome", sa.Text(), nullable=False),
        sa.Column("start", sa.BigInteger(), nullable=False),
        sa.Column("end", sa.BigInteger(), nullable=False),
        sa.Column("n_probes", sa.Integer(), nullable=False),
        sa.Column("mean", sa.Double(), nullable=False),
        sa.Column("call", sa.Text(), nullable=False),
        sa.Column("q_value", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["job_number"], ["jobs.number"], name="fk_segments_job_number", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name="pk_segments"),
    )
    op.create_index("ix_segments_job_number", "segments", ["job_number"])
    op.create_index("ix_segments_region", "segments", ["track", "number", "start", "end"])
