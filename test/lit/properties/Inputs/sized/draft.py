"""A program under construction."""

from dataclasses import dataclass


@dataclass
class Size:
    name: str
    sweep: tuple[int, ...]
    default: int
    type: str


class Draft:
    def __init__(self, rng, fault):
        self.rng = rng
        self.unplanted_fault = fault
        self.element = self.pick("float", "float", "double", "int")
        self.allocator = self.pick("plain", "plain", "managed", "function", "struct")
        self.checks_status = self.chance(0.4)
        self.sizes = []
        # Conditions under which main exits early.
        self.refusals = []
        self.definitions = []
        self.statements = []
        self.cleanup = []

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def plant(self, fault):
        """Whether the fault goes here. Some places are passed over, so that later ones get their turn."""
        if fault is not self.unplanted_fault or self.chance(0.4):
            return False
        self.unplanted_fault = None
        return True

    def either(self, right, fault, *wrong):
        return self.pick(*wrong) if self.plant(fault) else right

    def add_size(self, name, sweep, defaults, size_type="int"):
        default = self.pick(*defaults)
        self.sizes.append(Size(name, tuple(sorted({*sweep, default})), default, size_type))

    def refuse(self, condition):
        self.refusals.append(condition)

    def define(self, text):
        if text not in self.definitions:
            self.definitions.append(text)

    def constant(self, name, value):
        self.define(self.pick(f"#define {name} {value}", f"constexpr int {name} = {value};",
                              f"const int {name} = {value};"))

    def add(self, *statements):
        self.statements += statements

    def checked(self, call):
        if not self.checks_status:
            return f"{call};"
        self.define("#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) {"
                    ' fprintf(stderr, "%s\\n", cudaGetErrorString(status)); exit(1); } } while (0)')
        return f"CHECK({call});"

    def call(self, call):
        self.add(self.checked(call))
