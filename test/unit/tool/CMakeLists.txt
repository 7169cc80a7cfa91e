cudamem_unit_tests(tool USES driver)
