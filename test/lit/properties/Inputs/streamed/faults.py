"""The faults that a program can be given."""

from enum import Enum

STREAM_RACE = "stream-race"
CHECKS = (STREAM_RACE, "uninitialised-memory", "memory-leak")


class Fault(Enum):
    NO_WAIT = "cudaStreamWaitEvent dropped or late"
    NO_SYNC = "the host's wait between two streams dropped"
    WRONG_STREAM = "work in the wrong stream"
    OMITTED_STREAM = "stream argument omitted"
    WRONG_WAITER = "the wrong stream waits"
    WRONG_SYNC = "the host waits for the wrong stream"
    WRONG_EVENT = "wait on the wrong event"
    EARLY_RECORD = "event recorded before the work"
    STALE_EVENT = "event not recorded again"
    NON_BLOCKING = "stream made non-blocking"
    EARLY_READ = "the host reads a download early"
    EARLY_WRITE = "the host rewrites a copy's buffer early"
    EARLY_FREE = "the host frees a copy's buffer early"

    def __init__(self, description: str) -> None:
        self.check = STREAM_RACE
        self.description = description
