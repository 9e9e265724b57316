#include "io/FaceNames.h"

#include "base/Text.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace tb {
namespace {

struct FaceWord {
    std::string text;
    size_t face;
    FaceWording wording = FaceWording::Axis;
};

/// Of the faces that a loose wording must name to count as a cube. Four compass points may be the tiles of a map.
constexpr size_t kFewestLooseFaces = 5;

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
    const std::array<std::string, 6> unity{"left", "right", "up", "down", "front", "back"};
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
            ranks[1].push_back({direction, face, FaceWording::Direction});
        const char sign = face % 2 == 0 ? '+' : '-';
        ranks[2].push_back({{sign, axis}, face});
        ranks[2].push_back({{axis, sign}, face});
        // Unity's "Left+X" and "Right [-X]" go by their axis.
        for (const std::string& direction : {unity[face], unity[face ^ 1]}) {
            ranks[0].push_back({direction + sign + axis, face});
            ranks[0].push_back({direction + " [" + sign + axis + "]", face});
        }
    }
    return ranks;
}

std::vector<FaceWord> looseFaceWords()
{
    const std::array<std::vector<std::string>, 6> texts{{{"east"},
                                                         {"west"},
                                                         {"ceiling", "zenith"},
                                                         {"floor", "nadir", "btm"},
                                                         {"north", "forward", "fwd"},
                                                         {"south", "backward", "rear"}}};
    std::vector<FaceWord> words;
    for (size_t face = 0; face < texts.size(); ++face) {
        for (const std::string& text : texts[face])
            words.push_back({text, face, FaceWording::Loose});
    }
    return words;
}

/// True unless a word runs on across `position`. A capital after a small letter starts a new one: "skyPosX". So does
/// the last capital of several: "HDRFront".
bool isWordBoundary(std::string_view name, size_t position)
{
    const auto isSmall = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
    if (position == 0 || position == name.size())
        return true;
    const char before = name[position - 1];
    const char after = name[position];
    return !(isSmall(before) || isCapital(before)) || !(isSmall(after) || isCapital(after)) ||
           (isCapital(after) && (isSmall(before) || (position + 1 < name.size() && isSmall(name[position + 1]))));
}

/// True for the unit in "512px". A single digit before "px" is more likely the number of a cube.
bool isPixelCount(std::string_view name, size_t position)
{
    return position >= 2 && name.substr(position).starts_with("px") && parseUnsigned(name.substr(position - 2, 2));
}

/// CubeMapGen ends a name with the level and the face, as in sky_m00_c05. `name` is in small letters.
std::optional<size_t> numberedFace(std::string_view name)
{
    constexpr size_t kLength = std::string_view("m00_c00").size();
    const std::string_view end = name.substr(name.size() - std::min(name.size(), kLength));
    if (end.size() < kLength || end[0] != 'm' || !parseUnsigned(end.substr(1, 2)) || end.substr(3, 2) != "_c")
        return std::nullopt;
    const std::optional<size_t> face = parseUnsigned(end.substr(5));
    return face < 6U ? face : std::nullopt;
}

/// Files whose names differ in one letter are faces if those letters, and no others, are most of one alphabet.
void nameByLetters(const std::vector<Path>& files, std::vector<std::optional<NamedFace>>& faces)
{
    // "b" is the back beside "d", and the bottom in the last two.
    constexpr std::array<std::string_view, 5> kAlphabets{"rludfb", "rltdfb", "ewudns", "ewtbns", "rltbfk"};
    std::map<std::string, std::vector<std::pair<char, size_t>>> sets;
    for (size_t index = 0; index < files.size(); ++index) {
        const std::string name = files[index].stem().string();
        const std::string lower = toLower(name);
        for (size_t at = 0; at < name.size(); ++at) {
            if (lower[at] >= 'a' && lower[at] <= 'z' &&
                (at + 1 == name.size() || (isWordBoundary(name, at) && isWordBoundary(name, at + 1))))
                sets[(files[index].parent_path() / std::string(lower).replace(at, 1, "*")).string()].emplace_back(
                    lower[at], index);
        }
    }
    for (const auto& [cube, members] : sets) {
        const std::map<char, size_t> letters(members.begin(), members.end());
        const auto* alphabet = std::ranges::find_if(kAlphabets, [&](std::string_view candidate) {
            return std::ranges::all_of(
                letters, [&](const auto& each) { return candidate.find(each.first) != std::string_view::npos; });
        });
        if (letters.size() < kFewestLooseFaces || alphabet == kAlphabets.end())
            continue;
        for (const auto& [letter, index] : members)
            faces[index] = NamedFace{alphabet->find(letter), cube, FaceWording::Loose};
    }
}

} // namespace

std::optional<NamedFace> faceFromFileName(const Path& path)
{
    static const auto ranks = faceWordsByRank();
    const std::string name = path.stem().string();
    const std::string lower = toLower(name);
    const auto named = [&](const FaceWord& word, size_t position) {
        return NamedFace{word.face,
                         (path.parent_path() / std::string(lower).erase(position, word.text.size())).string(),
                         word.wording};
    };

    const auto lastOf = [&](const std::vector<FaceWord>& words) -> std::optional<NamedFace> {
        for (size_t position = lower.size(); position-- > 0;) {
            if (!isWordBoundary(name, position) || isPixelCount(lower, position))
                continue;
            for (const FaceWord& word : words) {
                if (lower.compare(position, word.text.size(), word.text) == 0 &&
                    isWordBoundary(name, position + word.text.size()))
                    return named(word, position);
            }
        }
        return std::nullopt;
    };

    if (const std::optional<size_t> face = numberedFace(lower))
        return named({"c00", *face, FaceWording::Loose}, lower.size() - 3);
    for (const std::vector<FaceWord>& words : ranks) {
        if (std::optional<NamedFace> found = lastOf(words))
            return found;
    }
    // Some games glue the word on: "desertft".
    for (const std::vector<FaceWord>& words : ranks) {
        for (const FaceWord& word : words) {
            if (lower.ends_with(word.text))
                return named(word, lower.size() - word.text.size());
        }
    }
    static const std::vector<FaceWord> loose = looseFaceWords();
    return lastOf(loose);
}

std::vector<std::optional<NamedFace>> facesFromFileNames(const std::vector<Path>& files)
{
    std::vector<std::optional<NamedFace>> faces;
    std::map<std::string, std::set<size_t>> facesOfCube;
    for (const Path& file : files) {
        if (const std::optional<NamedFace>& named = faces.emplace_back(faceFromFileName(file)))
            facesOfCube[named->cube].insert(named->face);
    }
    for (std::optional<NamedFace>& named : faces) {
        if (named && named->wording == FaceWording::Loose && facesOfCube[named->cube].size() < kFewestLooseFaces)
            named.reset();
    }
    nameByLetters(files, faces);
    return faces;
}

std::string_view faceFileSuffix(size_t face)
{
    constexpr std::array kSuffixes{"px", "nx", "py", "ny", "pz", "nz"};
    return kSuffixes[face];
}

} // namespace tb
