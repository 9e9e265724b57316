#include "io/FaceNames.h"

#include "base/Text.h"

#include <array>

namespace tb {
namespace {

struct FaceWord {
    std::string text;
    size_t face;
};

/// Explicit axes before directions, and those before a bare sign: "pos-x" holds "-x", and "back_yard_px" holds "back".
std::array<std::vector<FaceWord>, 3> faceWordsByRank()
{
    std::array<std::vector<FaceWord>, 3> ranks;
    const std::array<std::vector<std::string>, 2> signs{
        {{"positive", "plus", "pos", "p"}, {"negative", "minus", "neg", "n"}}};
    const std::array<std::vector<std::string>, 6> directions{{{"right", "rt"},
                                                              {"left", "lf"},
                                                              {"top", "up"},
                                                              {"bottom", "down", "bot", "dn"},
                                                              {"front", "ft"},
                                                              {"back", "bk"}}};
    for (size_t face = 0; face < 6; ++face) {
        const char axis = "xyz"[face / 2];
        for (const std::string& sign : signs[face % 2]) {
            for (const std::string_view gap : {"", "_", "-", " ", "."}) {
                if (sign.size() == 1 && !gap.empty())
                    continue;
                ranks[0].push_back({fmt::format("{}{}{}", sign, gap, axis), face});
                ranks[0].push_back({fmt::format("{}{}{}", axis, gap, sign), face});
            }
        }
        for (const std::string& direction : directions[face])
            ranks[1].push_back({direction, face});
        const char sign = face % 2 == 0 ? '+' : '-';
        ranks[2].push_back({{sign, axis}, face});
        ranks[2].push_back({{axis, sign}, face});
    }
    return ranks;
}

/// True unless a word runs on across `position`. A capital after a small letter starts a new one: "skyPosX".
bool isWordBoundary(std::string_view name, size_t position)
{
    const auto isSmall = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
    if (position == 0 || position == name.size())
        return true;
    const char before = name[position - 1];
    const char after = name[position];
    return !(isSmall(before) || isCapital(before)) || !(isSmall(after) || isCapital(after)) ||
           (isSmall(before) && isCapital(after));
}

/// True for the unit in "512px". A single digit before "px" is more likely the number of a cube.
bool isPixelCount(std::string_view name, size_t position)
{
    return position >= 2 && name.substr(position).starts_with("px") && parseUnsigned(name.substr(position - 2, 2));
}

} // namespace

std::optional<NamedFace> faceFromFileName(const Path& path)
{
    static const auto ranks = faceWordsByRank();
    const std::string name = path.stem().string();
    const std::string lower = toLower(name);
    const auto named = [&](const FaceWord& word, size_t position) {
        return NamedFace{word.face,
                         (path.parent_path() / std::string(lower).erase(position, word.text.size())).string()};
    };

    // Within a rank, the word nearest the end of the name wins.
    for (const std::vector<FaceWord>& words : ranks) {
        for (size_t position = lower.size(); position-- > 0;) {
            for (const FaceWord& word : words) {
                if (!isPixelCount(lower, position) && lower.compare(position, word.text.size(), word.text) == 0 &&
                    isWordBoundary(name, position) && isWordBoundary(name, position + word.text.size()))
                    return named(word, position);
            }
        }
    }
    // Some games glue the word on: "desertft".
    for (const std::vector<FaceWord>& words : ranks) {
        for (const FaceWord& word : words) {
            if (lower.ends_with(word.text))
                return named(word, lower.size() - word.text.size());
        }
    }
    return std::nullopt;
}

std::string_view faceFileSuffix(size_t face)
{
    constexpr std::array kSuffixes{"px", "nx", "py", "ny", "pz", "nz"};
    return kSuffixes[face];
}

} // namespace tb
