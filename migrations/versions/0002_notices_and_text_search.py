"""On PostgreSQL, notices of queued and ended jobs. On SQLite, an index that a search of any text can scan."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.create_index("ix_jobs_text", "jobs", ["project", "created_at", "number", "search_text"])
        op.drop_index("ix_jobs_newest", "jobs")
        return
    op.execute("""
        CREATE FUNCTION give_job_notice() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF NEW.status = 'queued' THEN
                NOTIFY job_queued;
            ELSIF NEW.status IS DISTINCT FROM 'running' THEN
                NOTIFY job_ended;
            END IF;
            RETURN NULL;
        END $$
    """)
    op.execute("""
        CREATE TRIGGER job_notices AFTER INSERT OR UPDATE OF status OR DELETE ON jobs
        FOR EACH ROW EXECUTE FUNCTION give_job_notice()
    """)
