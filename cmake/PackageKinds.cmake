# CPack reads this once for each kind of package. The tarball gets its libraries; the .deb depends on them.
if(CPACK_GENERATOR STREQUAL "TXZ")
    list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_dir)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_dir} Texelbench bundle /)
endif()
