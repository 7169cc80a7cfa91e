# How the project's libraries are declared: flags, precompiled headers and
# embedded text.

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/embedded)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -fno-exceptions -ffunction-sections -fdata-sections
                    $<$<BOOL:${CUDAMEM_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Lets ccache reuse a precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
else()
  # GCC raises these falsely in LLVM's headers and its own.
  add_compile_options(-Wno-maybe-uninitialized -Wno-nonnull)
endif()
# libstdc++ 12 warns about its own use of deprecated functions.
add_compile_options(-U__DEPRECATED)
add_link_options(LINKER:--gc-sections)

# Loading the shared LLVM takes longer than a cached lint, and an installed tool
# must not need it. Where static archives exist, Clang's libraries get those.
get_target_property(kind clangBasic TYPE)
if(kind STREQUAL STATIC_LIBRARY)
  set(archives Core FrontendDriver FrontendHLSL FrontendOpenMP MC Option Plugins
               ProfileData Support TargetParser WindowsDriver)
  list(TRANSFORM archives PREPEND LLVM)
  foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
    if(NOT TARGET ${library})
      continue()
    endif()
    get_target_property(needs ${library} INTERFACE_LINK_LIBRARIES)
    if(LLVM IN_LIST needs)
      list(REMOVE_ITEM needs LLVM)
      set_property(TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES
                   ${needs} ${archives})
    endif()
  endforeach()
endif()
# Distributions make LLVM depend on a solver that nothing here calls.
add_link_options(LINKER:--as-needed)

# cudamem_link_llvm(TARGET [CLANG library...] [LLVM component...])
function(cudamem_link_llvm target)
  cmake_parse_arguments(ARG "" "" "CLANG;LLVM" ${ARGN})
  list(TRANSFORM ARG_CLANG PREPEND clang)
  list(TRANSFORM ARG_LLVM PREPEND LLVM)
  target_link_libraries(${target} PUBLIC ${ARG_CLANG} ${ARG_LLVM})
endfunction()

foreach(kind IN ITEMS support ast)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch-${kind}.cpp CONTENT "")
  add_library(cudamem-pch-${kind} OBJECT ${PROJECT_BINARY_DIR}/pch-${kind}.cpp)
  target_precompile_headers(cudamem-pch-${kind} PRIVATE
    <algorithm> <functional> <map> <optional> <set> <string> <vector>
    <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
    <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
    <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)
endforeach()
target_precompile_headers(cudamem-pch-ast PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h>)

# cudamem_library(NAME PCH support|ast [FOLDERS dir...] [USES library...])
# builds the sources of FOLDERS (default: the current one) as cudamem-NAME.
function(cudamem_library name)
  cmake_parse_arguments(ARG "" "PCH" "FOLDERS;USES" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
  add_library(cudamem-${name} STATIC ${sources})
  target_precompile_headers(cudamem-${name} REUSE_FROM cudamem-pch-${ARG_PCH})
  list(TRANSFORM ARG_USES PREPEND cudamem-)
  target_link_libraries(cudamem-${name} PUBLIC ${ARG_USES} LLVMSupport)
endfunction()

# cudamem_embed(OUTPUT glob...) writes `{"name", "text"},` for each file, for
# `#include "OUTPUT"` inside an array.
function(cudamem_embed output)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${output}
       CONTENT "@entries@" @ONLY)
endfunction()
