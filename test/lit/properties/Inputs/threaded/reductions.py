"""Programs that sum or scan within blocks, in shared memory."""

from sized.buffers import device_array, download
from sized.launches import define_kernel, launch

from .faults import Fault
from .parts import (
    GRID_STRIDE,
    INDICES,
    PARAMETERS,
    add_blocks,
    add_to,
    barrier,
    guard_then_barrier,
    input_array,
    launch_mapping,
    local_sum,
    shared_array,
    zeroed_array,
)

LOAD = "i < n ? in[i] : 0"


def tree(draft, threads):
    steps, condition = draft.pick((f"int s = {threads} / 2; s > 0; s >>= 1", "t < s"),
                                  (f"int s = 1; s < {threads}; s *= 2", "t % (2 * s) == 0"))
    step = f"if ({condition}) partial[t] += partial[t + s];"
    if draft.chance(0.3):
        return f"for ({steps}) {{\n{barrier(draft)}\n{step}\n}}"
    return f"{barrier(draft)}\nfor ({steps}) {{\n{step}\n{barrier(draft, Fault.NO_CLOSING_BARRIER)}\n}}"


def tree_with_last_warp(draft, threads):
    def warp_barrier():
        return draft.either("__syncwarp();", Fault.NO_WARP_BARRIER, "")

    style = draft.pick("guarded", "register", "unrolled")
    if style == "guarded":
        last = f"for (int s = 32; s > 0; s >>= 1) {{\nif (t < s) partial[t] += partial[t + s];\n{warp_barrier()}\n}}"
    elif style == "register":
        last = f"""T v = partial[t];
            for (int s = 32; s > 0; s >>= 1) {{
                v += partial[t + s];
                {warp_barrier()}
                partial[t] = v;
                {warp_barrier()}
            }}"""
    else:
        last = "\n".join(f"if (t < {s}) partial[t] += partial[t + {s}];\n{warp_barrier() if s > 1 else ''}"
                         for s in (32, 16, 8, 4, 2, 1))
    first_warp = draft.pick(f"if (t < 32) {{\n{last}\n}}", f"if (t >= 32) return;\n{last}")
    # In a block of 64 the loop has no turns, so its barrier cannot be the fault.
    return f"""{barrier(draft)}
        for (int s = {threads} / 2; s > 32; s >>= 1) {{
            if (t < s) partial[t] += partial[t + s];
            __syncthreads();
        }}
        {first_warp}"""


def serial_sum(draft, threads):
    return f"""{barrier(draft)}
        if (t == 0) {{
            for (int k = 1; k < {threads}; ++k) partial[0] += partial[k];
        }}"""


def reduction(draft):
    threads = add_blocks(draft)
    declaration, shared_bytes = shared_array(draft, "partial")
    style = draft.pick("one", "registers", "shared")
    if style == "one":
        load = f"partial[t] = {LOAD};"
    else:
        draft.add("if (blocks > 2) blocks = 2;")
        if style == "registers":
            load = f"{local_sum(draft)}\n{GRID_STRIDE} sum += in[j];\npartial[t] = sum;"
        else:
            load = f"{draft.either('partial[t] = 0;', Fault.UNSET_SHARED_SUM, '')}\n{GRID_STRIDE} partial[t] += in[j];"
    steps = draft.pick(tree, tree, tree_with_last_warp, tree_with_last_warp, serial_sum)(draft, threads)
    source = input_array(draft, "in", "n")
    if draft.chance(0.5):
        store, sums = add_to(draft, "out[0]", "partial[0]", Fault.PLAIN_GLOBAL_SUM), zeroed_array(draft, "sum", "1")
    else:
        store, sums = "out[blockIdx.x] = partial[0];", device_array(draft, "sums", "blocks")
    body = f"{declaration}\n{INDICES}\n{load}\n{steps}\nif (t == 0) {store}"
    kernel = define_kernel(draft, "reduce", PARAMETERS, body)
    launch(draft, kernel, "blocks", "BLOCK", f"{source.pointer}, {sums.pointer}, n", shared_bytes)
    download(draft, sums)


def normalisation(draft):
    threads = add_blocks(draft)
    declaration, shared_bytes = shared_array(draft, "partial")
    launch_mapping(draft, "normalise", f"""{declaration}
        __shared__ T total;
        {INDICES}
        partial[t] = {LOAD};
        {barrier(draft)}
        for (int s = {threads} / 2; s > 0; s >>= 1) {{
            {guard_then_barrier(draft, "t < s", "partial[t] += partial[t + s];", Fault.NO_CLOSING_BARRIER)}
        }}
        {draft.pick("if (t == 0) ", "")}total = partial[0] + 1;
        __syncthreads();
        if (i < n) out[i] = in[i] / total;""", shared_bytes)


def single_buffer_scan(draft):
    threads = add_blocks(draft)
    declaration, shared_bytes = shared_array(draft, "sums")
    if draft.chance(0.5):
        read = f"T left = 0;\n{guard_then_barrier(draft, 't >= offset', 'left = sums[t - offset];')}"
        write = "sums[t] += left;"
    else:
        read = f"T left;\nif (t >= offset) left = sums[t - offset];\n{barrier(draft)}"
        write = "if (t >= offset) sums[t] += left;"
    launch_mapping(draft, "scan", f"""{declaration}
        {INDICES}
        sums[t] = {LOAD};
        {barrier(draft)}
        for (int offset = 1; offset < {threads}; offset *= 2) {{
            {read}
            {write}
            {barrier(draft, Fault.NO_CLOSING_BARRIER)}
        }}
        if (i < n) out[i] = sums[t];""", shared_bytes)


def double_buffer_scan(draft):
    threads = add_blocks(draft)
    if draft.chance(0.5):
        declaration, shared_bytes, place = "__shared__ T sums[2][BLOCK];", None, "sums[{}][{}]".format
    else:
        declaration, shared_bytes = shared_array(draft, "sums", "2 * BLOCK")
        place = f"sums[{{}} * {threads} + {{}}]".format
    launch_mapping(draft, "scan", f"""{declaration}
        {INDICES}
        int to = 0;
        {place("to", "t")} = {LOAD};
        {barrier(draft)}
        for (int offset = 1; offset < {threads}; offset *= 2) {{
            int from = to;
            to = {draft.pick("1 - to", "to ^ 1")};
            if (t >= offset) {place("to", "t")} = {place("from", "t")} + {place("from", "t - offset")};
            else {place("to", "t")} = {place("from", "t")};
            {barrier(draft, Fault.NO_CLOSING_BARRIER)}
        }}
        if (i < n) out[i] = {place("to", "t")};""", shared_bytes)


def work_efficient_scan(draft):
    threads = add_blocks(draft)
    declaration, shared_bytes = shared_array(draft, "sums")
    launch_mapping(draft, "scan", f"""{declaration}
        {INDICES}
        sums[t] = {LOAD};
        for (int s = 1; s < {threads}; s *= 2) {{
            {barrier(draft)}
            int k = (t + 1) * 2 * s - 1;
            if (k < {threads}) sums[k] += sums[k - s];
        }}
        for (int s = {threads} / 4; s > 0; s /= 2) {{
            {barrier(draft)}
            int k = (t + 1) * 2 * s - 1;
            if (k + s < {threads}) sums[k + s] += sums[k];
        }}
        {barrier(draft)}
        if (i < n) out[i] = sums[t];""", shared_bytes)


WORKLOADS = (reduction, reduction, reduction, normalisation, single_buffer_scan, double_buffer_scan,
             work_efficient_scan)
