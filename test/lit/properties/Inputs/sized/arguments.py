"""The ways in which main reads its sizes."""

from dataclasses import dataclass

SCAN_FORMATS = {"int": "%d", "long": "%ld", "size_t": "%zu"}
USAGE = 'fprintf(stderr, "usage: %s SIZES\\n", argv[0]);\nexit(1);'


@dataclass
class Parser:
    code: str
    # For each size, the words that come before its value.
    flags: list[list[str]]
    has_defaults: bool


def conversion(draft):
    """Returns a function that gives the statement which reads a size from a word."""
    style = draft.pick("atoi", "atoi", "strtol", "stoi", "sscanf")

    def assign(size, target, word):
        is_int = size.type == "int"
        return {
            "atoi": f"{target} = {'atoi' if is_int else 'atol'}({word});",
            "strtol": f"{target} = strtol({word}, nullptr, 10);",
            "stoi": f"{target} = std::{'stoi' if is_int else 'stol'}({word});",
            "sscanf": f'sscanf({word}, "{SCAN_FORMATS[size.type]}", &{target});',
        }[style]

    return assign


def choose_parser(draft, owner):
    """The code stores each size in a variable that holds its default. `owner` qualifies their names."""
    assign = conversion(draft)

    def read(size, word):
        return assign(size, owner + size.name, word)

    style = draft.pick("required", "required", "optional", "optional", "getopt", "strcmp")
    numbered = list(enumerate(draft.sizes, 1))
    flags = [[] for _ in draft.sizes]
    if style == "required":
        test = draft.pick("!=", "<")
        lines = [f"if (argc {test} {len(numbered) + 1}) {{", USAGE, "}"]
        lines += [read(size, f"argv[{place}]") for place, size in numbered]
    elif style == "optional":
        lines = [f"if (argc > {place}) {read(size, f'argv[{place}]')}" for place, size in numbered]
    elif style == "getopt":
        flags = [[f"-{size.name[0]}"] for size in draft.sizes]
        letters = "".join(f"{size.name[0]}:" for size in draft.sizes)
        lines = ["int option;", f'while ((option = getopt(argc, argv, "{letters}")) != -1) {{', "switch (option) {"]
        lines += [f"case '{size.name[0]}': {read(size, 'optarg')} break;" for size in draft.sizes]
        lines += ["default:", USAGE, "}", "}"]
    else:
        flags = [[f"--{size.name}"] for size in draft.sizes]
        test = draft.pick('strcmp(argv[i], "--{}") == 0', '!strcmp(argv[i], "--{}")')
        branches = [f"if ({test.format(size.name)} && i + 1 < argc) {read(size, 'argv[++i]')}" for size in draft.sizes]
        lines = ["for (int i = 1; i < argc; ++i) {", "\nelse ".join(branches), "}"]
    return Parser("\n".join(lines), flags, has_defaults=style != "required")
