"""The ways to make one thing follow another, each with the faults that it can carry."""

from .draft import LEGACY, Buffer, Stream, StreamDraft
from .faults import Fault
from .work import host_read, last_argument, mistaken


def record(draft: StreamDraft, stream: Stream, event: str = "") -> str:
    """Without an event it takes any, so the wait must follow at once."""
    if not event and draft.events and draft.chance(0.4):
        event = draft.pick(*draft.events)
        if draft.plant(Fault.STALE_EVENT):
            return event
    if not event:
        event = draft.event()
        draft.events.append(event)
    place = len(draft.statements)
    if stream in draft.latest_work and draft.plant(Fault.EARLY_RECORD):
        place = draft.latest_work[stream]
    draft.statements.insert(
        place, draft.checked(f"cudaEventRecord({event}{last_argument(draft, stream)})")
    )
    return event


def awaited(draft: StreamDraft, event: str) -> str:
    others = [other for other in draft.events if other != event]
    return draft.pick(*others) if others and draft.plant(Fault.WRONG_EVENT) else event


def stream_wait(draft: StreamDraft, stream: Stream, event: str) -> str:
    return draft.checked(
        f"cudaStreamWaitEvent({stream.name}, {event}{draft.pick(', 0', ', 0', '')})"
    )


def wait(draft: StreamDraft, stream: Stream, event: str, condition: str = "") -> None:
    if not draft.plant(Fault.NO_WAIT):
        waiter = mistaken(draft, stream, Fault.WRONG_WAITER)
        draft.add(condition + stream_wait(draft, waiter, awaited(draft, event)))


def host_wait(draft: StreamDraft, stream: Stream) -> str:
    """Returns the statement, which the caller may drop or delay."""
    if draft.chance(0.15):
        return draft.checked("cudaDeviceSynchronize()")
    if draft.chance(0.3):
        return draft.checked(
            f"cudaEventSynchronize({awaited(draft, record(draft, stream))})"
        )
    return draft.checked(
        f"cudaStreamSynchronize({mistaken(draft, stream, Fault.WRONG_SYNC).name})"
    )


def is_implied(draft: StreamDraft, source: Stream, target: Stream) -> bool:
    """Whether the program leaves the order of the two to the legacy stream."""
    if LEGACY not in (source, target) or not (
        source.is_blocking and target.is_blocking
    ):
        return False
    creation = (target if source == LEGACY else source).creation
    if creation is not None and draft.plant(Fault.NON_BLOCKING):
        start, _, rest = draft.setup[creation].partition("cudaStreamCreate")
        arguments, _, end = rest.partition(")")
        variable = arguments.partition("(")[2].partition(",")[0]
        draft.setup[creation] = (
            f"{start}cudaStreamCreateWithFlags({variable}, cudaStreamNonBlocking){end}"
        )
        return True
    return draft.chance(0.8)


def order(draft: StreamDraft, source: Stream, target: Stream) -> None:
    """Makes the target's later work follow the source's earlier work."""
    if source == target or is_implied(draft, source, target):
        return
    if not draft.is_capturing and draft.chance(0.3):
        draft.add(draft.either(host_wait(draft, source), Fault.NO_SYNC, ""))
    else:
        wait(draft, target, record(draft, source))


def touch_after(draft: StreamDraft, waiting: str, touch: str, fault: Fault) -> None:
    if waiting and draft.plant(fault):
        draft.add(touch, draft.pick(waiting, ""))
    else:
        draft.add(waiting, touch)


def read_result(
    draft: StreamDraft, stream: Stream, buffer: Buffer, is_pending: bool
) -> None:
    waiting = host_wait(draft, stream) if is_pending or draft.chance(0.5) else ""
    touch_after(draft, waiting, host_read(draft, buffer), Fault.EARLY_READ)
