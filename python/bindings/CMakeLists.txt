find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS arrays.cc dlpack.cc module.cc operators.cc options.cc results.cc
  plan.cc)
set_source_files_properties(results.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Imports NumPy.
target_link_libraries(_core PRIVATE asctwin)
target_include_directories(_core SYSTEM PRIVATE ${Python_NumPy_INCLUDE_DIRS})
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
# RPATH, unlike RUNPATH, lets a conda Python offer its own libstdc++, which its torch then needs.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core DESTINATION .)
