# Embeds the tables as C strings. They load in order of name, so c.json precedes those that refer to its families.
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})

set(entries "")
foreach(table IN LISTS tables)
  file(READ ${table} text)
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REGEX REPLACE "\r?\n *" "\\\\n\"\n\"" text "${text}")
  string(APPEND entries "{\"${table}\",\n\"${text}\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_families.inc CONTENT "@entries@" @ONLY)
target_include_directories(allocmatch_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
