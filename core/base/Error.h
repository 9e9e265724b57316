#pragma once

#include "base/Remedy.h"

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <cstdint>
#include <new>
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
    std::string cause;   ///< Whole sentences on what is wrong. They name no option or menu.
    std::string attempt; ///< Completes "Cannot ...", as in "read sky.png". May be empty.
    Remedy remedy;       ///< May be empty.

    // Defined out of line, since every TB_TRY would otherwise compile its own copy of them.
    Error(ErrorKind errorKind = ErrorKind::BadArgument, std::string why = {}, std::string attempted = {},
          Remedy wayOut = {});
    Error(const Error& other);
    Error(Error&& other) noexcept;
    Error& operator=(const Error& other);
    Error& operator=(Error&& other) noexcept;
    ~Error();

    /// The attempt and the cause, without the remedy.
    std::string message() const;
};

template <class T>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

namespace detail {
[[gnu::cold]] Failure formatFailure(ErrorKind kind, const Remedy* remedy, fmt::string_view cause,
                                    fmt::format_args args);

template <class T>
T takeValue(Result<T>& result)
{
    return std::move(*result);
}
inline void takeValue(Result<void>& /*result*/) {}
} // namespace detail

template <class... Args>
Failure fail(ErrorKind kind, fmt::format_string<const Args&...> cause, const Args&... args)
{
    return detail::formatFailure(kind, nullptr, cause, fmt::make_format_args(args...));
}

template <class... Args>
Failure fail(ErrorKind kind, const Remedy& remedy, fmt::format_string<const Args&...> cause, const Args&... args)
{
    return detail::formatFailure(kind, &remedy, cause, fmt::make_format_args(args...));
}

/// Names what was attempted, unless a lower layer already has.
template <class T>
Result<T> attempting(std::string_view attempt, Result<T> result)
{
    if (!result && result.error().attempt.empty())
        result.error().attempt = attempt;
    return result;
}

/// The Result of `work`, or an error if it throws std::bad_alloc.
template <class Work>
auto catchingBadAlloc(const Work& work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return fail(ErrorKind::OutOfMemory, "The machine ran out of host memory.");
    }
}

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
