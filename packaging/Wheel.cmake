# Packs an installation of BUILD as a wheel in OUTPUT. pip unpacks its data into
# the prefix of the environment.

function(has_wheel_module result python)
  execute_process(COMMAND ${python} -m wheel version
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(python_with_wheel python3 VALIDATOR has_wheel_module REQUIRED)

set(stage ${OUTPUT}/wheel-contents)
set(name ${stage}/cudamem_lint-${VERSION})
file(REMOVE_RECURSE ${stage})
execute_process(
  COMMAND ${CMAKE_COMMAND} --install ${BUILD} --strip --prefix ${name}.data/data
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${name}.data/data/bin ${name}.data/scripts)
cmake_host_system_information(RESULT PROCESSOR QUERY OS_PLATFORM)
foreach(file IN ITEMS METADATA WHEEL)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/wheel/${file}.in ${name}.dist-info/${file})
endforeach()
execute_process(COMMAND ${python_with_wheel} -m wheel pack --dest-dir ${OUTPUT} ${stage}
                COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${stage})
