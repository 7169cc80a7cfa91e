"""The faults that a program can be given."""

from enum import Enum

MISSING_BARRIER = "missing-barrier"
DATA_RACE = "data-race"
DIVERGENT_BARRIER = "divergent-barrier"
UNINITIALISED_MEMORY = "uninitialised-memory"
CHECKS = (MISSING_BARRIER, DATA_RACE, DIVERGENT_BARRIER, UNINITIALISED_MEMORY)


class Fault(Enum):
    NO_BARRIER = MISSING_BARRIER, "__syncthreads dropped"
    NO_CLOSING_BARRIER = MISSING_BARRIER, "__syncthreads dropped from the end of a loop"
    NO_WARP_BARRIER = MISSING_BARRIER, "__syncwarp dropped"
    PLAIN_GLOBAL_SUM = DATA_RACE, "+= on global memory"
    PLAIN_SHARED_SUM = DATA_RACE, "+= on shared memory"
    DIFFERENT_VALUES = DATA_RACE, "different values to one word"
    IN_PLACE_STENCIL = DATA_RACE, "stencil in place"
    CONDITIONAL_BARRIER = DIVERGENT_BARRIER, "barrier under a condition on the thread"
    NO_UPLOAD = UNINITIALISED_MEMORY, "upload dropped"
    HALF_UPLOAD = UNINITIALISED_MEMORY, "half uploaded"
    NO_MEMSET = UNINITIALISED_MEMORY, "memset dropped"
    UNSET_SHARED_SUM = UNINITIALISED_MEMORY, "shared accumulator never zeroed"
    UNSET_LOCAL_SUM = UNINITIALISED_MEMORY, "local sum never zeroed"

    def __init__(self, check, description):
        self.check = check
        self.description = description
