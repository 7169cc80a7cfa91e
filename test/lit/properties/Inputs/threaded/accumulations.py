"""Programs in which many threads add to, store to or read one word."""

from sized.buffers import clear, device_array, download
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


def launch_accumulating(draft, name, body, count, shared_bytes=None):
    kernel = define_kernel(draft, name, PARAMETERS, body)
    source, sums = input_array(draft, "in", "n"), zeroed_array(draft, "out", count)
    is_repeated = draft.chance(0.25)
    draft.add("for (int pass = 0; pass < 2; ++pass) {" if is_repeated else "")
    launch(draft, kernel, "blocks", "BLOCK", f"{source.pointer}, {sums.pointer}, n", shared_bytes)
    draft.add("}" if is_repeated else "")
    download(draft, sums)


def shared_histogram(draft):
    threads = add_blocks(draft)
    draft.constant("BINS", draft.pick(8, 16, 32))
    declaration, shared_bytes = shared_array(draft, "counts", "BINS")
    each_bin, index = draft.pick(("if (t < BINS)", "t"), (f"for (int b = t; b < BINS; b += {threads})", "b"))
    if draft.plant(Fault.UNSET_SHARED_SUM):
        zero = draft.pick("", "__syncthreads();")
    elif index == "t":
        zero = guard_then_barrier(draft, "t < BINS", "counts[t] = 0;")
    else:
        zero = f"{each_bin} counts[b] = 0;\n{barrier(draft)}"
    each_item, item = draft.pick(("if (i < n)", "i"), (GRID_STRIDE, "j"))
    launch_accumulating(draft, "histogram", f"""{declaration}
        {INDICES}
        {zero}
        {each_item} {{
            int bin = (int)in[{item}] % BINS;
            {add_to(draft, "counts[bin]", "1", Fault.PLAIN_SHARED_SUM)}
        }}
        {barrier(draft)}
        {each_bin} {add_to(draft, f"out[{index}]", f"counts[{index}]", Fault.PLAIN_GLOBAL_SUM)}""", "BINS", shared_bytes)


def block_total(draft):
    add_blocks(draft)
    zero = "" if draft.plant(Fault.UNSET_SHARED_SUM) else (
        guard_then_barrier(draft, "t == 0", "total = 0;") if draft.chance(0.7) else f"total = 0;\n{barrier(draft)}")
    launch_accumulating(draft, "sumAll", f"""__shared__ T total;
        {INDICES}
        {zero}
        {draft.pick("if (i >= n) return;", "")}
        {local_sum(draft)}
        {GRID_STRIDE} sum += in[j] * in[j];
        {add_to(draft, "total", "sum", Fault.PLAIN_SHARED_SUM)}
        {barrier(draft)}
        if (t == 0) {add_to(draft, "out[0]", "total", Fault.PLAIN_GLOBAL_SUM)}""", "1")


def global_accumulation(draft):
    add_blocks(draft)
    place, term, count = draft.pick(("out[0]", "in[i]", "1"), ("out[i % 16]", "in[i]", "16"),
                                    ("out[blockIdx.x]", "in[i]", "blocks"), ("out[t]", "in[i]", "BLOCK"),
                                    ("out[i / 4]", "in[i]", "n"), ("out[(int)in[i] % 8]", "1", "8"),
                                    ("out[i]", "2 * in[i]", "n"))
    is_private = place == "out[i]"
    update = f"{place} += {term};" if is_private else add_to(draft, place, term, Fault.PLAIN_GLOBAL_SUM)
    guard = draft.pick("if (i < n) ", "if (i >= n) return;\n")
    launch_accumulating(draft, "accumulate", f"{INDICES}\n{guard}{update}", count)


def flag(draft):
    add_blocks(draft)
    place, count = draft.pick(("out[0]", "1"), ("*out", "1"), ("out[blockIdx.x]", "blocks"))
    value = draft.either(draft.pick("1", "n", "in[0]"), Fault.DIFFERENT_VALUES, "i", "in[i]", "t")
    condition = draft.pick("i < n", "i < n && in[i] > 3") if value == "in[i]" else "i < n && in[i] > 3"
    kernel = define_kernel(draft, "mark", PARAMETERS, f"{INDICES}\nif ({condition}) {place} = {value};")
    source, flags = input_array(draft, "in", "n"), device_array(draft, "flags", count)
    # The data always raises the flag, so a run would not miss this memset.
    clear(draft, flags)
    launch(draft, kernel, "blocks", "BLOCK", f"{source.pointer}, {flags.pointer}, n")
    download(draft, flags)


def broadcast(draft):
    threads = add_blocks(draft)
    first = f"in[blockIdx.x * {threads}]"
    leaves_early = draft.chance(0.4)
    if draft.plant(Fault.DIFFERENT_VALUES):
        share = f"{'' if leaves_early else 'if (i < n) '}base = in[i];\n__syncthreads();"
    else:
        share = (f"if (t == 0) base = {first};\n{barrier(draft)}" if draft.chance(0.6) else
                 f"base = {first};\n{draft.pick('__syncthreads();', '')}")
    launch_mapping(draft, "shift", f"""__shared__ T base;
        {INDICES}
        {"if (i >= n) return;" if leaves_early else ""}
        {share}
        {"" if leaves_early else "if (i < n) "}out[i] = in[i] + base;""")


def repeated_broadcast(draft):
    add_blocks(draft)
    launch_mapping(draft, "weigh", f"""__shared__ T weight;
        {INDICES}
        {local_sum(draft)}
        for (int k = 0; k < 4 && k < n; ++k) {{
            {guard_then_barrier(draft, "t == 0", "weight = in[k];")}
            if (i < n) sum += weight * in[i];
            {barrier(draft, Fault.NO_CLOSING_BARRIER)}
        }}
        if (i < n) out[i] = sum;""")


def padded_scaling(draft):
    """The padding is never set, and what is loaded from it is discarded."""
    add_blocks(draft)
    keep = draft.pick("if (i < n) out[i] = 2 * v;", "if (i >= n) return;\nout[i] = 2 * v;", "out[i] = i < n ? v : 0;")
    kernel = define_kernel(draft, "scale", PARAMETERS, f"{INDICES}\nT v = in[i];\n{keep}")
    source, target = input_array(draft, "in", "n", "blocks * BLOCK"), device_array(draft, "out", "blocks * BLOCK")
    launch(draft, kernel, "blocks", "BLOCK", f"{source.pointer}, {target.pointer}, n")
    download(draft, target, "n")


WORKLOADS = (shared_histogram, shared_histogram, block_total, global_accumulation, flag, broadcast, repeated_broadcast,
             padded_scaling)
