# The layout is fixed, because the command finds its priors and its CUDA module from its own place.
include(CMakePackageConfigHelpers)

set(include_dir include)
set(priors_dir share/mrc/priors)
set(package_dir share/cmake/mrc)

install(DIRECTORY include/ DESTINATION ${include_dir})
install(DIRECTORY priors/ DESTINATION ${priors_dir})
include(cmake/licences.cmake)

configure_package_config_file(cmake/mrcConfig.cmake.in package/mrcConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS include_dir priors_dir)
write_basic_package_version_file(package/mrcConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES cmake/targets.cmake DESTINATION ${package_dir})

if(MRC_BUILD_TOOLS)
  # One search path serves the build and the install. CMake would otherwise pad the build's with empty entries, which
  # make the loader search the current folder.
  set(one_search_path BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  set_target_properties(mrc PROPERTIES ${one_search_path} INSTALL_RPATH "$ORIGIN/../lib/mrc;$ORIGIN/../laszip/lib")

  # The command takes along the libraries that a plain system lacks, or has too old.
  install(TARGETS mrc RUNTIME_DEPENDENCY_SET mrc_libraries DESTINATION bin)
  install(RUNTIME_DEPENDENCY_SET mrc_libraries DESTINATION lib/mrc
    PRE_INCLUDE_REGEXES laszip lzf qhull libstdc libgcc_s PRE_EXCLUDE_REGEXES .)
  # CMake strips only what it built, and GCC's libraries may be mostly debugging symbols.
  install(CODE "file(GLOB runtime \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/mrc/lib[gs]*.so.*\")
    execute_process(COMMAND \"${CMAKE_STRIP}\" --strip-unneeded \${runtime} COMMAND_ERROR_IS_FATAL ANY)")
  if(MRC_CUDA)
    set_target_properties(cuda_engine PROPERTIES ${one_search_path} INSTALL_RPATH $ORIGIN)
    install(TARGETS cuda_engine DESTINATION lib/mrc OPTIONAL)
  endif()
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
