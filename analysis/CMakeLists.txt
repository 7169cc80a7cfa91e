cudamem_library(hardware PCH support FOLDERS hardware)
cudamem_library(syntax PCH ast FOLDERS syntax USES files)
cudamem_link_llvm(cudamem-syntax CLANG AST Lex Basic)
add_subdirectory(frontend)
cudamem_library(analysis PCH ast FOLDERS . facts interpreter sites device
                         device/observers host host/observers library scenarios
                USES frontend)
# AST_MATCHER declares parameters that most matchers have no use for.
set_source_files_properties(sites/Sites.cpp PROPERTIES
                            COMPILE_OPTIONS -Wno-unused-parameter)
cudamem_link_llvm(cudamem-analysis CLANG ASTMatchers)
