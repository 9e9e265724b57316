include(GNUInstallDirs)

# Not CMAKE_INSTALL_LIBDIR: findCompanion() looks here, from wherever the programs are.
set(companion_dir lib/texelbench)
set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(manuals ${PROJECT_BINARY_DIR}/app)

install(TARGETS texelbench texelbench-cli DESTINATION bin)
set(installed_programs texelbench texelbench-cli texelbench-hdf5)
foreach(companion texelbench-hdf5 texelbench-kernel-runner texelbench-agent)
    if(TARGET ${companion})
        install(TARGETS ${companion} DESTINATION ${companion_dir})
    endif()
endforeach()
if(TARGET texelbench-kernel-runner)
    list(APPEND installed_programs texelbench-kernel-runner)
endif()
# The tarball has its libraries there. The old kind of search path, unlike RUNPATH, also serves their own dependencies.
foreach(program IN LISTS installed_programs)
    set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../${companion_dir}")
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()
foreach(companion texelbench-hdf5 texelbench-kernel-runner)
    if(TARGET ${companion})
        set_property(TARGET ${companion} PROPERTY INSTALL_RPATH "$ORIGIN" ${CMAKE_INSTALL_RPATH})
    endif()
endforeach()

install(FILES ${desktop}/texelbench.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${desktop}/texelbench.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES resources/icons/texelbench.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${desktop}/texelbench.1 ${manuals}/texelbench-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manuals}/texelbench-cli.bash RENAME texelbench-cli
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manuals}/_texelbench-cli DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/texelbench)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/texelbench)

# The clients. Python's is where Debian's own Python looks, and once more as a project that pip can install elsewhere.
set(clients ${PROJECT_SOURCE_DIR}/app/clients)
install(DIRECTORY ${clients}/python/texelbench DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${clients}/python DESTINATION share/texelbench PATTERN __pycache__ EXCLUDE)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(TexelbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${clients}/cpp/texelbench.h DESTINATION include)
install(FILES ${clients}/cpp/TexelbenchConfig.cmake ${PROJECT_BINARY_DIR}/TexelbenchConfigVersion.cmake
        DESTINATION share/cmake/Texelbench)

# Only the tarball asks for this component.
configure_file(cmake/Bundle.cmake.in Bundle.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/Bundle.cmake COMPONENT bundle EXCLUDE_FROM_ALL)
