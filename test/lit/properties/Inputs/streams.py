"""Holds the findings of stream races in random programs to native runs.

A race must name two lines that share a byte with nothing to order them.
"""

from driver import main
from streamed.faults import Fault
from streamed.oracle import Oracle, objection
from streamed.programs import generate

main(__doc__, Fault, generate, Oracle, objection, faults_may_be_harmless=True)
