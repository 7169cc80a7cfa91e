if(CUDAMEM_VERIFY)
  cudamem_unit_tests(verify USES probes)
endif()
