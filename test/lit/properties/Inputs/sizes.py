"""Holds the findings in random programs whose sizes come from argv to native runs of the same programs.

A finding's command line must break its check when it is run. Without one, some size in a sweep must.
"""

from driver import main
from sized.faults import Fault
from sized.oracle import Oracle
from sized.programs import generate

main(__doc__, Fault, generate, Oracle)
