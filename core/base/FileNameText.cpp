#include "base/FileNameText.h"

namespace tb {
namespace {

bool startsWithStandIn(std::string_view text)
{
    return text.size() >= 4 && (text.starts_with("\xf4\x8f\xba") || text.starts_with("\xf4\x8f\xbb"));
}

/// Of the character that `text` begins with, by table 3-7 of the Unicode standard; 0 where there is none.
size_t characterBytes(std::string_view text)
{
    const auto byte = [&](size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
    const int first = byte(0);
    if (first < 0x80)
        return 1;
    const int least = first == 0xe0 ? 0xa0 : (first == 0xf0 ? 0x90 : 0x80);
    const int most = first == 0xed ? 0x9f : (first == 0xf4 ? 0x8f : 0xbf);
    const size_t length = first < 0xe0 ? 2 : (first < 0xf0 ? 3 : 4);
    bool isValid = first >= 0xc2 && first <= 0xf4 && byte(1) >= least && byte(1) <= most;
    for (size_t at = 2; at < length; ++at)
        isValid = isValid && (byte(at) & 0xc0) == 0x80;
    return isValid ? length : 0;
}

} // namespace

std::string fileNameToText(std::string_view name)
{
    std::string text;
    while (!name.empty()) {
        // A stand-in that is really in the name is spelled out too, so that it comes back as itself.
        if (const size_t length = startsWithStandIn(name) ? 0 : characterBytes(name); length > 0) {
            text += name.substr(0, length);
            name.remove_prefix(length);
        } else {
            const auto stray = static_cast<unsigned char>(name.front());
            text += {'\xf4', '\x8f', static_cast<char>(0xb8 | stray >> 6), static_cast<char>(0x80 | (stray & 0x3f))};
            name.remove_prefix(1);
        }
    }
    return text;
}

std::string fileNameFromText(std::string_view text)
{
    std::string name;
    while (!text.empty()) {
        const bool isStandIn = startsWithStandIn(text);
        name += isStandIn ? static_cast<char>((text[2] & 3) << 6 | (text[3] & 0x3f)) : text.front();
        text.remove_prefix(isStandIn ? 4 : 1);
    }
    return name;
}

} // namespace tb
