# cmake -DOUTPUT=FILE -DHEADERS=A,B... -P join_headers.cmake
# Joins the device headers, in order, into the one text that runtime compilers get.

string(REPLACE "," ";" HEADERS "${HEADERS}")
set(joined "")
foreach(header IN LISTS HEADERS)
  file(READ "${header}" text)
  string(REGEX REPLACE "\n#(include (\"|<wavefold/)|pragma once)[^\n]*" "\n" text "${text}")
  cmake_path(GET header FILENAME name)
  string(APPEND joined "#line 1 \"wavefold/${name}\"\n${text}")
endforeach()
file(WRITE "${OUTPUT}" "${joined}")
