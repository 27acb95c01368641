# What `cmake --install` and the wheel hold. The result works from any folder.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/asctwin)
set(driver_dir ${CMAKE_INSTALL_DATADIR}/asctwin/python)
set(bundled_dir ${CMAKE_INSTALL_INCLUDEDIR}/asctwin/bundled)

install(TARGETS asctwin EXPORT asctwinTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/vendor)
install(DIRECTORY include/ TYPE INCLUDE)
include(${CMAKE_CURRENT_LIST_DIR}/FormerHeaders.cmake)
install(DIRECTORY python/asctwin/driver DESTINATION ${driver_dir}/asctwin
  FILES_MATCHING PATTERN *.py PATTERN *.ini PATTERN __pycache__ EXCLUDE)
install(FILES python/asctwin/arch.py python/asctwin/installation.py DESTINATION ${driver_dir}/asctwin)
install(FILES python/asctwin/files/atomic.py DESTINATION ${driver_dir}/asctwin/files)

# Kernels inline Highway, so they get the headers that the library was built and tested with.
install(DIRECTORY ${ASCTWIN_HIGHWAY_INCLUDE_DIR}/hwy DESTINATION ${bundled_dir}
  PATTERN contrib EXCLUDE PATTERN tests EXCLUDE)
install(FILES LICENSE DESTINATION ${bundled_dir}/hwy)  # Highway's licence is Apache-2.0 too.
# Operators' host code includes it, since the toolkit's build provides it.
get_target_property(json_dirs nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
list(GET json_dirs 0 json_dir)
install(DIRECTORY ${json_dir}/nlohmann DESTINATION ${bundled_dir})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/asctwin)

configure_package_config_file(cmake/InstalledDriver.cmake.in package/InstalledDriver.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR driver_dir bundled_dir)
write_basic_package_version_file(package/asctwinConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT asctwinTargets NAMESPACE asctwin:: DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES cmake/asctwinConfig.cmake cmake/Kernels.cmake DESTINATION ${package_dir})
install(DIRECTORY cmake/ASC cmake/tikicpulib DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake)
