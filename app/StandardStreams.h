#pragma once

#include <fcntl.h>
#include <initializer_list>
#include <unistd.h>

namespace tb {

/// Connects those that were closed to /dev/null. Otherwise the first files to be opened would get their numbers, and
/// with them whatever is printed.
inline void openStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    }
}

} // namespace tb
