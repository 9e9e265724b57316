#include "base/Error.h"

namespace tb {

std::string_view errorKindName(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::BadArgument: return "bad_argument";
    case ErrorKind::IllegalDescriptor: return "illegal_descriptor";
    case ErrorKind::UnreadableFile: return "unreadable_file";
    case ErrorKind::DamagedFile: return "damaged_file";
    case ErrorKind::UnsupportedFile: return "unsupported_file";
    case ErrorKind::WriteFailed: return "write_failed";
    case ErrorKind::MissingDevice: return "missing_device";
    case ErrorKind::DeviceError: return "device_error";
    case ErrorKind::OutOfMemory: return "out_of_memory";
    case ErrorKind::HistoryFull: return "history_full";
    case ErrorKind::KernelFailed: return "kernel_failed";
    case ErrorKind::Cancelled: return "cancelled";
    }
    return "unknown";
}

Error::Error(ErrorKind errorKind, std::string why, std::string attempted, Remedy wayOut)
    : kind(errorKind), cause(std::move(why)), attempt(std::move(attempted)), remedy(std::move(wayOut))
{
}

Error::Error(const Error& other) = default;
Error::Error(Error&& other) noexcept = default;
Error& Error::operator=(const Error& other) = default;
Error& Error::operator=(Error&& other) noexcept = default;
Error::~Error() = default;

Failure detail::formatFailure(ErrorKind kind, const Remedy* remedy, fmt::string_view cause, fmt::format_args args)
{
    return Failure(Error(kind, fmt::vformat(cause, args), {}, remedy != nullptr ? *remedy : Remedy{}));
}

std::string Error::message() const
{
    return attempt.empty() ? cause : fmt::format("Cannot {}. {}", attempt, cause);
}

} // namespace tb
