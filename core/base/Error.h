#pragma once

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tb {

enum class ErrorKind : std::uint8_t {
    BadArgument,
    IllegalDescriptor,
    UnreadableFile,
    DamagedFile,
    UnsupportedFile,
    WriteFailed,
    MissingDevice,
    DeviceError,
    OutOfMemory,
    HistoryFull, ///< There is no room to keep what an edit would replace.
    Cancelled,
    KernelFailed, ///< The user's kernel does not compile, faults or runs out of time.
};

/// The kind's name in JSON output, such as "damaged_file".
std::string_view errorKindName(ErrorKind kind);

struct Error {
    ErrorKind kind;
    std::string cause;   ///< Whole sentences: what is wrong and, where there is one, the way out.
    std::string attempt; ///< Completes "Cannot ...", as in "read sky.png". May be empty.

    std::string message() const;
};

template <class T>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

template <class... Args>
Failure fail(ErrorKind kind, fmt::format_string<Args...> cause, Args&&... args)
{
    return Failure(Error{kind, fmt::format(cause, std::forward<Args>(args)...), {}});
}

/// Names what was attempted, unless a lower layer already has.
template <class T>
Result<T> attempting(std::string_view attempt, Result<T> result)
{
    if (!result && result.error().attempt.empty())
        result.error().attempt = attempt;
    return result;
}

namespace detail {
template <class T>
T takeValue(Result<T>& result)
{
    return std::move(*result);
}
inline void takeValue(Result<void>& /*result*/) {}
} // namespace detail

} // namespace tb

/// Yields the value of a Result, or returns its error from the enclosing function. Do not nest it, or use it inside
/// a braced initializer, where GCC skips the destructors of members that are already built.
#define TB_TRY(...)                                                                                                    \
    __extension__({                                                                                                    \
        auto tbTried = (__VA_ARGS__);                                                                                  \
        if (!tbTried)                                                                                                  \
            return ::tb::Failure(std::move(tbTried.error()));                                                          \
        ::tb::detail::takeValue(tbTried);                                                                              \
    })
