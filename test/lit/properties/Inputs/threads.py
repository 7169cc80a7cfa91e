"""Holds the findings of races, barriers and unset memory in random programs to native runs whose threads interleave.

A finding's command line must break its check when it is run. Without one, some size in a sweep must.
"""

from driver import main
from threaded.faults import Fault
from threaded.oracle import Oracle
from threaded.programs import generate

main(__doc__, Fault, generate, Oracle)
