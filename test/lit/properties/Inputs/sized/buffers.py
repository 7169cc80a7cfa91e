"""Host code that allocates, fills and copies arrays."""

from dataclasses import dataclass

from .faults import Fault


@dataclass
class Array:
    name: str
    pointer: str
    count: str
    element: str


def grouped(expression):
    return f"({expression})" if any(sign in expression for sign in "+-/?") else expression


def byte_count(draft, count, element):
    if "*" in count or draft.chance(0.7):
        return f"{grouped(count)} * sizeof({element})"
    return f"sizeof({element}) * {grouped(count)}"


def too_many_bytes(draft, count, element):
    mistakes = [f"({count} + 1) * sizeof({element})", f"{grouped(count)} * sizeof({element}) * sizeof({element})"]
    if element != "double":
        mistakes.append(f"{grouped(count)} * sizeof(double)")
    return draft.pick(*mistakes)


def allocated_bytes(draft, count, element, spelling):
    if draft.plant(Fault.ELEMENTS_FOR_BYTES):
        return count
    if element == "double" and draft.plant(Fault.WRONG_SIZEOF):
        spelling = draft.pick("float", "int")
    return byte_count(draft, count, spelling)


def define_allocator(draft, element):
    if any("deviceAlloc" in text or "DeviceBuffer" in text for text in draft.definitions):
        return
    allocation = draft.checked(f"cudaMalloc(&data, {allocated_bytes(draft, 'count', element, 'T')})")
    if draft.allocator == "function":
        draft.define(f"""template <typename T> T *deviceAlloc(size_t count) {{
            T *data = nullptr;
            {allocation}
            return data;
        }}""")
    else:
        draft.define(f"""template <typename T> struct DeviceBuffer {{
            T *data = nullptr;
            explicit DeviceBuffer(size_t count) {{
                {allocation}
            }}
            ~DeviceBuffer() {{ cudaFree(data); }}
        }};""")


def device_array(draft, name, count, element=None):
    element = element or draft.element
    pointer = f"d_{name}"
    if draft.allocator == "struct":
        define_allocator(draft, element)
        draft.add(f"DeviceBuffer<{element}> {pointer}({count});")
        return Array(name, f"{pointer}.data", count, element)
    if draft.allocator == "function":
        define_allocator(draft, element)
        draft.add(f"{element} *{pointer} = deviceAlloc<{element}>({count});")
    else:
        size = allocated_bytes(draft, count, element, element)
        if draft.chance(0.3):
            draft.add(f"size_t {name}Bytes = {size};")
            size = f"{name}Bytes"
        function = "cudaMallocManaged" if draft.allocator == "managed" else "cudaMalloc"
        draft.add(f"{element} *{pointer};")
        draft.call(f"{function}({draft.pick('', '(void **)')}&{pointer}, {size})")
    draft.cleanup.append(f"cudaFree({pointer});")
    return Array(name, pointer, count, element)


def host_array(draft, name, count, element, filled):
    """Returns the array's address."""
    variable = f"h_{name}"
    size = byte_count(draft, count, element)
    declaration, release = draft.pick(
        (f"std::vector<{element}> {variable}({count});", ""),
        (f"{element} *{variable} = ({element} *)malloc({size});", f"free({variable});"),
        (f"{element} *{variable} = new {element}[{count}];", f"delete[] {variable};"),
        (f"{element} *{variable};\ncudaMallocHost(&{variable}, {size});", f"cudaFreeHost({variable});"),
    )
    draft.add(declaration)
    draft.cleanup.append(release)
    if filled:
        draft.add(f"for (size_t i = 0; i < {count}; ++i) {variable}[i] = i % 7;")
    return variable if release else f"{variable}.data()"


def copy(draft, target, source, count, element, direction):
    size = draft.either(byte_count(draft, count, element), Fault.LONG_COPY, too_many_bytes(draft, count, element))
    draft.call(f"{draft.pick('cudaMemcpy', 'cudaMemcpy', 'cudaMemcpyAsync')}({target}, {source}, {size}, {direction})")


def clear(draft, array):
    size = draft.either(byte_count(draft, array.count, array.element), Fault.LONG_MEMSET,
                        too_many_bytes(draft, array.count, array.element))
    draft.call(f"cudaMemset({array.pointer}, 0, {size})")


def upload(draft, array, count=None, offset=None):
    count = count or array.count
    source = host_array(draft, array.name, count, array.element, filled=True)
    target = f"{array.pointer} + {offset}" if offset else array.pointer
    copy(draft, target, source, count, array.element, "cudaMemcpyHostToDevice")


def download(draft, array, count=None):
    count = count or array.count
    target = host_array(draft, f"{array.name}_result", count, array.element, filled=False)
    copy(draft, target, array.pointer, count, array.element, "cudaMemcpyDeviceToHost")


def input_array(draft, name, count, element=None):
    array = device_array(draft, name, count, element)
    draft.pick(upload, upload, clear)(draft, array)
    return array
