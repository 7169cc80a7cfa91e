cudamem_unit_tests(analysis USES checks)
