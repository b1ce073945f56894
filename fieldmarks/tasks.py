from celery import shared_task


@shared_task(soft_time_limit=240)
def compute_marks(one_id: int, other_id: int) -> None:
    from fieldmarks.building import compute_requested_pair

    compute_requested_pair(one_id, other_id)
