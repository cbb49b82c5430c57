# Read by cpack as it starts. Only `view` loads SDL2, so that is recommended, and kept out of the dependencies.
find_program(shlibdeps dpkg-shlibdeps REQUIRED)
string(REPLACE ", " ";" recommended ${CPACK_DEBIAN_PACKAGE_RECOMMENDS})
list(TRANSFORM recommended PREPEND -x)
set(SHLIBDEPS_EXECUTABLE ${shlibdeps} ${recommended})
