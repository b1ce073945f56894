from collections.abc import Callable
from functools import wraps

from django.http.response import HttpResponseBase


def private[**Arguments, AnyResponse: HttpResponseBase](
    view: Callable[Arguments, AnyResponse],
) -> Callable[Arguments, AnyResponse]:
    """Keep a view's responses out of search engines and shared caches."""

    @wraps(view)
    def wrapped(*args: Arguments.args, **kwargs: Arguments.kwargs) -> AnyResponse:
        response = view(*args, **kwargs)
        response.headers["X-Robots-Tag"] = "noindex, nofollow, noimageindex"
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return wrapped
