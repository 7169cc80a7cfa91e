find_package(GTest REQUIRED)
find_program(LIT_PROGRAM lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# cudamem_unit_tests(NAME USES library...) builds the current folder's tests.
function(cudamem_unit_tests name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test-${name} ${sources})
  set_target_properties(test-${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_precompile_headers(test-${name} REUSE_FROM cudamem-pch-support)
  list(TRANSFORM ARG_USES PREPEND cudamem-)
  target_link_libraries(test-${name} PRIVATE ${ARG_USES} GTest::gmock
                        GTest::gtest_main)
  add_test(NAME unit-${name} COMMAND test-${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(fuzz)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT_PROGRAM} -sv --no-progress-bar
                          ${CMAKE_CURRENT_BINARY_DIR}/lit)
