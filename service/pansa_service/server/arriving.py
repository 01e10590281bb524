"""A request while it arrives. Only an administrator's body may be large."""

import time

from waitress.parser import HTTPRequestParser

from pansa_service.http.arrival import ARRIVAL_HEADER
from pansa_service.http.requests import MAX_BODY_BYTES

# Not data: it has waitress look again at a request, which it does only when something arrives.
NUDGE = b"nudge"


class ArrivingRequest(HTTPRequestParser):
    """A request with a large body is held, and read no further, until its sender is known."""

    headers: dict[str, str]
    awaits_permission = is_upload = is_cut_short = False
    _wants_continue = False

    def received(self, data: bytes) -> int:
        if data is NUDGE:
            return len(data)
        consumed = super().received(data)
        if self._size > MAX_BODY_BYTES and not self.is_upload:
            if self.error:
                self._cut_short()
                return len(data)
            self.awaits_permission = not self.completed
            self._wants_continue |= self.expect_continue
            self.expect_continue = False
        if self.completed:
            self.headers[ARRIVAL_HEADER] = str(time.time())
        return consumed

    def settle(self, *, is_allowed: bool) -> None:
        self.awaits_permission, self.is_upload = False, is_allowed
        self.expect_continue = self._wants_continue
        if not is_allowed:
            self._cut_short()

    @property
    def _size(self) -> int:
        return max(self.content_length, self.body_bytes_received)

    def _cut_short(self) -> None:
        """The application refuses it by its length alone, in its own words."""
        self.close()
        self.body_rcv = self.error = None
        self.completed = self.is_cut_short = True
        self.expect_continue = False
        self.headers.update(CONTENT_LENGTH=str(self._size), CONNECTION="close")
