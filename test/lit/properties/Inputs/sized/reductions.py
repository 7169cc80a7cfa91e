"""Programs that sum within blocks, in shared memory."""

from .buffers import clear, device_array, download, input_array
from .faults import Fault
from .launches import (
    THREAD_INDEX,
    add_length,
    choose_block,
    define_kernel,
    launch,
    rounded_up,
    with_element,
)

PARAMETERS = "const T *in, T *out, int n"


def block_sum(draft, threads, store):
    below = draft.either("<", Fault.GUARD_OFF_BY_ONE, "<=")
    load = draft.pick(f"partial[t] = i {below} n ? in[i] : 0;",
                      f"T sum = 0;\nfor (; i {below} n; i += {threads} * gridDim.x) sum += in[i];\npartial[t] = sum;")
    steps, condition = draft.pick((f"int s = {threads} / 2; s > 0; s >>= 1", "t < s"),
                                  (f"int s = 1; s < {threads}; s *= 2", "t % (2 * s) == 0"))
    return f"""int t = threadIdx.x;
        int i = {THREAD_INDEX};
        {draft.either(load, Fault.NO_TAIL_GUARD, "partial[t] = in[i];")}
        __syncthreads();
        for ({steps}) {{
            if ({condition}) partial[t] += partial[t + s];
            __syncthreads();
        }}
        if (t == 0) {store}"""


def reduction(draft):
    add_length(draft)
    block = choose_block(draft, "constant", "doubled", "by range", "argument")
    if draft.chance(0.5):
        declaration = "extern __shared__ T partial[];"
        size = f"sizeof({draft.element})"
        shared_bytes = draft.either(f"{block.threads} * {size}", Fault.SMALL_DYNAMIC_SHARED, f"(size_t){block.threads}",
                                    f"{block.threads} / 2 * {size}")
    else:
        draft.constant("MAX_THREADS", draft.either(block.most, Fault.SMALL_SHARED_ARRAY, block.most // 2))
        declaration, shared_bytes = "__shared__ T partial[MAX_THREADS];", None
    # Old targets have no atomic sum of doubles.
    is_atomic = draft.element != "double" and draft.chance(0.4)
    store = "atomicAdd(out, partial[0]);" if is_atomic else "out[blockIdx.x] = partial[0];"
    kernel = define_kernel(draft, "reduce", PARAMETERS, declaration + "\n" + block_sum(draft, "blockDim.x", store))
    draft.add(f"int blocks = {rounded_up(draft, 'n', block.threads)};")
    source, sums = input_array(draft, "in", "n"), device_array(draft, "sums", "1" if is_atomic else "blocks")
    if is_atomic:
        clear(draft, sums)
    launch(draft, kernel, "blocks", block.threads, f"{source.pointer}, {sums.pointer}, n", shared_bytes)
    if not is_atomic and draft.chance(0.5):
        draft.add(f"int groups = {rounded_up(draft, 'blocks', block.threads)};")
        totals = device_array(draft, "totals", "groups")
        launch(draft, kernel, "groups", block.threads, f"{sums.pointer}, {totals.pointer}, blocks", shared_bytes)
        sums = totals
    download(draft, sums)


def switched_reduction(draft):
    add_length(draft)
    block = choose_block(draft, "doubled", "by range", "argument")
    body = block_sum(draft, "THREADS", "out[blockIdx.x] = partial[0];")
    draft.define(with_element(draft, f"""template <int THREADS>
        __global__ void reduce({PARAMETERS}) {{
            __shared__ T partial[THREADS];
            {body}
        }}"""))
    draft.add(f"int blocks = {rounded_up(draft, 'n', 'threads')};")
    source, sums = input_array(draft, "in", "n"), device_array(draft, "sums", "blocks")
    draft.add("switch (threads) {")
    for threads in (size for size in (32, 64, 128, 256, 512, 1024) if size <= block.most):
        instance = draft.either(threads, Fault.SMALL_SHARED_ARRAY, threads // 2) if threads == block.most else threads
        draft.add(f"case {threads}: reduce<{instance}><<<blocks, threads>>>({source.pointer}, {sums.pointer}, n); break;")
    draft.add("}")
    download(draft, sums)


WORKLOADS = (reduction, reduction, switched_reduction)
