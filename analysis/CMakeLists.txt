cudamem_library(hardware PCH support FOLDERS hardware)
add_subdirectory(frontend)
