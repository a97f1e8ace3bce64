"""A job's row as the document that answers and callbacks carry."""

from segfold.app.models.jobs import Job
from segfold.app.storage.jobs import JobRow


def describe(job: JobRow) -> Job:
    path = f"/v1/jobs/{job.id}"
    callback = {"url": job.callback_url, "status": job.callback_status, "attempts": job.callback_attempts}
    derived = {
        "callback": callback if job.callback_url else None,
        "links": {"self": path, "result": f"{path}/result", "cancel": f"{path}/cancel"},
    }
    return Job.model_validate({name: getattr(job, name) for name in Job.model_fields.keys() - derived} | derived)
