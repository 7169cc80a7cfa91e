"""Programs that stage tiles in shared memory: transposes, products and stencils."""

from sized.buffers import device_array, download
from sized.launches import define_kernel, launch, rounded_up

from .faults import Fault
from .parts import (
    INDICES,
    PARAMETERS,
    add_blocks,
    add_size,
    barrier,
    guard_then_barrier,
    input_array,
    launch_mapping,
    local_sum,
    shared_array,
)

PLACE = """int tx = threadIdx.x, ty = threadIdx.y;
    int column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;"""


def add_tiles(draft, width, height):
    draft.constant("TILE", draft.pick(8, 16))
    draft.add("dim3 block(TILE, TILE);",
              f"dim3 grid({rounded_up(draft, width, 'TILE')}, {rounded_up(draft, height, 'TILE')});")


def transpose(draft):
    add_size(draft, "width", (5,), (20, 32, 40))
    add_size(draft, "height", (16,), (24, 32))
    add_tiles(draft, "width", "height")
    load = "tile[ty][tx] = in[row * width + column];"
    inside = "x < height && y < width"
    store = draft.pick(f"if ({inside}) out[y * height + x] = tile[tx][ty];",
                       f"T v = tile[tx][ty];\nif ({inside}) out[y * height + x] = v;")
    kernel = define_kernel(draft, "transpose", "const T *in, T *out, int width, int height", f"""
        __shared__ T tile[TILE][{draft.pick("TILE", "TILE + 1")}];
        {PLACE}
        if (column < width && row < height) {load}
        {barrier(draft)}
        int x = blockIdx.y * TILE + tx, y = blockIdx.x * TILE + ty;
        {store}""")
    source, target = input_array(draft, "in", "width * height"), device_array(draft, "out", "width * height")
    launch(draft, kernel, "grid", "block", f"{source.pointer}, {target.pointer}, width, height")
    download(draft, target)


def product(draft):
    # No usual size is a multiple of a tile, so that some threads lie outside the matrix.
    add_size(draft, "n", (3, 16), (18, 20, 28))
    add_tiles(draft, "n", "n")
    multiply = "for (int k = 0; k < TILE; ++k) sum += left[ty][k] * right[k][tx];"
    if draft.plant(Fault.CONDITIONAL_BARRIER):
        step = f"if (row < n && column < n) {{\n{multiply}\n__syncthreads();\n}}"
    else:
        step = f"{multiply}\n{barrier(draft, Fault.NO_CLOSING_BARRIER)}"
    kernel = define_kernel(draft, "multiply", "const T *a, const T *b, T *c, int n", f"""
        __shared__ T left[TILE][TILE];
        __shared__ T right[TILE][TILE];
        {PLACE}
        {local_sum(draft)}
        for (int start = 0; start < n; start += TILE) {{
            left[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
            right[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0;
            {barrier(draft)}
            {step}
        }}
        if (row < n && column < n) c[row * n + column] = sum;""")
    left, right = input_array(draft, "a", "n * n"), input_array(draft, "b", "n * n")
    result = device_array(draft, "c", "n * n")
    launch(draft, kernel, "grid", "block", f"{left.pointer}, {right.pointer}, {result.pointer}, n")
    download(draft, result)


def launch_stencil(draft, body, shared_bytes=None):
    if not draft.plant(Fault.IN_PLACE_STENCIL):
        launch_mapping(draft, "smooth", body, shared_bytes)
        return
    data = input_array(draft, "data", "n")
    if draft.chance(0.5):
        parameters, arguments = PARAMETERS, f"{data.pointer}, {data.pointer}, n"
    else:
        parameters, arguments = "T *data, int n", f"{data.pointer}, n"
        body = body.replace("in[", "data[").replace("out[", "data[")
    launch(draft, define_kernel(draft, "smooth", parameters, body), "blocks", "BLOCK", arguments, shared_bytes)
    download(draft, data)


def halo_stencil(draft):
    threads = add_blocks(draft)
    draft.constant("RADIUS", draft.pick(1, 2, 4))
    declaration, shared_bytes = shared_array(draft, "tile", "BLOCK + 2 * RADIUS")
    load = draft.pick(f"""tile[t + RADIUS] = i < n ? in[i] : 0;
        if (t < RADIUS) {{
            tile[t] = i >= RADIUS && i - RADIUS < n ? in[i - RADIUS] : 0;
            tile[t + RADIUS + {threads}] = i + {threads} < n ? in[i + {threads}] : 0;
        }}""", f"""for (int k = t; k < {threads} + 2 * RADIUS; k += {threads}) {{
            int source = i - t + k - RADIUS;
            tile[k] = in[min(max(source, 0), n - 1)];
        }}""")
    launch_stencil(draft, f"""{declaration}
        {INDICES}
        {load}
        {barrier(draft)}
        if (i >= n) return;
        {local_sum(draft)}
        for (int k = -RADIUS; k <= RADIUS; ++k) sum += tile[t + RADIUS + k];
        out[i] = sum / (2 * RADIUS + 1);""", shared_bytes)


def direct_stencil(draft):
    add_blocks(draft)
    launch_stencil(draft, f"""{INDICES}
        if (i >= n) return;
        if (i == 0 || i == n - 1) out[i] = in[i];
        else out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;""")


def relaxation(draft):
    threads = add_blocks(draft)
    declaration, shared_bytes = shared_array(draft, "tile")
    average = "next = (tile[t - 1] + tile[t + 1]) / 2;"
    launch_mapping(draft, "relax", f"""{declaration}
        {INDICES}
        tile[t] = i < n ? in[i] : 0;
        {barrier(draft)}
        for (int step = 0; step < {draft.pick(2, 3, 5)}; ++step) {{
            T next = tile[t];
            {guard_then_barrier(draft, f"t > 0 && t < {threads} - 1", average)}
            tile[t] = next;
            {barrier(draft, Fault.NO_CLOSING_BARRIER)}
        }}
        if (i < n) out[i] = tile[t];""", shared_bytes)


WORKLOADS = (transpose, product, halo_stencil, direct_stencil, relaxation)
