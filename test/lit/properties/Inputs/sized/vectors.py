"""Programs that work through n items one by one."""

from .buffers import clear, device_array, download, input_array, upload
from .faults import Fault
from .launches import (
    THREAD_INDEX,
    add_length,
    any_block,
    choose_block,
    define_kernel,
    guarded,
    launch,
    launch_covering,
    rounded_up,
)

PARAMETERS = "const T *x, T *y, int n"


def update(draft):
    return draft.pick("y[i] = 2 * x[i] + y[i];", "y[i] = x[i] * x[i];", "y[i] += x[i];",
                      "T value = x[i];\ny[i] = value > 0 ? value : 0;")


def declare_index(draft):
    return f"{draft.pick('int', 'int', 'const int', 'unsigned', 'size_t')} i = {THREAD_INDEX};"


def operands(draft):
    x, y = input_array(draft, "x", "n"), input_array(draft, "y", "n")
    return y, f"{x.pointer}, {y.pointer}, n"


def guarded_map(draft):
    add_length(draft)
    block = any_block(draft)
    y, arguments = operands(draft)
    body = declare_index(draft) + "\n" + guarded(draft, {"i": "n"}, update(draft))
    kernel = define_kernel(draft, "combine", PARAMETERS, body)
    repeats = draft.chance(0.3)
    if repeats:
        draft.add_size("steps", (1, 3), (2,))
        draft.add("for (int step = 0; step < steps; ++step) {")
    launch_covering(draft, kernel, "n", block, arguments)
    if repeats:
        draft.add("}")
    if draft.chance(0.4):
        body = declare_index(draft) + "\n" + guarded(draft, {"i": "n"}, "y[i] *= factor;")
        scale = define_kernel(draft, "scale", "T *y, T factor, int n", body)
        launch_covering(draft, scale, "n", block, f"{y.pointer}, ({draft.element})3, n")
    download(draft, y)


def map_along_y(draft):
    add_length(draft)
    choose_block(draft, "any constant")
    y, arguments = operands(draft)
    draft.add(f"int blocks = {rounded_up(draft, 'n', 'BLOCK_SIZE')};")
    if draft.plant(Fault.GROWING_GRID_Y):
        # An upper limit could keep the grid legal.
        draft.refusals.clear()
        index, grid = "blockIdx.y * blockDim.x + threadIdx.x", "1, blocks"
    else:
        index = "(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x"
        grid = "std::min(blocks, 65535), (blocks + 65534) / 65535"
    draft.add(f"dim3 grid({grid});")
    kernel = define_kernel(draft, "combine", PARAMETERS, f"int i = {index};\n" + guarded(draft, {"i": "n"}, update(draft)))
    launch(draft, kernel, "grid", "BLOCK_SIZE", arguments)
    download(draft, y)


def grid_stride_map(draft):
    add_length(draft)
    block = any_block(draft)
    y, arguments = operands(draft)
    below = draft.either("<", Fault.GUARD_OFF_BY_ONE, "<=")
    kernel = define_kernel(draft, "combine", PARAMETERS, f"""
        for (int i = {THREAD_INDEX}; i {below} n; i += blockDim.x * gridDim.x) {{
            {update(draft)}
        }}""")
    needed = rounded_up(draft, "n", block.threads)
    blocks = draft.pick("256", f"std::min<int>({needed}, 1024)", f"std::max<int>(1, n / {block.threads})", needed)
    draft.add(f"int blocks = {blocks};")
    launch(draft, kernel, "blocks", block.threads, arguments)
    download(draft, y)


def coarsened_map(draft):
    add_length(draft)
    block = choose_block(draft, "any constant", "by range")
    draft.constant("ITEMS", draft.pick(2, 4, 8))
    y, arguments = operands(draft)
    index = draft.pick("(blockIdx.x * ITEMS + k) * blockDim.x + threadIdx.x", f"({THREAD_INDEX}) * ITEMS + k")
    kernel = define_kernel(draft, "combine", PARAMETERS, f"""
        for (int k = 0; k < ITEMS; ++k) {{
            int i = {index};
            {guarded(draft, {"i": "n"}, update(draft))}
        }}""")
    launch(draft, kernel, rounded_up(draft, "n", f"{block.threads} * ITEMS"), block.threads, arguments)
    download(draft, y)


def unguarded_kernel(draft):
    return define_kernel(draft, "combine", "const T *x, T *y", declare_index(draft) + "\n" + update(draft))


def padded_map(draft):
    add_length(draft)
    block = any_block(draft)
    draft.add(f"int blocks = {rounded_up(draft, 'n', block.threads)};", f"int padded = blocks * {block.threads};")
    x = device_array(draft, "x", draft.either("padded", Fault.NO_TAIL_GUARD, "n"))
    y = device_array(draft, "y", draft.either("padded", Fault.NO_TAIL_GUARD, "n"))
    clear(draft, y)
    upload(draft, x, "n")
    launch(draft, unguarded_kernel(draft), "blocks", block.threads, f"{x.pointer}, {y.pointer}")
    download(draft, y, "n")


def whole_blocks_map(draft):
    add_length(draft)
    block = choose_block(draft, "any constant")
    # The wrong check lets in sizes that end in half a block.
    multiple = draft.either(draft.pick("BLOCK_SIZE", str(block.most)), Fault.NO_TAIL_GUARD, "32")
    draft.refuse(draft.pick(f"n % {multiple} != 0", f"n % {multiple}", f"n / {multiple} * {multiple} != n"))
    blocks = rounded_up(draft, "n", "BLOCK_SIZE")
    if multiple != "32":
        blocks = draft.pick(blocks, "n / BLOCK_SIZE")
    x, y = input_array(draft, "x", "n"), input_array(draft, "y", "n")
    launch(draft, unguarded_kernel(draft), blocks, "BLOCK_SIZE", f"{x.pointer}, {y.pointer}")
    download(draft, y)


def map_with_remainder(draft):
    add_length(draft)
    block = any_block(draft)
    x, y = input_array(draft, "x", "n"), input_array(draft, "y", "n")
    kernel = unguarded_kernel(draft)
    draft.add(f"int blocks = n / {block.threads};", f"int done = blocks * {block.threads};", "if (blocks > 0) {")
    launch(draft, kernel, "blocks", block.threads, f"{x.pointer}, {y.pointer}")
    draft.add("}", draft.pick("if (done < n) {", f"if (n % {block.threads} != 0) {{"))
    rest = draft.either("n - done", Fault.NO_TAIL_GUARD, block.threads)
    launch(draft, kernel, "1", rest, f"{x.pointer} + done, {y.pointer} + done")
    draft.add("}")
    download(draft, y)


def float4_map(draft):
    add_length(draft)
    block = choose_block(draft, "any constant", "doubled")
    tail = draft.pick("refused", "padded", "scalar")
    count = "n"
    if tail == "refused":
        draft.refuse(draft.pick("n % 4 != 0", "(n & 3) != 0"))
    elif tail == "padded":
        draft.add(f"int padded = {draft.pick('(n + 3) / 4 * 4', '(n + 3) & ~3')};")
        count = "padded"
    x = input_array(draft, "x", count, "float")
    vector = draft.pick("reinterpret_cast<float4 *>(x)[i]", "((float4 *)x)[i]", "*(float4 *)(x + 4 * i)")
    body = f"float4 v = {vector};\nv.x *= 2; v.y *= 2; v.z *= 2; v.w *= 2;\n{vector} = v;"
    if tail == "scalar":
        whole = draft.either("4 * i + 3 < n", Fault.NO_TAIL_GUARD, "4 * i < n")
        body = f"if ({whole}) {{\n{body}\n}} else {{\nfor (int k = 4 * i; k < n; ++k) x[k] *= 2;\n}}"
    else:
        body = guarded(draft, {"i": "n / 4"}, body)
    kernel = define_kernel(draft, "twice", "float *x, int n", f"int i = {THREAD_INDEX};\n{body}")
    draft.add("int vectors = (n + 3) / 4;")
    launch_covering(draft, kernel, "vectors", block, f"{x.pointer}, {count}")
    download(draft, x, "n")


def carved_scratch(draft):
    add_length(draft)
    block = any_block(draft)
    wide, alignment, store = draft.pick(("double", 8, "first[i] * 0.5"),
                                        ("float4", 16, "make_float4(first[i], 0, 0, 0)"))
    narrow = draft.pick("int", "float")
    remedy = draft.either(draft.pick("rounded", "rounded", "wide first", "refused"), Fault.ODD_CARVING, None)
    narrow_bytes = f"n * sizeof({narrow})"
    if remedy == "rounded":
        unit = draft.pick(alignment, 256)
        narrow_bytes = draft.pick(f"({narrow_bytes} + {unit - 1}) / {unit} * {unit}",
                                  f"({narrow_bytes} + {unit - 1}) & ~(size_t){unit - 1}")
    elif remedy == "refused":
        draft.refuse(f"n % {alignment // 4} != 0")
    draft.add(f"size_t firstBytes = {narrow_bytes};", f"size_t secondBytes = n * sizeof({wide});", "char *scratch;")
    total = draft.either("firstBytes + secondBytes", Fault.ELEMENTS_FOR_BYTES, "firstBytes + n")
    draft.call(f"cudaMalloc(&scratch, {total})")
    draft.cleanup.append("cudaFree(scratch);")
    if remedy == "wide first":
        first, second = "scratch + secondBytes", "scratch"
    else:
        first, second = "scratch", "scratch + firstBytes"
        if remedy != "rounded":
            second = draft.pick(second, "first + n")
    draft.add(f"{narrow} *first = ({narrow} *)({first});", f"{wide} *second = reinterpret_cast<{wide} *>({second});")
    draft.call(f"cudaMemset(first, 0, {draft.either('firstBytes', Fault.LONG_MEMSET, '2 * secondBytes')})")
    body = declare_index(draft) + "\n" + guarded(draft, {"i": "n"}, f"second[i] = {store};")
    kernel = define_kernel(draft, "widen", f"const {narrow} *first, {wide} *second, int n", body)
    launch_covering(draft, kernel, "n", block, "first, second, n")


WORKLOADS = (guarded_map, guarded_map, map_along_y, grid_stride_map, coarsened_map, padded_map, whole_blocks_map,
             map_with_remainder, float4_map, carved_scratch)
