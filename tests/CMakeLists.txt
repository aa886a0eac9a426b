add_library(mrc_test_main STATIC main.cpp)
target_include_directories(mrc_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mrc_test_main PUBLIC mrc::mrc Catch2::Catch2)
target_compile_options(mrc_test_main PRIVATE -O0)

# Each program is one translation unit, because most of the time goes into the headers that its files share.
function(mrc_add_tests name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${name} PRIVATE mrc_test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

set(mrc_backend_suites core geometry autodiff layers models training completion)
mrc_add_tests(engine ${mrc_backend_suites} shapes embedding format1)
target_link_libraries(test_engine PRIVATE Eigen3::Eigen)
set(mrc_test_folders MRC_PRIORS_DIR="${MRC_PRIORS_DIR}" MRC_FORMAT1_DIR="${CMAKE_CURRENT_SOURCE_DIR}/format1")
target_compile_definitions(test_engine PRIVATE ${mrc_test_folders})
mrc_add_tests(io cloud io prior picture)

# Programs with builds of their own, listed here so that clang-tidy reads them.
file(GLOB built_elsewhere CONFIGURE_DEPENDS io/fuzz/*.cpp consumer/*.cpp)
add_library(mrc_only_linted OBJECT EXCLUDE_FROM_ALL ${built_elsewhere})
target_link_libraries(mrc_only_linted PRIVATE mrc::mrc)
target_compile_definitions(mrc_only_linted PRIVATE PRIORS="${MRC_PRIORS_DIR}")

# tools/check-embedding builds and runs this.
add_executable(test_threads EXCLUDE_FROM_ALL embedding/threads_test.cpp)
target_link_libraries(test_threads PRIVATE mrc_test_main)
target_compile_definitions(test_threads PRIVATE ${mrc_test_folders})
target_compile_options(test_threads PRIVATE -fsanitize=thread -Og -g1)
target_link_options(test_threads PRIVATE -fsanitize=thread)
set_target_properties(test_threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(MRC_BUILD_TOOLS)
  find_package(Python3 REQUIRED)
  add_test(NAME command COMMAND ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(command PROPERTIES ENVIRONMENT MRC=$<TARGET_FILE:mrc>)

  # These need more than Python, and report skipped without it. Only the system's Python sees Debian's NumPy.
  find_program(MRC_NUMPY_PYTHON python3 HINTS /usr/bin DOC "A Python with NumPy, h5py and perhaps PyTorch")
  foreach(name page converters pytorch)
    add_test(NAME ${name} COMMAND ${MRC_NUMPY_PYTHON} -B -m unittest optional_${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT MRC=$<TARGET_FILE:mrc> SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
  endforeach()
endif()

add_subdirectory(cuda)
