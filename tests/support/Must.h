#pragma once

#include "base/Error.h"

#include <stdexcept>

namespace tb::test {

/// The value of a Result that the test needs to go on. An error ends the test with its message.
template <class T>
T must(Result<T> result)
{
    if (!result)
        throw std::runtime_error(result.error().message());
    return detail::takeValue(result);
}

/// The message of a Result that is expected to be an error; "no error" if it is not.
template <class T>
std::string errorOf(const Result<T>& result)
{
    return result ? "no error" : result.error().message();
}

} // namespace tb::test
