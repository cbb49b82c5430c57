include(CMakePackageConfigHelpers)

add_library(libgcnsim SHARED gcnsim.c public_report.c)
target_link_libraries(libgcnsim PRIVATE gcnsim_core)
target_link_options(libgcnsim PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(libgcnsim INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(libgcnsim PROPERTIES OUTPUT_NAME gcnsim EXPORT_NAME gcnsim PUBLIC_HEADER gcnsim.h
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(gcnsim::gcnsim ALIAS libgcnsim)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gcnsim)
install(TARGETS libgcnsim EXPORT gcnsim)
install(EXPORT gcnsim NAMESPACE gcnsim:: FILE gcnsimConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gcnsimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gcnsimConfigVersion.cmake DESTINATION ${package_folder})

# The .pc file finds the header from its own place, so it is right for any --prefix.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(gcnsim.pc.in gcnsim.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gcnsim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Where the manual links to it.
install(DIRECTORY example DESTINATION ${CMAKE_INSTALL_DOCDIR}/api)
