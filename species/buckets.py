"""Telling a failure of the S3 bucket from a bug, without importing boto3, which is optional."""

import logging


def bucket_failure(error: BaseException) -> str | None:
    """One line for the log. boto's own message can quote an upload's secret address."""
    if type(error).__module__.partition(".")[0] not in ("boto3", "botocore", "s3transfer"):
        return None
    reply = getattr(error, "response", None)
    code = reply.get("Error", {}).get("Code") if isinstance(reply, dict) else None
    return (
        f"The S3 bucket cannot be used ({code or type(error).__name__}). "
        "Check its server, and the BIRDSNAP_S3_ and AWS_ variables."
    )


class ShortenBucketFailures(logging.Filter):
    """For those that end a task, which Celery would log with their traceback."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error and (failure := bucket_failure(error)):
            record.msg, record.args, record.exc_info = failure, (), None
        return True
