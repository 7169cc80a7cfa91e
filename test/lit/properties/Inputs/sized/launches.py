"""Kernel definitions, block sizes, guards and launches."""

import re
from dataclasses import dataclass

from .faults import Fault

LENGTHS = (1, 2, 3, 4, 5, 7, 31, 32, 33, 96, 100, 255, 256, 257, 768, 1000, 1023, 1024, 1025, 3072, 4099, 65536, 100003,
           1 << 20, (1 << 20) + 1, 1 << 24, 100_000_001)
THREAD_INDEX = "blockIdx.x * blockDim.x + threadIdx.x"


@dataclass
class Block:
    threads: str
    most: int
    choice: str


@dataclass
class Kernel:
    name: str
    parameters: str
    template_arguments: str = ""


def add_length(draft):
    draft.add_size("n", LENGTHS, (1000, 1024, 4096, 50000, 1 << 20), draft.pick("int", "int", "int", "size_t", "long"))
    if draft.chance(0.25):
        draft.refuse(f"n > {draft.pick('(1 << 24)', '50000000', '(1 << 28)')}")


def choose_block(draft, *choices):
    """Defines a block size for n items. All but 'any constant' and 'clamped' give a power of two."""
    choice = draft.pick(*choices)
    most = draft.pick(128, 256, 256, 512, 1024)
    if choice in ("constant", "any constant"):
        most = draft.pick(most, most, 96, 192) if choice == "any constant" else most
        draft.constant("BLOCK_SIZE", most)
        return Block("BLOCK_SIZE", most, choice)
    if choice == "clamped":
        draft.add(draft.pick(f"int threads = n < {most} ? n : {most};", f"int threads = std::min<int>(n, {most});",
                             f"int threads = n;\nif (threads > {most}) threads = {most};"))
    elif choice == "doubled":
        draft.add("int threads = 32;", f"while (threads < n && threads < {most}) threads *= 2;")
    elif choice == "by range":
        draft.add(f"int threads = {most};", "if (n <= 64) threads = 32;", f"else if (n <= 2048) threads = {most // 2};")
    else:
        assert choice == "argument"
        draft.add_size("threads", (32, 100, most // 2, most, 2 * most), (64, most // 2))
        draft.refuse(f"threads < 32 || threads > {most} || (threads & (threads - 1)) != 0")
    return Block("threads", most, choice)


def any_block(draft):
    return choose_block(draft, "any constant", "any constant", "constant", "clamped", "doubled", "by range", "argument")


def rounded_up(draft, count, divisor):
    divisor = f"({divisor})" if " " in divisor else divisor
    spelling = draft.pick(f"({count} + {divisor} - 1) / {divisor}", f"({count} + {divisor} - 1) / {divisor}",
                          f"({count} - 1) / {divisor} + 1", f"{count} / {divisor} + ({count} % {divisor} != 0)",
                          f"divUp({count}, {divisor})")
    if spelling.startswith("divUp"):
        draft.define("static int divUp(int a, int b) { return (a + b - 1) / b; }")
    return spelling


def guarded(draft, bounds, body):
    """Runs the body only where each index in `bounds` is below its limit."""
    if draft.plant(Fault.NO_TAIL_GUARD):
        return body
    below, beyond = draft.either(("<", ">="), Fault.GUARD_OFF_BY_ONE, ("<=", ">"))
    if draft.chance(0.5):
        return f"if ({' || '.join(f'{index} {beyond} {limit}' for index, limit in bounds.items())}) return;\n{body}"
    return f"if ({' && '.join(f'{index} {below} {limit}' for index, limit in bounds.items())}) {{\n{body}\n}}"


def define_kernel(draft, name, parameters, body):
    """T stands for the program's element type, and may stay a template parameter."""
    if draft.chance(0.2):
        parameters = parameters.replace("*", "*__restrict__ ")
    if re.search(r"\bT\b", parameters) and draft.chance(0.3):
        draft.define(f"template <typename T>\n__global__ void {name}({parameters}) {{\n{body}\n}}")
        return Kernel(name, with_element(draft, parameters), draft.pick("", f"<{draft.element}>"))
    draft.define(with_element(draft, f"__global__ void {name}({parameters}) {{\n{body}\n}}"))
    return Kernel(name, with_element(draft, parameters))


def with_element(draft, text):
    return re.sub(r"\bT\b", draft.element, text)


def launch(draft, kernel, grid, block, arguments, shared_bytes=None):
    callee = kernel.name + kernel.template_arguments
    shape = f"{grid}, {block}" + (f", {shared_bytes}" if shared_bytes else "")
    forwarded = ", ".join(re.findall(r"(\w+)(?:,|$)", kernel.parameters))
    route = draft.pick("direct", "direct", "direct", "wrapper", "struct")
    wrapper = f"launch_{kernel.name}"
    if route == "direct" or any(wrapper in text for text in draft.definitions):
        draft.add(f"{callee}<<<{shape}>>>({arguments});")
    elif route == "wrapper":
        draft.define(f"""static void {wrapper}({kernel.parameters}, dim3 grid, dim3 block, size_t sharedBytes = 0) {{
            {callee}<<<grid, block, sharedBytes>>>({forwarded});
        }}""")
        draft.add(f"{wrapper}({arguments}, {shape});")
    else:
        draft.define("struct LaunchConfig {\ndim3 grid, block;\nsize_t sharedBytes;\n};")
        draft.define(f"""static void {wrapper}(const LaunchConfig &config, {kernel.parameters}) {{
            {callee}<<<config.grid, config.block, config.sharedBytes>>>({forwarded});
        }}""")
        draft.add(f"{wrapper}({{dim3({grid}), dim3({block}), {shared_bytes or 0}}}, {arguments});")
    if draft.checks_status:
        draft.call("cudaGetLastError()")


def launch_covering(draft, kernel, count, block, arguments, shared_bytes=None):
    """Launches a guarded kernel with a thread for each item."""
    blocks = rounded_up(draft, count, block.threads)
    # A clamped block is never larger than n, so its grid is never empty.
    if block.choice != "clamped" and draft.plant(Fault.EMPTY_GRID):
        blocks = f"{count} / {block.threads}"
    if draft.chance(0.7):
        draft.add(f"int {kernel.name}Blocks = {blocks};")
        blocks = f"{kernel.name}Blocks"
    grid, threads = draft.either((blocks, block.threads), Fault.SWAPPED_SHAPE, (block.threads, blocks))
    launch(draft, kernel, grid, threads, arguments, shared_bytes)
