"""Random work on whole buffers, with a wait wherever two streams meet."""

from collections import defaultdict
from contextlib import nullcontext

from .draft import Buffer, Stream, StreamDraft
from .faults import Fault
from .ordering import host_wait, order, read_result, touch_after
from .work import clear, copy, host_write, launch

STREAM_NAMES = ("first", "second", "third", "fourth")


class Tasks:
    def __init__(self, draft: StreamDraft, buffers: list[Buffer]) -> None:
        self.draft = draft
        self.buffers = buffers
        self.written: list[Buffer] = []
        # For each stream, the other streams' uses that it has not waited for.
        self.unawaited: dict[Stream, set[tuple[Stream, Buffer, bool]]] = defaultdict(
            set
        )

    def use(self, stream: Stream, reads: list[Buffer], target: Buffer | None) -> None:
        uses = [(buffer, False) for buffer in reads] + (
            [(target, True)] if target else []
        )
        for other in self.draft.streams:
            pending = self.unawaited[stream]
            if any(
                (other, buffer, True) in pending
                or (writes and (other, buffer, False) in pending)
                for buffer, writes in uses
            ):
                order(self.draft, other, stream)
                pending -= {use for use in pending if use[0] == other}
            if other != stream:
                self.unawaited[other] |= {(stream, *use) for use in uses}
        if target and target not in self.written:
            self.written.append(target)

    def upload(self, stream: Stream, source: Buffer) -> bool:
        target = self.draft.pick(*self.buffers)
        self.use(stream, [], target)
        return copy(self.draft, stream, target, source)

    def download(self, stream: Stream, target: Buffer) -> bool:
        source = self.written[-1]
        self.use(stream, [source], None)
        return copy(self.draft, stream, target, source)

    def compute(self, may_copy: bool = True) -> None:
        draft = self.draft
        stream, target = draft.pick(*draft.streams), draft.pick(*self.buffers)
        others = [buffer for buffer in self.written if buffer != target]
        sources = draft.rng.sample(others, min(len(others), draft.pick(0, 1, 1, 1, 2)))
        names = (["fill", "memset"], ["square", "smooth", "copy"], ["add"])[
            len(sources)
        ]
        if target in self.written:
            names += (["scale"] * 3, ["accumulate"], [])[len(sources)]
        name = draft.pick(
            *(name for name in names if may_copy or name not in ("memset", "copy"))
        )
        self.use(stream, sources, target)
        if name == "memset":
            clear(draft, stream, target)
        elif name == "copy":
            copy(draft, stream, target, *sources)
        else:
            launch(draft, stream, name, *sources, target)


def device_buffers(draft: StreamDraft) -> list[Buffer]:
    return [draft.device_buffer(f"d_{name}") for name in "abcd"[: draft.pick(2, 3, 4)]]


def reuse_input(
    draft: StreamDraft, stream: Stream, source: Buffer, is_pending: bool, may_free: bool
) -> None:
    waiting = host_wait(draft, stream) if is_pending else ""
    release = [
        statement for statement in draft.cleanup if f"({source.pointer})" in statement
    ]
    if not (may_free and release and draft.chance(0.5)):
        touch_after(draft, waiting, host_write(draft, source), Fault.EARLY_WRITE)
        return
    draft.cleanup = [
        statement for statement in draft.cleanup if statement not in release
    ]
    # The runtime's own ways to release memory wait for the copy.
    if source.kind == "registered" and draft.plant(Fault.EARLY_FREE):
        draft.add(release[-1])
    else:
        draft.add(waiting, *release)


def random_tasks(draft: StreamDraft) -> None:
    draft.length()
    streams = draft.several_streams(*STREAM_NAMES[: draft.pick(2, 2, 3, 3, 4)])
    tasks = Tasks(draft, device_buffers(draft))
    source, result = draft.host_buffer("h_in"), draft.host_buffer("h_out")
    repeats = draft.chance(0.3)
    if repeats:
        draft.steps()
    draft.add(host_write(draft, source))
    with (
        draft.block("for (int step = 0; step < steps; ++step)")
        if repeats
        else nullcontext()
    ):
        uploader, downloader = draft.pick(*streams), draft.pick(*streams)
        is_pending = tasks.upload(uploader, source)
        tasks.compute(may_copy=False)
        if draft.chance(0.5):
            reuse_input(draft, uploader, source, is_pending, may_free=not repeats)
        for _ in range(draft.pick(0, 1, 2, 3, 5)):
            tasks.compute()
        read_result(draft, downloader, result, tasks.download(downloader, result))
        if repeats:
            each = [f"cudaStreamSynchronize({stream.name})" for stream in streams]
            draft.add(
                *map(draft.checked, draft.pick(["cudaDeviceSynchronize()"], each))
            )
