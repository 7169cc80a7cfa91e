"""Programs that work on rows and columns."""

from .buffers import device_array, download, host_array, input_array
from .faults import Fault
from .launches import add_length, define_kernel, guarded, launch, rounded_up

SIDES = (1, 2, 3, 16, 17, 100, 1024, 1025, 50000)
COORDINATES = "int col = blockIdx.x * blockDim.x + threadIdx.x;\nint row = blockIdx.y * blockDim.y + threadIdx.y;\n"
INSIDE = {"row": "rows", "col": "cols"}


def add_sides(draft):
    """Returns the cast that products of the sides need: none if main keeps them small."""
    for name in ("rows", "cols"):
        draft.add_size(name, SIDES, (100, 480, 1024))
    if draft.chance(0.5):
        return "(size_t)"
    most = draft.pick(4096, 16384)
    draft.refuse(f"rows > {most} || cols > {most}")
    return ""


def declare_count(draft, cast):
    if cast:
        cast = draft.either(cast, Fault.INT_COUNT, "")
        draft.add(f"size_t count = {cast}rows * cols;")
    else:
        draft.add(f"{draft.pick('int', 'size_t')} count = rows * cols;")


def index_cast(draft, cast):
    return cast and draft.either(cast, Fault.INT_INDEX, "")


def launch_tiles(draft, kernel, arguments, shape=None):
    width, height = shape or draft.pick((16, 16), (32, 8), (8, 8), (32, 4))
    draft.add(f"dim3 block({width}, {height});",
              f"dim3 grid({rounded_up(draft, 'cols', 'block.x')}, {rounded_up(draft, 'rows', 'block.y')});")
    launch(draft, kernel, *draft.either(("grid", "block"), Fault.SWAPPED_SHAPE, ("block", "grid")), arguments)


def image_filter(draft):
    cast = add_sides(draft)
    declare_count(draft, cast)
    source, result = input_array(draft, "in", "count"), device_array(draft, "out", "count")
    index = f"{'size_t' if cast else 'int'} i = {index_cast(draft, cast)}row * cols + col;\n"
    if draft.chance(0.5):
        body = guarded(draft, INSIDE, index + "out[i] = 255 - in[i];")
    else:
        vertical = draft.either("row > 0 && row < rows - 1", Fault.UNGUARDED_NEIGHBOUR, "row > 0 && row < rows",
                                "row < rows - 1")
        body = f"""if (col > 0 && col < cols - 1 && {vertical}) {{
            {index}out[i] = in[i - 1] + in[i + 1] + in[i - cols] + in[i + cols] - 4 * in[i];
        }}"""
    kernel = define_kernel(draft, "filter", "const T *in, T *out, int rows, int cols", COORDINATES + body)
    launch_tiles(draft, kernel, f"{source.pointer}, {result.pointer}, rows, cols")
    download(draft, result)


def transpose(draft):
    cast = add_sides(draft)
    declare_count(draft, cast)
    side = draft.pick(8, 16)
    draft.constant("TILE", side)
    source, result = input_array(draft, "in", "count"), device_array(draft, "out", "count")
    load = f"tile[threadIdx.y][threadIdx.x] = in[{index_cast(draft, cast)}row * cols + col];"
    store = f"out[{cast}outRow * rows + outCol] = tile[threadIdx.x][threadIdx.y];"
    kernel = define_kernel(draft, "transpose", "const T *in, T *out, int rows, int cols", f"""
        __shared__ T tile[TILE][TILE + 1];
        {COORDINATES}if (row < rows && col < cols) {load}
        __syncthreads();
        int outCol = blockIdx.y * blockDim.y + threadIdx.x;
        int outRow = blockIdx.x * blockDim.x + threadIdx.y;
        {guarded(draft, {"outRow": "cols", "outCol": "rows"}, store)}""")
    shape = draft.either(("TILE", "TILE"), Fault.SMALL_SHARED_ARRAY, (2 * side, 2 * side))
    launch_tiles(draft, kernel, f"{source.pointer}, {result.pointer}, rows, cols", shape)
    download(draft, result)


def pitched_image(draft):
    declare_count(draft, add_sides(draft))
    element = draft.element
    host = host_array(draft, "image", "count", element, filled=True)
    draft.add(f"size_t rowBytes = cols * sizeof({element});", f"{element} *d_image;", "size_t pitch;")
    draft.call(f"cudaMallocPitch(&d_image, &pitch, {draft.either('rowBytes', Fault.ELEMENTS_FOR_BYTES, 'cols')}, rows)")
    draft.cleanup.append("cudaFree(d_image);")

    def host_pitch_and_extent():
        return draft.either(("rowBytes", "rowBytes, rows"), Fault.LONG_2D_COPY, ("pitch", "rowBytes, rows"),
                            ("rowBytes", "rowBytes, cols"), ("rowBytes", "pitch, rows"),
                            ("rowBytes", "rowBytes, rows + 1"))

    host_pitch, extent = host_pitch_and_extent()
    draft.call(f"cudaMemcpy2D(d_image, pitch, {host}, {host_pitch}, {extent}, cudaMemcpyHostToDevice)")
    body = guarded(draft, INSIDE, "T *line = (T *)((char *)image + row * pitch);\nline[col] += 1;")
    kernel = define_kernel(draft, "brighten", "T *image, size_t pitch, int rows, int cols", COORDINATES + body)
    launch_tiles(draft, kernel, "d_image, pitch, rows, cols")
    host_pitch, extent = host_pitch_and_extent()
    draft.call(f"cudaMemcpy2D({host}, {host_pitch}, d_image, pitch, {extent}, cudaMemcpyDeviceToHost)")


def padded_rows(draft):
    cast = add_sides(draft)
    if draft.chance(0.3):
        draft.refuse("cols % 4 != 0")
        stride = draft.either("cols + 4", Fault.ODD_ROW_STRIDE, "cols + 1", "cols + 2")
    else:
        stride = draft.either(draft.pick("(cols + 3) / 4 * 4", "(cols + 31) & ~31"), Fault.ODD_ROW_STRIDE,
                              "cols + 4", "(cols + 1) / 2 * 2")
    draft.add(f"int stride = {stride};")
    matrix = device_array(draft, "matrix", f"{cast}rows * stride", "float")
    host = host_array(draft, "matrix", f"{cast}rows * cols", "float", filled=True)
    width = draft.either("cols", Fault.LONG_2D_COPY, "stride")
    draft.call(f"cudaMemcpy2D({matrix.pointer}, stride * sizeof(float), {host}, {width} * sizeof(float), "
               f"{width} * sizeof(float), rows, cudaMemcpyHostToDevice)")
    sums = device_array(draft, "sums", "rows", "float")
    kernel = define_kernel(draft, "sumRows", "const float *matrix, float *sums, int cols, int stride", f"""
        int row = blockIdx.x;
        const float4 *line = reinterpret_cast<const float4 *>(matrix + {index_cast(draft, cast)}row * stride);
        float sum = 0;
        for (int k = threadIdx.x; k < cols / 4; k += blockDim.x) {{
            float4 v = line[k];
            sum += v.x + v.y + v.z + v.w;
        }}
        atomicAdd(&sums[row], sum);""")
    launch(draft, kernel, "rows", draft.pick("32", "128"), f"{matrix.pointer}, {sums.pointer}, cols, stride")
    download(draft, sums)


def matrix_product(draft):
    cast = add_sides(draft)
    draft.add_size("depth", (1, 5), (8,))
    declare_count(draft, cast)
    left, right = input_array(draft, "a", "(size_t)rows * depth"), input_array(draft, "b", "(size_t)depth * cols")
    result = device_array(draft, "c", "count")
    body = guarded(draft, INSIDE, f"""T sum = 0;
        for (int k = 0; k < depth; ++k) sum += a[(size_t)row * depth + k] * b[(size_t)k * cols + col];
        c[{index_cast(draft, cast)}row * cols + col] = sum;""")
    kernel = define_kernel(draft, "multiply", "const T *a, const T *b, T *c, int rows, int cols, int depth",
                           COORDINATES + body)
    launch_tiles(draft, kernel, f"{left.pointer}, {right.pointer}, {result.pointer}, rows, cols, depth", (8, 8))
    download(draft, result)


def batch_of_rows(draft):
    """Each of n rows has a fixed width, and a row of blocks to itself."""
    add_length(draft)
    draft.constant("FEATURES", draft.pick(64, 200, 256))
    data, bias = input_array(draft, "data", "(size_t)n * FEATURES"), input_array(draft, "bias", "FEATURES")
    remedy = draft.either(draft.pick("rows in x", "refused", "chunks"), Fault.GROWING_GRID_Y, None)
    row_axis, column_axis = "xy" if remedy == "rows in x" else "yx"
    kernel = define_kernel(draft, "addBias", "T *data, const T *bias", f"""size_t row = blockIdx.{row_axis};
        int col = blockIdx.{column_axis} * blockDim.x + threadIdx.x;
        if (col < FEATURES) data[row * FEATURES + col] += bias[col];""")
    across = rounded_up(draft, "FEATURES", "64")
    if remedy == "chunks":
        draft.add("for (size_t first = 0; first < n; first += 65535) {",
                  f"dim3 grid({across}, std::min<size_t>(n - first, 65535));")
        launch(draft, kernel, "grid", "64", f"{data.pointer} + first * FEATURES, {bias.pointer}")
        draft.add("}")
        draft.refuse("n > (1 << 20)")
    else:
        if remedy == "refused":
            draft.refuse("n > 65535")
        draft.add(f"dim3 grid(n, {across});" if remedy == "rows in x" else f"dim3 grid({across}, n);")
        launch(draft, kernel, "grid", "64", f"{data.pointer}, {bias.pointer}")
    download(draft, data)


WORKLOADS = (image_filter, transpose, pitched_image, padded_rows, matrix_product, batch_of_rows)
