from celery import shared_task

from birdsnap.curation import jobs


@shared_task
def run_job(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def tend_jobs() -> None:
    jobs.tend()
