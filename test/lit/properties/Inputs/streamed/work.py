"""Copies, launches and the host's own uses of a buffer."""

from sized.launches import THREAD_INDEX, define_kernel

from .draft import LEGACY, Buffer, Stream, StreamDraft
from .faults import Fault

KERNELS = {
    "fill": ("T *out", "out[i] = 0.5f * i;"),
    "scale": ("T *data", "data[i] *= 2.0f;"),
    "square": ("const T *in, T *out", "out[i] = in[i] * in[i];"),
    "smooth": ("const T *in, T *out", "out[i] = i > 0 ? in[i - 1] + in[i] : 0.0f;"),
    "accumulate": ("const T *in, T *sum", "sum[i] += in[i];"),
    "add": ("const T *a, const T *b, T *out", "out[i] = a[i] + b[i];"),
}


def mistaken(draft: StreamDraft, stream: Stream, fault: Fault) -> Stream:
    others = [other for other in draft.streams if other != stream]
    return draft.pick(*others) if others and draft.plant(fault) else stream


def queue_in(draft: StreamDraft, stream: Stream) -> Stream:
    """Returns the stream that the next statement names."""
    draft.latest_work[stream] = len(draft.statements)
    if (
        not stream.is_blocking
        and not draft.is_capturing
        and draft.plant(Fault.OMITTED_STREAM)
    ):
        return LEGACY
    return mistaken(draft, stream, Fault.WRONG_STREAM)


def last_argument(draft: StreamDraft, stream: Stream) -> str:
    return "" if stream == LEGACY and draft.chance(0.7) else f", {stream.name}"


def copy(draft: StreamDraft, stream: Stream, target: Buffer, source: Buffer) -> bool:
    """Returns whether the host's side may still be in use afterwards."""
    start, end = (
        "Device" if side.kind == "device" else "Host" for side in (source, target)
    )
    pointers, kind = f"{target.pointer}, {source.pointer}", f"cudaMemcpy{start}To{end}"
    arguments = f"{pointers}, {target.count} * sizeof(float), {kind}"
    named = queue_in(draft, stream)
    if stream == named == LEGACY and draft.chance(0.6):
        draft.call(f"cudaMemcpy({arguments})")
        return False
    if draft.uses_helpers:
        helper = {
            "Host": "upload",
            "Device": "download" if end == "Host" else "duplicate",
        }[start]
        call = draft.checked(
            f"cudaMemcpyAsync(to, from, count * sizeof(float), {kind}, stream)"
        )
        draft.define(
            f"static void {helper}(float *to, const float *from, int count, cudaStream_t stream = 0) {{\n{call}\n}}"
        )
        draft.add(f"{helper}({pointers}, {target.count}{last_argument(draft, named)});")
    else:
        draft.call(f"cudaMemcpyAsync({arguments}{last_argument(draft, named)})")
    return source.is_pinned or target.is_pinned


def clear(draft: StreamDraft, stream: Stream, target: Buffer) -> None:
    arguments = f"{target.pointer}, 0, {target.count} * sizeof(float)"
    named = queue_in(draft, stream)
    if named == LEGACY and draft.chance(0.7):
        draft.call(f"cudaMemset({arguments})")
    else:
        draft.call(f"cudaMemsetAsync({arguments}{last_argument(draft, named)})")


def define(draft: StreamDraft, name: str) -> None:
    pointers, statement = KERNELS[name]
    body = draft.pick(
        f"int i = {THREAD_INDEX};\nif (i < n) {statement}",
        f"int i = {THREAD_INDEX};\nif (i >= n) return;\n{statement}",
        f"for (int i = {THREAD_INDEX}; i < n; i += blockDim.x * gridDim.x) {statement}",
    )
    draft.kernels[name] = define_kernel(draft, name, f"{pointers}, int n", body)


def launch(draft: StreamDraft, stream: Stream, name: str, *buffers: Buffer) -> None:
    if not draft.kernels:
        draft.constant("BLOCK", draft.pick(64, 128, 256, 256))
    if name not in draft.kernels:
        define(draft, name)
    kernel, count = draft.kernels[name], buffers[0].count
    callee = name + kernel.template_arguments
    arguments = ", ".join([*(buffer.pointer for buffer in buffers), count])
    last = last_argument(draft, queue_in(draft, stream))
    if draft.uses_helpers:
        forwarded = ", ".join(
            each.split()[-1].lstrip("*") for each in kernel.parameters.split(",")
        )
        draft.define(f"""static void launch_{name}({kernel.parameters}, cudaStream_t stream = 0) {{
            {callee}<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>({forwarded});
        }}""")
        draft.add(f"launch_{name}({arguments}{last});")
    else:
        draft.add(
            f"{callee}<<<({count} + BLOCK - 1) / BLOCK, BLOCK{last and ', 0' + last}>>>({arguments});"
        )
    if draft.checks_status and draft.chance(0.5):
        draft.call("cudaGetLastError()")


def host_write(draft: StreamDraft, buffer: Buffer) -> str:
    if draft.chance(0.2):
        return f"memset({buffer.pointer}, 0, {buffer.count} * sizeof(float));"
    if draft.uses_helpers:
        draft.define(
            "static void produce(float *data, int count) {\nfor (int i = 0; i < count; ++i) data[i] = i % 7;\n}"
        )
        return f"produce({buffer.pointer}, {buffer.count});"
    return f"for (int i = 0; i < {buffer.count}; ++i) {buffer.element('i')} = i % 7;"


def host_read(draft: StreamDraft, buffer: Buffer) -> str:
    if draft.chance(0.3):
        return f'printf("%f\\n", {buffer.element(draft.pick("0", f"{buffer.count} - 1"))});'
    if draft.uses_helpers:
        draft.define("""static float checksum(const float *data, int count) {
            float sum = 0;
            for (int i = 0; i < count; ++i) sum += data[i];
            return sum;
        }""")
        return f'printf("%f\\n", checksum({buffer.pointer}, {buffer.count}));'
    return f'for (int i = 0; i < {buffer.count}; ++i) printf("%f\\n", {buffer.element("i")});'
