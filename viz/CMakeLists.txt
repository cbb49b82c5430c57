# The layout and the text timeline need no SDL2. What does is a module, which only `view` loads.
file(RELATIVE_PATH screen_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gcnsim)

file(GLOB viz_sources CONFIGURE_DEPENDS *.c */*.c)
add_library(gcnsim_viz STATIC ${viz_sources})
target_link_libraries(gcnsim_viz PUBLIC gcnsim_core ${CMAKE_DL_LIBS})
target_compile_definitions(gcnsim_viz PRIVATE INSTALLED_FOLDER="${screen_from_program}")

pkg_check_modules(SDL IMPORTED_TARGET sdl2 SDL2_ttf>=2.0.18 SDL2_image)
if(SDL_FOUND)
  file(GLOB screen_sources CONFIGURE_DEPENDS screen/sdl/*.c)
  add_library(gcnsim_screen MODULE ${screen_sources})
  target_link_libraries(gcnsim_screen PRIVATE gcnsim_core PkgConfig::SDL)
  set_target_properties(gcnsim_screen PROPERTIES OUTPUT_NAME gcnsim-screen PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(gcnsim gcnsim_screen)
  install(TARGETS gcnsim_screen DESTINATION ${CMAKE_INSTALL_LIBDIR}/gcnsim)
else()
  message(WARNING "Without SDL2, SDL2_ttf and SDL2_image, `gcnsim view` has --text but no window and no --png.")
endif()
