set(CPACK_GENERATOR DEB TXZ)
set(CPACK_PACKAGE_NAME texelbench)
set(CPACK_PACKAGE_CONTACT "The Texelbench project")
set(CPACK_PACKAGE_DESCRIPTION "Shows, edits, samples and times GPU arrays, and captures those of other programs.
It needs no GPU to start. CUDA needs NVIDIA's driver.")
set(CPACK_PACKAGE_FILE_NAME texelbench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageKinds.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-image-formats-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1")
include(CPack)
