#include "base/Csv.h"

#include "base/Text.h"

#include <fmt/format.h>

#include <cmath>

namespace tb {

std::string csvText(std::string_view text)
{
    const std::string_view start = trimmed(text).substr(0, 1);
    std::string plain = (start.find_first_of("=+-@") == 0 ? "'" : "") + printable(text);
    if (plain.find_first_of(",;\"") == std::string::npos)
        return plain;
    std::string quoted = "\"";
    for (const char letter : plain)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

std::string csvNumber(long double value)
{
    if (std::isnan(value))
        return "nan";
    if (value == std::floor(value) && std::abs(value) > 0x1p53 && std::abs(value) < 0x1p64)
        return fmt::format("{}{}", value < 0 ? "-" : "", static_cast<std::uint64_t>(std::abs(value)));
    return fmt::format("{}", static_cast<double>(value));
}

} // namespace tb
