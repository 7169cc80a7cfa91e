cudamem_embed(PreludeFiles.inc ${CMAKE_CURRENT_SOURCE_DIR}/prelude/*)
cudamem_library(frontend PCH ast USES syntax)
cudamem_link_llvm(cudamem-frontend CLANG Driver Frontend)

# Precompiled includes stay valid until a file that shapes the AST changes.
set(shaping Choices.cpp Compilation.cpp HostView.cpp Layer.cpp MacroViews.cpp
            Precompile.cpp RemovedNames.cpp Respell.cpp SourceConsumer.cpp
            TargetUses.cpp Tokens.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaping})
set(revision "")
foreach(file IN LISTS shaping)
  file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/${file} hash)
  string(APPEND revision ${hash})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/FrontendRevision.inc
     CONTENT "\"${revision}\"\n")

# The compiler's own headers, such as <stddef.h>, travel with the tool.
file(GLOB headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/*.h)
if(NOT headers)
  message(FATAL_ERROR "Clang's headers are missing from ${LLVM_LIBRARY_DIR}/clang")
endif()
set(foreign "__clang_|hexagon|hvx|opencl|riscv")
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  string(APPEND foreign "|arm_")
endif()
list(FILTER headers EXCLUDE REGEX "/(${foreign})[^/]*$")
file(COPY ${headers} DESTINATION ${PROJECT_BINARY_DIR}/lib/cudamem-lint/include
     FOLLOW_SYMLINK_CHAIN)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudamem-lint DESTINATION lib)
