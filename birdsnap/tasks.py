from celery import shared_task

from birdsnap.curation import jobs
from birdsnap.curation.downloading import start_download
from birdsnap.models import Job


@shared_task
def run_job(job_id: int) -> None:
    if Job.objects.filter(pk=job_id, kind=Job.Kind.ENRICH).exists():
        start_download(job_id)
    else:
        jobs.run(job_id)


@shared_task
def tend_jobs() -> None:
    jobs.tend()
