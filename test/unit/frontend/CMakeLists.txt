cudamem_unit_tests(frontend USES engine)
