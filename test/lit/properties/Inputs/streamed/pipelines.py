"""Loops that overlap copies with kernels."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from .draft import LEGACY, Buffer, Stream, StreamDraft
from .faults import Fault
from .ordering import awaited, host_wait, order, read_result, record, touch_after, wait
from .work import clear, copy, host_read, host_write, launch, mistaken

EACH_STEP = "for (int step = 0; step < steps; ++step)"


class Chunks:
    """Either n is cut into chunks, the last one shorter, or each chunk has n elements."""

    def __init__(self, draft: StreamDraft) -> None:
        draft.length()
        draft.steps()
        self.draft = draft
        self.cuts = draft.chance(0.4)
        self.total, self.count = ("n", "count") if self.cuts else ("total", "n")
        draft.setup.append(
            "const int chunk = (n + steps - 1) / steps;"
            if self.cuts
            else "const int total = n * steps;"
        )

    @contextmanager
    def each(self, *buffers: Buffer) -> Iterator[list[Buffer]]:
        draft = self.draft
        with draft.block(
            "for (int step = 0; step * chunk < n; ++step)" if self.cuts else EACH_STEP
        ):
            draft.add(f"int offset = step * {'chunk' if self.cuts else 'n'};")
            if self.cuts:
                draft.add("int count = std::min(chunk, n - offset);")
            yield [buffer.part("offset", self.count) for buffer in buffers]


def stream_pool(draft: StreamDraft) -> Stream:
    draft.constant("STREAMS", draft.pick(2, 3, 4))
    return draft.stream("streams", "STREAMS")


def take_turn(draft: StreamDraft, pool: Stream) -> Stream:
    indices = ("step % STREAMS", "(step + 1) % STREAMS", "0")
    draft.streams = [replace(pool, name=f"streams[{index}]") for index in indices]
    return draft.streams[0]


@contextmanager
def each_stream(draft: StreamDraft, pool: Stream) -> Iterator[Stream]:
    with draft.block("for (int k = 0; k < STREAMS; ++k)"):
        draft.streams = [replace(pool, name=f"streams[{index}]") for index in "k0"]
        yield draft.streams[0]
    draft.streams = draft.streams[1:]


def chunk_per_stream(draft: StreamDraft) -> None:
    """A chunk stays in one stream, and is issued depth first or breadth first."""
    chunks, pool = Chunks(draft), stream_pool(draft)
    source, result = (
        draft.host_buffer(name, chunks.total) for name in ("h_in", "h_out")
    )
    data = draft.device_buffer("d_data", chunks.total)
    draft.add(host_write(draft, source))
    for stages in draft.pick(["ukd"], ["ukd"], ["u", "k", "d"], ["uk", "d"]):
        with chunks.each(source, data, result) as (h_in, d_data, h_out):
            stream = take_turn(draft, pool)
            if "u" in stages:
                copy(draft, stream, d_data, h_in)
            if "k" in stages:
                launch(draft, stream, "scale", d_data)
            if "d" in stages:
                copy(draft, stream, h_out, d_data)
    stream = replace(pool, name="streams[k]")
    draft.streams = [replace(pool, name="streams[0]")]
    each = draft.checked(
        f"cudaStreamSynchronize({mistaken(draft, stream, Fault.WRONG_SYNC).name})"
    )
    waiting = f"for (int k = 0; k < STREAMS; ++k) {each}"
    touch_after(draft, waiting, host_read(draft, result), Fault.EARLY_READ)


def scatter_and_gather(draft: StreamDraft) -> None:
    """One stream copies the whole buffer, and the others each compute their chunks."""
    chunks, pool = Chunks(draft), stream_pool(draft)
    leader = LEGACY if draft.chance(0.5) else draft.stream("leader")
    host = draft.host_buffer("h_data", chunks.total)
    data, out = (draft.device_buffer(name, chunks.total) for name in ("d_in", "d_out"))
    draft.add(host_write(draft, host))
    copy(draft, leader, data, host)
    with each_stream(draft, pool) as stream:
        order(draft, leader, stream)
    with chunks.each(data, out) as parts:
        launch(draft, take_turn(draft, pool), "square", *parts)
    with each_stream(draft, pool) as stream:
        order(draft, stream, leader)
    read_result(draft, leader, host, copy(draft, leader, host, out))


def stream_per_stage(draft: StreamDraft) -> None:
    chunks = Chunks(draft)
    up, compute, down = draft.several_streams("first", "second", "third")
    source, result = (
        draft.host_buffer(name, chunks.total) for name in ("h_in", "h_out")
    )
    data, out = (draft.device_buffer(name, chunks.total) for name in ("d_in", "d_out"))
    draft.add(host_write(draft, source))
    with chunks.each(source, data, out, result) as (h_in, d_in, d_out, h_out):
        copy(draft, up, d_in, h_in)
        order(draft, up, compute)
        launch(draft, compute, draft.pick("square", "smooth"), d_in, d_out)
        order(draft, compute, down)
        is_pending = copy(draft, down, h_out, d_out)
    read_result(draft, down, result, is_pending)


def double_buffering(draft: StreamDraft) -> None:
    """One slot is filled while a kernel consumes the other."""
    draft.length()
    draft.steps()
    up, compute = draft.several_streams("first", "second")
    staging = draft.pinned_buffer("h_stage", slots="2").slot("slot")
    data = draft.device_buffer("d_stage", slots="2").slot("slot")
    total, result = draft.device_buffer("d_sum"), draft.host_buffer("h_sum")
    names = [draft.event(name, "2") for name in ("copied", "consumed")]
    draft.events = [
        f"{name}[{slot}]" for name in names for slot in ("slot", "1 - slot")
    ]
    copied, _, consumed, _ = draft.events
    # A wait for an event that was never recorded does nothing.
    once_used = draft.pick("if (step >= 2) ", "")
    clear(draft, compute, total)
    with draft.block(EACH_STEP):
        draft.add(f"int slot = step {draft.pick('% 2', '& 1')};")
        waiting = once_used + draft.checked(
            f"cudaEventSynchronize({awaited(draft, copied)})"
        )
        touch_after(draft, waiting, host_write(draft, staging), Fault.EARLY_WRITE)
        wait(draft, up, consumed, once_used)
        copy(draft, up, data, staging)
        wait(draft, compute, record(draft, up, copied))
        launch(draft, compute, "accumulate", data, total)
        if not draft.plant(Fault.STALE_EVENT):
            record(draft, compute, consumed)
    draft.events = []
    read_result(draft, compute, result, copy(draft, compute, result, total))


def slot_per_stream(draft: StreamDraft) -> None:
    """Each stream has buffers of its own, which the host refills when its turn comes."""
    draft.length()
    draft.steps()
    pool, slot = stream_pool(draft), "step % STREAMS"
    staging = draft.pinned_buffer("h_stage", slots="STREAMS").slot(slot)
    data = draft.device_buffer("d_stage", slots="STREAMS").slot(slot)
    result = draft.host_buffer("h_out", "n * steps")
    with draft.block(EACH_STEP):
        stream = take_turn(draft, pool)
        touch_after(
            draft,
            host_wait(draft, stream),
            host_write(draft, staging),
            Fault.EARLY_WRITE,
        )
        copy(draft, stream, data, staging)
        launch(draft, stream, "scale", data)
        copy(draft, stream, result.part("step * n", "n"), data)
    waiting = draft.checked("cudaDeviceSynchronize()")
    touch_after(draft, waiting, host_read(draft, result), Fault.EARLY_READ)


def snapshots(draft: StreamDraft) -> None:
    """A simulation's state is copied out after each step, in its stream or another."""
    draft.length()
    draft.steps()
    streams = (
        draft.several_streams("first", "second")
        if draft.chance(0.7)
        else [draft.stream("stream")]
    )
    compute, down = streams[0], streams[-1]
    state, following = draft.device_buffer("d_state"), draft.device_buffer("d_next")
    result = draft.host_buffer("h_state")
    reads_each = draft.chance(0.5)
    launch(draft, compute, "fill", state)
    with draft.block(EACH_STEP):
        if draft.chance(0.5):
            launch(draft, compute, "scale", state)
        else:
            launch(draft, compute, "smooth", state, following)
            draft.add("std::swap(d_state, d_next);")
        order(draft, compute, down)
        is_pending = copy(draft, down, result, state)
        if reads_each:
            read_result(draft, down, result, is_pending)
        elif is_pending:
            order(draft, down, compute)
    if not reads_each:
        read_result(draft, down, result, is_pending)


WORKLOADS = (
    chunk_per_stream,
    scatter_and_gather,
    stream_per_stage,
    double_buffering,
    slot_per_stream,
    snapshots,
)
