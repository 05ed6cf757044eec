"""The bound on the queue: how much work, and how many bytes, the service has taken on.

Work is counted in tokens. Small and large requests each have the whole budget, so that neither kind
can shut the other out. An idle service admits any request.
"""

from service.api.errors import ApiError
from service.api.metrics import Metrics
from service.settings import Limits

SMALL_WORK = 128
_REQUEST_WORK = 16  # what a request costs before it has any tokens
_BYTES_A_TOKEN = 7


class Capacity:
    """Only the event loop touches it."""

    def __init__(self, limits: Limits, metrics: Metrics) -> None:
        self.limits = limits
        self.work = [0, 0]  # of small requests, of large ones
        self.bytes = 0
        self._metrics = metrics
        metrics.queued_tokens.set_function(lambda: sum(self.work))
        metrics.bytes_in_flight.set_function(lambda: self.bytes)

    def refusal(self, reason: str) -> ApiError:
        self._metrics.rejections.labels(reason).inc()
        message = f"the service is busy: its {reason} is full; try again in a second"
        return ApiError(429, "overloaded", message, headers={"Retry-After": "1"})


class Reservation:
    """One request's share of the capacity, from before its body is read until its reply is sent.

    `admit`, `charge` and `hold` raise a 429 if there is no room. Whoever made the reservation must `release` it,
    which is safe to repeat. Only the event loop may touch it.
    """

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._work = 0
        self._bytes = 0

    def admit(self, body_bytes: int) -> None:
        """Guess the work from the body's length, so that a refusal need not read it."""
        self._take_work(_REQUEST_WORK + body_bytes // _BYTES_A_TOKEN, self._capacity.limits.max_queued_tokens)
        self.hold(body_bytes)

    def charge(self, work: int) -> None:
        """Replace the guess. Having been read, a request is refused only if the guesses were far out."""
        self._take_work(_REQUEST_WORK + work, 2 * self._capacity.limits.max_queued_tokens)

    def hold(self, size: int) -> None:
        """Count `size` more bytes of memory until the release."""
        capacity = self._capacity
        if capacity.bytes + size > capacity.limits.max_bytes_in_flight and capacity.bytes > self._bytes:
            raise capacity.refusal("memory")
        capacity.bytes += size
        self._bytes += size

    def release_work(self) -> None:
        """Give up the place in the queue, and keep the memory."""
        self._capacity.work[self._work > SMALL_WORK] -= self._work
        self._work = 0

    def release(self) -> None:
        self.release_work()
        self._capacity.bytes -= self._bytes
        self._bytes = 0

    def _take_work(self, work: int, budget: int) -> None:
        self.release_work()
        if self._capacity.work[work > SMALL_WORK] >= budget:
            raise self._capacity.refusal("queue")
        self._capacity.work[work > SMALL_WORK] += work
        self._work = work
