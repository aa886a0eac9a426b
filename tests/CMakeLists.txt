add_library(mrc_test_main STATIC main.cpp)
target_include_directories(mrc_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mrc_test_main PUBLIC mrc::mrc Catch2::Catch2)
target_compile_options(mrc_test_main PRIVATE -O0)

set(mrc_sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

# Each program is one translation unit, because most of the time goes into the headers that its files share.
function(mrc_add_tests name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${name} PRIVATE mrc_test_main Eigen3::Eigen)
  target_compile_definitions(test_${name} PRIVATE ${mrc_test_folders})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

function(mrc_sanitize target)
  target_compile_options(${target} PRIVATE ${ARGN} -Og -g1)
  target_link_options(${target} PRIVATE ${ARGN})
endfunction()

set(mrc_test_folders MRC_PRIORS_DIR="${MRC_PRIORS_DIR}" MRC_FORMAT1_DIR="${CMAKE_CURRENT_SOURCE_DIR}/format1")
set(mrc_kernel_suites core geometry autodiff layers)
set(mrc_backend_suites ${mrc_kernel_suites} models training completion)
mrc_add_tests(engine ${mrc_backend_suites} engine scene pipeline shapes embedding format1)

mrc_add_tests(io cloud io prior picture)
mrc_sanitize(test_io ${mrc_sanitizers})

# The kernels a second time, since test_engine must see them as they are optimised for users.
mrc_add_tests(kernels ${mrc_kernel_suites})
mrc_sanitize(test_kernels ${mrc_sanitizers})
set_target_properties(test_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Programs with builds of their own, listed here so that clang-tidy reads them.
file(GLOB built_elsewhere CONFIGURE_DEPENDS io/fuzz/*.cpp consumer/*.cpp)
add_library(mrc_only_linted OBJECT EXCLUDE_FROM_ALL ${built_elsewhere})
target_link_libraries(mrc_only_linted PRIVATE mrc::mrc)
target_compile_definitions(mrc_only_linted PRIVATE PRIORS="${MRC_PRIORS_DIR}")

# tools/check-embedding builds and runs this.
add_executable(test_threads EXCLUDE_FROM_ALL embedding/threads_test.cpp)
target_link_libraries(test_threads PRIVATE mrc_test_main)
target_compile_definitions(test_threads PRIVATE ${mrc_test_folders})
mrc_sanitize(test_threads -fsanitize=thread)
set_target_properties(test_threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(MRC_BUILD_TOOLS)
  find_package(Python3 REQUIRED)
  add_test(NAME command COMMAND ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(command PROPERTIES ENVIRONMENT MRC=$<TARGET_FILE:mrc>)

  # These need more than Python, and report skipped without it. Only the system's Python sees Debian's NumPy.
  find_program(MRC_NUMPY_PYTHON python3 HINTS /usr/bin DOC "A Python with NumPy, SciPy, h5py and perhaps PyTorch")
  option(MRC_FORBID_SKIPS "Fail the tests that lack Chromium or a Python package, instead of skipping them" OFF)
  set(if_skipped SKIP_REGULAR_EXPRESSION)
  if(MRC_FORBID_SKIPS)
    set(if_skipped FAIL_REGULAR_EXPRESSION)
  endif()
  function(mrc_add_optional_tests name folder)
    add_test(NAME ${name} COMMAND ${MRC_NUMPY_PYTHON} -B -m unittest optional_${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT MRC=$<TARGET_FILE:mrc> ${if_skipped} "OK \\(skipped=")
  endfunction()

  foreach(name page converters pytorch)
    mrc_add_optional_tests(${name} command)
  endforeach()
  mrc_add_optional_tests(densify shapes)
  if(MRC_BUILD_BENCHMARKS)
    mrc_add_optional_tests(agreement models)
  endif()
endif()

add_subdirectory(cuda)
