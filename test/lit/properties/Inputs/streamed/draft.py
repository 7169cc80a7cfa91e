"""A program under construction, and the things that it creates before its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random

from sized.draft import Draft
from sized.launches import Kernel

from .faults import Fault


@dataclass(frozen=True)
class Stream:
    name: str
    is_blocking: bool = True
    # The place in the draft's setup of the statement that creates it.
    creation: int | None = None


LEGACY = Stream("0")
PER_THREAD = Stream("cudaStreamPerThread")


@dataclass(frozen=True)
class Buffer:
    pointer: str
    count: str
    # One of device, pinned, registered, malloc and vector.
    kind: str

    @property
    def is_pinned(self) -> bool:
        return self.kind in ("pinned", "registered")

    def part(self, offset: str, count: str) -> "Buffer":
        return Buffer(f"{self.pointer} + {offset}", count, self.kind)

    def slot(self, index: str) -> "Buffer":
        return replace(self, pointer=f"{self.pointer}[{index}]")

    def element(self, index: str) -> str:
        name, _, offset = self.pointer.partition(" + ")
        return f"{name}[{offset} + {index}]" if offset else f"{name}[{index}]"


class StreamDraft(Draft):
    def __init__(self, rng: Random, fault: Fault | None) -> None:
        super().__init__(rng, fault)
        self.element = "float"
        self.uses_helpers = self.chance(0.3)
        self.setup: list[str] = []
        self.kernels: dict[str, Kernel] = {}
        self.is_capturing = False
        self.event_count = 0
        # The streams and events that could be named here by mistake.
        self.streams: list[Stream] = []
        self.events: list[str] = []
        # The place of each stream's latest work in the current block.
        self.latest_work: dict[Stream, int] = {}

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.add(f"{head} {{")
        self.latest_work.clear()
        yield
        self.add("}")
        self.latest_work.clear()

    def size(self, name: str, small: tuple[int, ...], usual: tuple[int, ...]) -> None:
        if self.chance(0.35):
            self.add_size(name, small, usual)
        else:
            self.setup.append(
                f"{self.pick('const int', 'int')} {name} = {self.pick(*usual)};"
            )

    def length(self) -> None:
        self.size("n", (1, 600), (1000, 1024, 2048, 4096, 5000, 16384))

    def steps(self) -> None:
        """Some counts are past four, so that every stream and slot is used again."""
        self.size("steps", (1, 2, 5), (3, 4, 6, 8, 10, 20))

    def own(
        self, type_name: str, name: str, slots: str, create: str, destroy: str
    ) -> int:
        """Sets up a variable or an array, for which @ stands. Returns the creation's place."""
        loop = f"for (int k = 0; k < {slots}; ++k) " if slots else ""
        each = f"{name}[k]" if slots else name
        self.setup.append(
            f"{type_name}{name}[{slots}];" if slots else f"{type_name}{name};"
        )
        self.setup.append(loop + self.checked(create.replace("@", each)))
        self.cleanup.insert(0, loop + self.checked(destroy.replace("@", each)))
        return len(self.setup) - 1

    def stream(self, name: str, slots: str = "") -> Stream:
        is_blocking = self.chance(0.6)
        flags = "cudaStreamDefault" if is_blocking else "cudaStreamNonBlocking"
        create = f"cudaStreamCreateWithFlags(&@, {flags})"
        if is_blocking and self.chance(0.8):
            create = "cudaStreamCreate(&@)"
        return Stream(
            name,
            is_blocking,
            self.own("cudaStream_t ", name, slots, create, "cudaStreamDestroy(@)"),
        )

    def several_streams(self, *names: str, may_be_default: bool = True) -> list[Stream]:
        defaults = [
            stream
            for stream, odds in ((LEGACY, 0.35), (PER_THREAD, 0.15))
            if may_be_default and self.chance(odds)
        ]
        created = names[len(defaults) :]
        if len(created) > 1 and self.chance(0.35):
            array = self.stream("streams", str(len(created)))
            streams = [
                replace(array, name=f"streams[{k}]") for k in range(len(created))
            ]
        else:
            streams = [self.stream(name) for name in created]
        self.streams = self.rng.sample(streams + defaults, len(names))
        return list(self.streams)

    def event(self, name: str = "", slots: str = "") -> str:
        self.event_count += 1
        name = name or f"event{self.event_count}"
        create = self.pick(
            "cudaEventCreate(&@)",
            "cudaEventCreateWithFlags(&@, cudaEventDisableTiming)",
        )
        self.own("cudaEvent_t ", name, slots, create, "cudaEventDestroy(@)")
        return name

    def device_buffer(self, name: str, count: str = "n", slots: str = "") -> Buffer:
        create = f"cudaMalloc({self.pick('', '(void **)')}&@, {count} * sizeof(float))"
        self.own("float *", name, slots, create, "cudaFree(@)")
        return Buffer(name, count, "device")

    def pinned_buffer(self, name: str, count: str = "n", slots: str = "") -> Buffer:
        size = f"{count} * sizeof(float)"
        create = self.pick(
            f"cudaMallocHost(&@, {size})",
            f"cudaHostAlloc((void **)&@, {size}, cudaHostAllocDefault)",
        )
        self.own("float *", name, slots, create, "cudaFreeHost(@)")
        return Buffer(name, count, "pinned")

    def host_buffer(self, name: str, count: str = "n", kind: str = "") -> Buffer:
        kind = kind or self.pick(*["pinned"] * 5, "registered", "malloc", "vector")
        size = f"{count} * sizeof(float)"
        if kind == "pinned":
            return self.pinned_buffer(name, count)
        if kind == "vector":
            self.setup += [
                f"std::vector<float> {name}_all({count});",
                f"float *{name} = {name}_all.data();",
            ]
        else:
            self.setup.append(f"float *{name} = (float *)malloc({size});")
            self.cleanup.insert(0, f"free({name});")
        if kind == "registered":
            self.setup.append(
                self.checked(
                    f"cudaHostRegister({name}, {size}, cudaHostRegisterDefault)"
                )
            )
            self.cleanup.insert(0, self.checked(f"cudaHostUnregister({name})"))
        return Buffer(name, count, kind)
