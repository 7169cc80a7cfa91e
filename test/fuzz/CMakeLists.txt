# Each NAME.cpp is the libFuzzer target fuzz-NAME, with its seeds in seeds/NAME.
# They are always compiled, so that they do not rot.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(CUDAMEM_FUZZ)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE cudamem-lsp)
  else()
    add_library(fuzz-${name} OBJECT ${source})
  endif()
  target_precompile_headers(fuzz-${name} REUSE_FROM cudamem-pch-support)
endforeach()
