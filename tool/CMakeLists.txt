configure_file(Version.h.in ${PROJECT_BINARY_DIR}/embedded/Version.h)

cudamem_library(cache PCH support FOLDERS cache USES frontend)
cudamem_library(engine PCH support FOLDERS engine USES cache checks)
cudamem_library(select PCH support FOLDERS select USES checks)
cudamem_library(fix PCH support FOLDERS fix USES select)
cudamem_embed(StyleSheet.inc output/Report.css)
cudamem_library(output PCH support FOLDERS output USES select)
cudamem_library(driver PCH support FOLDERS driver USES engine output fix)
if(CUDAMEM_VERIFY)
  target_link_libraries(cudamem-driver PUBLIC cudamem-runtime-verify)
endif()
cudamem_library(lsp PCH support FOLDERS lsp USES driver)
cudamem_link_llvm(cudamem-lsp LLVM SupportLSP)

set(options ${PROJECT_BINARY_DIR}/embedded/Options.inc)
add_custom_command(OUTPUT ${options} DEPENDS driver/Options.td
  COMMAND llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          $<$<BOOL:${CUDAMEM_VERIFY}>:-DCUDAMEM_VERIFY>
          ${CMAKE_CURRENT_SOURCE_DIR}/driver/Options.td -o ${options}
  COMMAND_EXPAND_LISTS)
target_sources(cudamem-driver PRIVATE ${options})
cudamem_link_llvm(cudamem-driver LLVM Option)

add_executable(cudamem-lint Main.cpp)
target_precompile_headers(cudamem-lint REUSE_FROM cudamem-pch-support)
target_link_libraries(cudamem-lint PRIVATE cudamem-lsp)
