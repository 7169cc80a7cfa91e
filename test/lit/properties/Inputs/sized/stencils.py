"""Programs in which a thread reads the items around its own."""

from .buffers import clear, device_array, download, host_array, input_array, upload
from .faults import Fault
from .launches import (
    THREAD_INDEX,
    add_length,
    any_block,
    choose_block,
    define_kernel,
    guarded,
    launch_covering,
)

PARAMETERS = "const T *in, T *out, int n"


def three_point(draft):
    add_length(draft)
    block = any_block(draft)
    source, result = input_array(draft, "in", "n"), device_array(draft, "out", "n")
    right, *wrong = draft.pick(
        [f"if ({condition}) out[i] = in[i - 1] + in[i] + in[i + 1];"
         for condition in ("i > 0 && i < n - 1", "i > 0 && i < n", "i < n - 1")],
        [f"if (i >= n) return;\nT left = {left};\nT right = {right};\nout[i] = left + right - 2 * in[i];"
         for left, right in (("i > 0 ? in[i - 1] : 0", "i + 1 < n ? in[i + 1] : 0"),
                             ("i > 0 ? in[i - 1] : 0", "in[i + 1]"))],
        [f"if (i < n) out[i] = in[max(i - 1, 0)] + in[min(i + 1, {last})];" for last in ("n - 1", "n")],
        [f"if (i < n) out[i] = in[{before} % n] + in[(i + 1) % n];" for before in ("(i + n - 1)", "(i - 1)")],
    )
    body = draft.either(right, Fault.UNGUARDED_NEIGHBOUR, *wrong)
    kernel = define_kernel(draft, "smooth", PARAMETERS, f"int i = {THREAD_INDEX};\n{body}")
    launch_covering(draft, kernel, "n", block, f"{source.pointer}, {result.pointer}, n")
    download(draft, result)


def add_radius(draft, unchecked_fault):
    most = draft.pick(3, 4, 8)
    draft.constant("MAX_RADIUS", most)
    draft.add_size("radius", (1, most, most + 1, 20), (1, 2))
    refusal = draft.either("radius > MAX_RADIUS", unchecked_fault, None, "radius > 2 * MAX_RADIUS + 1")
    if refusal:
        draft.refuse(refusal)


def convolution(draft):
    """The input is allocated with a halo, so that the kernel needs no test for the edges."""
    add_length(draft)
    add_radius(draft, Fault.LONG_SYMBOL_COPY)
    block = any_block(draft)
    draft.define("__constant__ float weights[2 * MAX_RADIUS + 1];")
    draft.add("int taps = 2 * radius + 1;")
    weights = host_array(draft, "weights", "taps", "float", filled=True)
    size = draft.either("taps * sizeof(float)", Fault.LONG_SYMBOL_COPY, "taps * sizeof(double)")
    draft.call(f"cudaMemcpyToSymbol(weights, {weights}, {size})")
    source = device_array(draft, "in", draft.either("n + 2 * radius", Fault.UNGUARDED_NEIGHBOUR, "n + radius"))
    clear(draft, source)
    upload(draft, source, "n", offset="radius")
    result = device_array(draft, "out", "n")
    start, index = draft.pick((source.pointer, "i + radius + k"), (f"{source.pointer} + radius", "i + k"))
    body = guarded(draft, {"i": "n"}, f"""T sum = 0;
        for (int k = -radius; k <= radius; ++k) sum += weights[k + radius] * in[{index}];
        out[i] = sum;""")
    kernel = define_kernel(draft, "convolve", PARAMETERS + ", int radius", f"int i = {THREAD_INDEX};\n{body}")
    launch_covering(draft, kernel, "n", block, f"{start}, {result.pointer}, n, radius")
    download(draft, result)


def tiled_stencil(draft):
    add_length(draft)
    block = choose_block(draft, "any constant", "doubled", "by range", "argument")
    draft.constant("RADIUS", draft.pick(1, 2, 4))
    source, result = input_array(draft, "in", "n"), device_array(draft, "out", "n")
    if draft.chance(0.5):
        tile = "extern __shared__ T tile[];"
        items = draft.either(f"({block.threads} + 2 * RADIUS)", Fault.SMALL_DYNAMIC_SHARED, block.threads,
                             f"({block.threads} + RADIUS)")
        shared_bytes = f"{items} * sizeof({draft.element})"
    else:
        draft.constant("TILE", draft.either(block.most, Fault.SMALL_SHARED_ARRAY, block.most // 2))
        tile, shared_bytes = "__shared__ T tile[TILE + 2 * RADIUS];", None
    after = draft.either("i + blockDim.x < n", Fault.UNGUARDED_NEIGHBOUR, "i < n")
    kernel = define_kernel(draft, "blur", PARAMETERS, f"""{tile}
        int i = {THREAD_INDEX};
        int t = threadIdx.x + RADIUS;
        tile[t] = i < n ? in[i] : 0;
        if (threadIdx.x < RADIUS) {{
            tile[t - RADIUS] = i >= RADIUS && i - RADIUS < n ? in[i - RADIUS] : 0;
            tile[t + blockDim.x] = {after} ? in[i + blockDim.x] : 0;
        }}
        __syncthreads();
        T sum = 0;
        for (int k = -RADIUS; k <= RADIUS; ++k) sum += tile[t + k];
        {guarded(draft, {"i": "n"}, "out[i] = sum;")}""")
    launch_covering(draft, kernel, "n", block, f"{source.pointer}, {result.pointer}, n", shared_bytes)
    download(draft, result)


def local_window(draft):
    add_length(draft)
    add_radius(draft, Fault.LOCAL_OVERRUN)
    block = choose_block(draft, "any constant", "clamped")
    source, result = input_array(draft, "in", "n"), device_array(draft, "out", "n")
    gather = draft.pick(
        """int count = 2 * radius + 1;
        for (int k = 0; k < count; ++k) window[k] = in[min(max(i + k - radius, 0), n - 1)];""",
        """int count = 0;
        for (int k = i - radius; k <= i + radius; ++k) {
            if (k >= 0 && k < n) window[count++] = in[k];
        }""")
    capacity = draft.either("2 * MAX_RADIUS + 1", Fault.LOCAL_OVERRUN, "2 * MAX_RADIUS")
    body = guarded(draft, {"i": "n"}, f"""T window[{capacity}];
        {gather}
        T best = window[0];
        for (int k = 1; k < count; ++k) best = window[k] > best ? window[k] : best;
        out[i] = best;""")
    kernel = define_kernel(draft, "dilate", PARAMETERS + ", int radius", f"int i = {THREAD_INDEX};\n{body}")
    launch_covering(draft, kernel, "n", block, f"{source.pointer}, {result.pointer}, n, radius")
    download(draft, result)


WORKLOADS = (three_point, convolution, tiled_stencil, local_window)
