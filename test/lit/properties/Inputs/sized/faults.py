"""The faults that a program can be given."""

from enum import Enum

OUT_OF_BOUNDS = "out-of-bounds"
LAUNCH_LIMITS = "launch-limits"
MISALIGNED_ACCESS = "misaligned-access"
INDEX_OVERFLOW = "index-overflow"
SHARED_MEMORY_SIZE = "shared-memory-size"
CHECKS = (OUT_OF_BOUNDS, LAUNCH_LIMITS, MISALIGNED_ACCESS, INDEX_OVERFLOW, SHARED_MEMORY_SIZE)


class Fault(Enum):
    NO_TAIL_GUARD = OUT_OF_BOUNDS, "no tail guard"
    GUARD_OFF_BY_ONE = OUT_OF_BOUNDS, "guard off by one"
    ELEMENTS_FOR_BYTES = OUT_OF_BOUNDS, "elements for bytes"
    WRONG_SIZEOF = OUT_OF_BOUNDS, "wrong sizeof"
    LONG_COPY = OUT_OF_BOUNDS, "copy too large"
    LONG_MEMSET = OUT_OF_BOUNDS, "memset too large"
    LONG_2D_COPY = OUT_OF_BOUNDS, "2-D copy too large"
    LONG_SYMBOL_COPY = OUT_OF_BOUNDS, "symbol copy too large"
    SMALL_DYNAMIC_SHARED = OUT_OF_BOUNDS, "dynamic shared memory too small"
    SMALL_SHARED_ARRAY = OUT_OF_BOUNDS, "shared array smaller than the block"
    LOCAL_OVERRUN = OUT_OF_BOUNDS, "local array overrun"
    UNGUARDED_NEIGHBOUR = OUT_OF_BOUNDS, "neighbour unguarded"
    SWAPPED_SHAPE = LAUNCH_LIMITS, "grid and block swapped"
    GROWING_GRID_Y = LAUNCH_LIMITS, "growing axis in grid.y"
    EMPTY_GRID = LAUNCH_LIMITS, "grid rounded down to 0"
    ODD_CARVING = MISALIGNED_ACCESS, "scratch carved at an odd count"
    ODD_ROW_STRIDE = MISALIGNED_ACCESS, "padded rows read as float4"
    INT_COUNT = INDEX_OVERFLOW, "count computed in int"
    INT_INDEX = INDEX_OVERFLOW, "index computed in int"

    def __init__(self, check, description):
        self.check = check
        self.description = description
