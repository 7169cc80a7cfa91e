"""The pieces that workloads share, each with the fault that it can carry."""

from sized.buffers import clear, device_array, download, upload
from sized.draft import Draft
from sized.launches import THREAD_INDEX, define_kernel, launch, rounded_up

from .faults import Fault

PARAMETERS = "const T *in, T *out, int n"
INDICES = f"int t = threadIdx.x;\nint i = {THREAD_INDEX};"
GRID_STRIDE = "for (int j = i; j < n; j += blockDim.x * gridDim.x)"


class ThreadedDraft(Draft):
    def __init__(self, rng, fault):
        super().__init__(rng, fault)
        self.element = self.pick("float", "float", "unsigned")
        self.reads_sizes = self.chance(0.5)


def add_size(draft, name, small, usual):
    """Each usual size fills several blocks, so that any fault shows."""
    if draft.reads_sizes:
        draft.add_size(name, small, usual)
    else:
        draft.add(f"{draft.pick('const int', 'int')} {name} = {draft.pick(*usual)};")


def add_blocks(draft):
    """Defines n, BLOCK and the number of blocks that cover n. Returns how a kernel spells its block's size."""
    add_size(draft, "n", (1, 33, 256), (512, 600, 777, 1000))
    draft.constant("BLOCK", draft.pick(64, 128, 128, 256))
    draft.add(f"int blocks = {rounded_up(draft, 'n', 'BLOCK')};")
    return draft.pick("BLOCK", "blockDim.x")


def shared_array(draft, name, length="BLOCK"):
    """Returns the declaration, and the bytes that the launch must ask for."""
    if draft.chance(0.3):
        length = f"({length})" if "+" in length else length
        return f"extern __shared__ T {name}[];", f"{length} * sizeof({draft.element})"
    return f"__shared__ T {name}[{length}];", None


def barrier(draft, fault=Fault.NO_BARRIER):
    return draft.either("__syncthreads();", fault, "")


def guard_then_barrier(draft, condition, body, fault=Fault.NO_BARRIER):
    """The threads that fail the condition must have another barrier ahead."""
    if draft.plant(Fault.CONDITIONAL_BARRIER):
        return f"if ({condition}) {{\n{body}\n__syncthreads();\n}}"
    return f"if ({condition}) {{\n{body}\n}}\n{barrier(draft, fault)}"


def local_sum(draft):
    return draft.either(draft.pick("T sum = 0;", "T sum;\nsum = 0;"), Fault.UNSET_LOCAL_SUM, "T sum;")


def add_to(draft, place, term, fault):
    plain = [f"{place} += {term};", f"{place} = {place} + {term};", *([f"{place}++;"] if term == "1" else [])]
    return draft.either(f"atomicAdd(&{place}, {term});", fault, *plain)


def input_array(draft, name, count, capacity=None):
    array = device_array(draft, name, capacity or count)
    if not draft.plant(Fault.NO_UPLOAD):
        upload(draft, array, draft.either(count, Fault.HALF_UPLOAD, f"{count} / 2"))
    return array


def zeroed_array(draft, name, count):
    array = device_array(draft, name, count)
    if not draft.plant(Fault.NO_MEMSET):
        clear(draft, array)
    return array


def launch_mapping(draft, name, body, shared_bytes=None):
    """Runs a kernel that writes an element for each that it is given."""
    kernel = define_kernel(draft, name, PARAMETERS, body)
    source, target = input_array(draft, "in", "n"), device_array(draft, "out", "n")
    launch(draft, kernel, "blocks", "BLOCK", f"{source.pointer}, {target.pointer}, n", shared_bytes)
    download(draft, target)
