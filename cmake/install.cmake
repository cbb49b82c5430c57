# `cmake --install` and the Debian package. The library's part is in api/.
install(TARGETS gcnsim)
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gcnsim)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The program writes its own man page and completion, from its table of options.
function(install_help topic folder name)
  set(file ${PROJECT_BINARY_DIR}/help.${topic})
  add_custom_command(OUTPUT ${file} COMMAND gcnsim help ${topic} > ${file} DEPENDS gcnsim)
  add_custom_target(help_${topic} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()
install_help(man ${CMAKE_INSTALL_MANDIR}/man1 gcnsim.1)
install_help(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions gcnsim)
install_help(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _gcnsim)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gcnsim contributors")
set(CPACK_PACKAGE_DESCRIPTION "Finds missing wait states and waits, LDS races and bad accesses in GPU kernels
for gfx6 to gfx950, with no GPU. Has the gcnsim program and libgcnsim.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the linker does not know of: the assembler that is spawned, and the prompt's library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-22 | llvm, libedit2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsdl2-2.0-0, libsdl2-ttf-2.0-0, libsdl2-image-2.0-0, fonts-dejavu-core")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package.cmake)
include(CPack)
