# What `cmake --install` and the wheel hold.
install(TARGETS asctwin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
