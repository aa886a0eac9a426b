# The notices of the libraries that the installed command holds or takes along.
set(licences_dir share/doc/mrc/licences)

# Installs the first file that the patterns match. Without one the install fails, rather than ship without a notice.
function(mrc_install_notice name)
  string(MAKE_C_IDENTIFIER ${name} id)
  string(TOUPPER MRC_NOTICE_${id} override)
  foreach(pattern ${${override}} ${ARGN})
    file(GLOB found ${pattern})
    if(found)
      list(GET found 0 notice)
      file(REAL_PATH ${notice} notice)
      install(FILES ${notice} DESTINATION ${licences_dir} RENAME ${name})
      return()
    endif()
  endforeach()
  install(CODE "message(FATAL_ERROR \"The notice of ${name} was not found. Name its file in ${override}.\")")
endfunction()

# A library's notice lies with its sources if they were downloaded, and otherwise where the system keeps them.
function(mrc_install_library_notice name debian_package)
  FetchContent_GetProperties(${name} SOURCE_DIR sources)
  string(TOLOWER ${name} name)
  if(sources)
    mrc_install_notice(${name} ${sources}/LICENSE ${sources}/LICENSE.MIT ${sources}/COPYING.txt ${sources}/COPYING.MPL2)
  else()
    mrc_install_notice(${name} /usr/share/doc/${debian_package}/copyright /usr/share/licenses/${name}*/*)
  endif()
endfunction()

# Debian's notices refer to these texts.
function(mrc_install_licence_text name)
  mrc_install_notice(${name} /usr/share/common-licenses/${name} /usr/share/licenses/spdx/${name}*)
endfunction()

mrc_install_notice(mrc ${PROJECT_SOURCE_DIR}/LICENSE)
if(NOT MRC_BUILD_TOOLS)
  return()
endif()

mrc_install_library_notice(nlohmann_json nlohmann-json3-dev)
mrc_install_library_notice(CLI11 libcli11-dev)
mrc_install_library_notice(stb libstb-dev)
mrc_install_library_notice(Qhull libqhull-dev)
mrc_install_notice(gcc-runtime /usr/share/doc/libgcc-s1/copyright /usr/share/licenses/libstdc++/*)
mrc_install_licence_text(GPL-3)

get_target_property(features mrc::mrc INTERFACE_COMPILE_DEFINITIONS)
if(MRC_HAS_LZF IN_LIST features)
  mrc_install_library_notice(liblzf liblzf-dev)
endif()
if(MRC_HAS_LASZIP IN_LIST features)
  # conda-forge's build has its copyright only at the top of the header.
  mrc_install_notice(laszip ${MRC_LASZIP_INCLUDE_DIR}/../share/doc/liblaszip-dev/copyright
    ${MRC_LASZIP_INCLUDE_DIR}/laszip/laszip_api.h)
  mrc_install_licence_text(LGPL-2.1)
endif()
if(MRC_CUDA)
  # The module holds the CUDA runtime and parts of CUB. NVIDIA's wheels keep their notices beside the toolkit.
  set(toolkit ${CUDAToolkit_BIN_DIR}/..)
  set(any_toolkit ${toolkit}/EULA.txt ${toolkit}/LICENSE /usr/share/doc/cuda-cudart-*/copyright)
  mrc_install_notice(cuda-runtime ${toolkit}/../../nvidia_cuda_runtime-*/licenses/* ${any_toolkit})
  mrc_install_notice(cccl ${toolkit}/../../nvidia_cuda_cccl-*/licenses/* ${any_toolkit})
endif()
