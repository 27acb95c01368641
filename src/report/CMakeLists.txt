target_sources(asctwin PRIVATE
  json.cc
  report.cc
  suppressions.cc
  symbolizer.cc)
target_link_libraries(asctwin PRIVATE ${CMAKE_DL_LIBS})
