# find_package(cudamem-lint) provides
#
#   cudamem_lint_target(NAME [ALL] [PATHS path...] [ARGUMENTS argument...])
#
# which adds a target that lints the project's CUDA files, or only PATHS, with
# the flags that the build gives them.

find_program(CUDAMEM_LINT cudamem-lint
             HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT CUDAMEM_LINT)
  set(cudamem-lint_FOUND FALSE)
  set(cudamem-lint_NOT_FOUND_MESSAGE "The program cudamem-lint is missing.")
  return()
endif()

# CMAKE_EXPORT_COMPILE_COMMANDS would miss the targets that came before it.
function(_cudamem_lint_export_commands directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cudamem_lint_export_commands("${child}")
  endforeach()
endfunction()

function(cudamem_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "" "PATHS;ARGUMENTS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cudamem_lint_target: unknown '${ARG_UNPARSED_ARGUMENTS}'")
  endif()
  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _cudamem_lint_export_commands "${CMAKE_SOURCE_DIR}")
  add_custom_target(${name} ${all}
    COMMAND "${CUDAMEM_LINT}" -p "${CMAKE_BINARY_DIR}" ${ARG_PATHS} ${ARG_ARGUMENTS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
endfunction()
