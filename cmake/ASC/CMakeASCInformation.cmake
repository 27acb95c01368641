# How ASC sources compile and link.
asctwin_driver_command(asctwin_driver)
list(JOIN asctwin_driver "\" \"" asctwin_driver)
# A script, since clangd would take the words of the driver's command for flags.
set(asctwin_script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/asctwin-cc.sh")
file(WRITE "${asctwin_script}" "exec \"${asctwin_driver}\" \"$@\"\n")
set(asctwin_driver "<CMAKE_ASC_COMPILER> sh \"${asctwin_script}\"")
asctwin_editor_option(asctwin_editor)

set(CMAKE_ASC_FLAGS "" CACHE STRING "Options of `asctwin cc` for every ASC source, such as --fast")
set(CMAKE_ASC_FLAGS_DEBUG "-O0 -g" CACHE STRING "")
set(CMAKE_ASC_FLAGS_RELEASE "-O3 -DNDEBUG" CACHE STRING "")
asctwin_chip_options(asctwin_flags)
list(APPEND asctwin_flags "<FLAGS>")
list(JOIN asctwin_flags " " asctwin_flags)
if(CMAKE_ASC_ENABLE_SIMT)
  string(PREPEND asctwin_flags "--enable-simt ")
endif()

set(CMAKE_ASC_OUTPUT_EXTENSION .o)
set(CMAKE_INCLUDE_FLAG_ASC -I)
set(CMAKE_INCLUDE_SYSTEM_FLAG_ASC "-isystem ")
set(CMAKE_ASC_COMPILE_OPTIONS_PIC -fPIC)
set(CMAKE_SHARED_LIBRARY_ASC_FLAGS -fPIC)
set(CMAKE_SHARED_LIBRARY_SONAME_ASC_FLAG -Wl,-soname,)
foreach(kind EXECUTABLE SHARED_LIBRARY)
  set(CMAKE_${kind}_RUNTIME_ASC_FLAG -Wl,-rpath,)
  set(CMAKE_${kind}_RUNTIME_ASC_FLAG_SEP :)
endforeach()
set(CMAKE_DEPFILE_FLAGS_ASC "-MD -MT <DEP_TARGET> -MF <DEP_FILE>")
set(CMAKE_ASC_DEPFILE_FORMAT gcc)
set(CMAKE_ASC_DEPENDS_USE_COMPILER TRUE)

# clangd reads no further than `--`, and so never meets the vendor's flags.
set(CMAKE_ASC_COMPILE_OBJECT
  "${asctwin_driver} \"${asctwin_editor}\" <DEFINES> <INCLUDES> -- ${asctwin_flags} -o <OBJECT> -x asc -c <SOURCE>")
set(CMAKE_ASC_LINK_EXECUTABLE
  "${asctwin_driver} <FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_MODULE
  "${asctwin_driver} -shared <LANGUAGE_COMPILE_FLAGS> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_ASC_CREATE_SHARED_LIBRARY
  "${CMAKE_ASC_CREATE_SHARED_MODULE} <SONAME_FLAG><TARGET_SONAME>")
set(CMAKE_ASC_CREATE_STATIC_LIBRARY "${asctwin_driver} -lib <OBJECTS> -o <TARGET>")
set(CMAKE_ASC_INFORMATION_LOADED 1)
