# A user's project, which finds an installed Wavefold, or fetches it from URL.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)
if("fortran" IN_LIST COMPONENTS)
  enable_language(Fortran)
endif()

# Habits that must neither break Wavefold's build nor be changed by it.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)

if(URL)
  include(FetchContent)
  FetchContent_Declare(wavefold GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(wavefold)
else()
  find_package(wavefold 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(shared main.c)
target_link_libraries(shared PRIVATE wavefold::wavefold)
add_executable(static main.c)
target_link_libraries(static PRIVATE wavefold::wavefold_static)
if("fortran" IN_LIST COMPONENTS)
  add_executable(fortran main.f90)
  target_link_libraries(fortran PRIVATE wavefold::fortran)
endif()
