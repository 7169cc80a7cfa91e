# `cmake --install`, the target `wheel`, and `cpack` for a tarball and a Debian
# package. The program finds lib/cudamem-lint beside its own folder, so the
# layout is fixed.

set(manual ${CMAKE_CURRENT_BINARY_DIR}/cudamem-lint.1)
add_custom_command(OUTPUT ${manual}
  DEPENDS cudamem-lint Manual.cmake cudamem-lint.1.in
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:cudamem-lint>
          -DVERSION=${PROJECT_VERSION} -DOUTPUT=${manual}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Manual.cmake)
add_custom_target(manual ALL DEPENDS ${manual})

set(root ${PROJECT_SOURCE_DIR})
install(TARGETS cudamem-lint DESTINATION bin)
install(PROGRAMS ${root}/scripts/get-cuda-headers
        DESTINATION bin RENAME cudamem-lint-get-headers)
install(FILES ${root}/integrations/cmake/cudamem-lint-config.cmake
        DESTINATION lib/cmake/cudamem-lint)
install(FILES ${manual} DESTINATION share/man/man1)
install(FILES completion/cudamem-lint.bash
        DESTINATION share/bash-completion/completions RENAME cudamem-lint)
install(FILES completion/_cudamem-lint DESTINATION share/zsh/vendor-completions)
install(FILES ${root}/LICENSE ${root}/CHANGELOG.md
        DESTINATION share/doc/cudamem-lint)
install(DIRECTORY ${root}/docs ${root}/examples ${root}/editors ${root}/integrations
        DESTINATION share/doc/cudamem-lint
        REGEX "/vscode/(node_modules|out|.*vsix)$" EXCLUDE)

add_custom_target(wheel DEPENDS manual
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/Wheel.cmake)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME
    cudamem-lint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The cudamem-lint project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static analyzer for memory use in CUDA code")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds uncoalesced accesses, bank conflicts, needless transfers and more
from source alone. It needs the CUDA Toolkit's headers, but no GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Analysed code includes the C++ library's headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, nvidia-cuda-dev")
include(CPack)
