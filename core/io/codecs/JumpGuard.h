#pragma once

#include "base/Error.h"

#include <csetjmp>
#include <optional>

namespace tb {

/// Turns the errors of a C library that reports them by longjmp, as libpng and libjpeg do, into Results.
class JumpGuard {
public:
    /// Runs calls into the library. They must keep no object with a destructor alive.
    template <class Calls>
    Result<void> run(const Calls& calls)
    {
        if (setjmp(m_return) != 0) // NOLINT(cert-err52-cpp)
            return Failure(m_error);
        calls();
        return {};
    }

    /// For the library's error callback: first set the error, then leave.
    void setError(Error error) { m_error = std::move(error); }
    [[noreturn]] void leave() { std::longjmp(m_return, 1); } // NOLINT(cert-err52-cpp)

    /// For its input and output callbacks: leaves if operation() fails.
    template <class Operation>
    void leaveUnless(const Operation& operation)
    {
        // The temporary Result is gone before the jump.
        const bool succeeded = operation().map_error([this](Error error) { setError(std::move(error)); }).has_value();
        if (!succeeded)
            leave();
    }

private:
    std::jmp_buf m_return{};
    Error m_error{};
};

} // namespace tb
