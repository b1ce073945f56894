"""What every response gets: compression, and a plain answer in an outage."""

import errno
import logging

import redis
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from ml_core.ranges import DamagedAtlas
from ml_core.release import DamagedRelease
from species.buckets import bucket_failure

logger = logging.getLogger(__name__)


class CompressText(GZipMiddleware):
    """Gzip whole text responses. Photos and sound are compressed already."""

    TEXT_TYPES = ("text/", "application/json", "image/svg+xml")

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(self.TEXT_TYPES)
        if is_text and response.status_code == 200:
            return super().process_response(request, response)
        return response


class AnswerOutages(MiddlewareMixin):
    """While a server is down, the disk full or a release damaged, tell clients to come back."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        bucket = bucket_failure(error)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            status, wait, message = 507, 600, "This site's disk is full, so that was not saved."
        elif bucket or isinstance(error, OperationalError | InterfaceError | redis.RedisError):
            status, wait = 503, 5
            message = "The site cannot reach its storage. Please try again in a few seconds."
        elif isinstance(error, DamagedRelease | DamagedAtlas):
            status, wait, message = 503, 600, "Part of the guide is damaged. The log says which."
        else:
            return None
        logger.error("A request failed: %s", bucket or str(error).partition("\n")[0])
        headers = {"Retry-After": str(wait)}
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": message}, status=status, headers=headers)
        page = render_to_string("503.html", {"message": message})  # No request, so no database.
        return HttpResponse(page, status=status, headers=headers)
