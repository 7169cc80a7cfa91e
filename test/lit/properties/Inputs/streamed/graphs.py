"""Work that is captured into a graph, with a fork and a join."""

from collections.abc import Iterator
from contextlib import contextmanager

from .draft import Buffer, Stream, StreamDraft
from .faults import Fault
from .ordering import read_result, record, stream_wait
from .tasks import STREAM_NAMES, Tasks, device_buffers
from .work import copy, host_write, launch


@contextmanager
def captured(draft: StreamDraft, origin: Stream) -> Iterator[None]:
    """Until the fork, no other stream may be named, even by mistake."""
    streams, draft.streams = draft.streams, [origin]
    draft.add("cudaGraph_t graph;", "cudaGraphExec_t instance;")
    draft.call(f"cudaStreamBeginCapture({origin.name}, cudaStreamCaptureModeGlobal)")
    draft.is_capturing = True
    yield
    draft.is_capturing = False
    draft.streams, draft.events = streams, []
    draft.latest_work.clear()
    draft.call(f"cudaStreamEndCapture({origin.name}, &graph)")
    draft.call("cudaGraphInstantiateWithFlags(&instance, graph, 0)")
    draft.cleanup[:0] = ["cudaGraphExecDestroy(instance);", "cudaGraphDestroy(graph);"]


def fork(draft: StreamDraft, origin: Stream, branches: list[Stream]) -> None:
    event = record(draft, origin, draft.event("forked"))
    draft.add(*(stream_wait(draft, branch, event) for branch in branches))
    draft.streams, draft.events = [origin, *branches], [event]


def join(draft: StreamDraft, origin: Stream, branches: list[Stream]) -> list[str]:
    """Returns the waits that come late. None may be dropped, or the capture fails."""
    late = []
    for branch in branches:
        event = draft.event()
        draft.call(f"cudaEventRecord({event}, {branch.name})")
        (late if draft.plant(Fault.NO_WAIT) else draft.statements).append(
            stream_wait(draft, origin, event)
        )
    draft.streams = [origin]
    return late


def replay(draft: StreamDraft, origin: Stream, source: Buffer, result: Buffer) -> None:
    draft.steps()
    with draft.block("for (int step = 0; step < steps; ++step)"):
        draft.add(host_write(draft, source))
        draft.call(f"cudaGraphLaunch(instance, {origin.name})")
        read_result(draft, origin, result, is_pending=True)


def diamond(draft: StreamDraft) -> None:
    draft.length()
    origin, side = draft.several_streams("origin", "side", may_be_default=False)
    data, left, right = (
        draft.device_buffer(f"d_{name}") for name in ("data", "left", "right")
    )
    source, result = draft.pinned_buffer("h_in"), draft.pinned_buffer("h_out")
    with captured(draft, origin):
        copy(draft, origin, data, source)
        if draft.chance(0.5):
            launch(draft, origin, "scale", data)
        fork(draft, origin, [side])
        launch(draft, origin, "square", data, left)
        launch(draft, side, "smooth", data, right)
        late = join(draft, origin, [side])
        launch(draft, origin, "add", left, right, data)
        copy(draft, origin, result, data)
        draft.add(*late)
    replay(draft, origin, source, result)


def captured_tasks(draft: StreamDraft) -> None:
    draft.length()
    origin, *branches = draft.several_streams(
        *STREAM_NAMES[: draft.pick(2, 3)], may_be_default=False
    )
    tasks = Tasks(draft, device_buffers(draft))
    source, result = draft.pinned_buffer("h_in"), draft.pinned_buffer("h_out")
    with captured(draft, origin):
        tasks.upload(origin, source)
        fork(draft, origin, branches)
        for _ in range(draft.pick(2, 3, 5)):
            tasks.compute(may_copy=bool(draft.kernels))
        late = join(draft, origin, branches)
        tasks.download(origin, result)
        draft.add(*late)
    replay(draft, origin, source, result)
