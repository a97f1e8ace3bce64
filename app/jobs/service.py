"""What the parts of a server, or of a worker, share."""

import threading
from dataclasses import dataclass, field

import sqlalchemy as sa

from segfold.app.jobs.queue import Queue
from segfold.app.settings import Settings
from segfold.app.storage.database import open_database


@dataclass(frozen=True)
class Service:
    settings: Settings
    engine: sa.Engine
    queue: Queue
    # Set when a job is known to have been queued, ended or deleted, so that no thread need poll for it.
    job_queued: threading.Event = field(default_factory=threading.Event)
    job_ended: threading.Event = field(default_factory=threading.Event)
    job_deleted: threading.Event = field(default_factory=threading.Event)


def open_service(settings: Settings) -> Service:
    engine = open_database(settings.database_url)
    return Service(settings, engine, Queue(engine))
