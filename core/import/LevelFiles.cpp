#include "import/LevelFiles.h"

#include "import/FileOrder.h"

#include <algorithm>
#include <bit>

namespace tb {
namespace {

/// No array has more levels.
constexpr size_t kMostLevelFiles = 32;

/// The words that a level's number follows. Those that come first mean nothing else.
constexpr std::array<std::string_view, 8> kLevelWords{"mip", "mipmap", "miplevel", "lod", "m", "level", "lvl", "l"};
constexpr size_t kSureLevelWords = 4;
/// The rest may count from 1.
constexpr size_t kLevelWordsFromZero = 5;

/// A name as its words and numbers, in small letters, without any size such as "256x256".
using NameWords = std::vector<std::string>;

bool isNumberWord(std::string_view word)
{
    return !word.empty() && word.front() >= '0' && word.front() <= '9';
}

NameWords wordsOfName(std::string_view name)
{
    enum Kind : std::uint8_t { Separator, Digit, Capital, Small };
    NameWords words;
    Kind before = Separator;
    for (const char letter : name) {
        Kind kind = (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) > 127 ? Small : Separator;
        if (letter >= 'A' && letter <= 'Z')
            kind = Capital;
        else if (letter >= '0' && letter <= '9')
            kind = Digit;
        if (kind != Separator && kind != before && (kind != Small || before != Capital))
            words.emplace_back();
        if (kind != Separator)
            words.back() += toLower({&letter, 1});
        before = kind;
    }
    for (size_t at = 0; at + 2 < words.size(); ++at) {
        if (isNumberWord(words[at]) && words[at + 1] == "x" && isNumberWord(words[at + 2]))
            words.erase(words.begin() + at, words.begin() + at + 3);
    }
    return words;
}

/// The folders that all files share tell nothing.
std::vector<NameWords> wordsOfFiles(const std::vector<Path>& files)
{
    std::string shared = (files.front().parent_path() / "").string();
    for (const Path& file : files)
        shared.erase(std::ranges::mismatch(shared, file.native()).in1, shared.end());
    const size_t start = shared.rfind('/') + 1;
    std::vector<NameWords> words;
    words.reserve(files.size());
    for (const Path& file : files)
        words.push_back(wordsOfName(withoutExtension(file).string().substr(start)));
    return words;
}

struct LevelMember {
    Path path;
    NameWords rest; ///< Of its name, which its counterparts in other levels share.
};

/// One way to read a level's number out of each name.
struct LevelReading {
    size_t word = kLevelWords.size(); ///< That the numbers follow, if any.
    std::map<size_t, std::vector<LevelMember>> levels;
    std::vector<LevelMember> unnumbered;

    bool hasWord() const { return word < kLevelWords.size(); }
    void add(const Path& file, NameWords words, std::optional<size_t> place)
    {
        const std::optional<size_t> number = place ? parseUnsigned(words[*place]) : std::nullopt;
        if (number)
            words.erase(words.begin() + *place - (hasWord() ? 1 : 0), words.begin() + *place + 1);
        (number ? levels[*number] : unnumbered).push_back({file, std::move(words)});
    }
};

bool hasCounterpart(const LevelMember& member, const std::vector<LevelMember>& others)
{
    return std::ranges::count(others, member.rest, &LevelMember::rest) > 0;
}

LevelReading readAfterWord(const std::vector<Path>& files, const std::vector<NameWords>& names, size_t word)
{
    LevelReading reading{word};
    for (size_t index = 0; index < files.size(); ++index) {
        std::optional<size_t> place;
        for (size_t at = 1; at < names[index].size(); ++at)
            place = names[index][at - 1] == kLevelWords[word] && isNumberWord(names[index][at]) ? at : place;
        reading.add(files[index], names[index], place);
    }
    // The finest level may go without a number: sky.png, sky_mip1.png.
    if (!reading.levels.empty() && reading.levels.begin()->first == 1) {
        const auto finest = std::ranges::stable_partition(reading.unnumbered, [&](const LevelMember& member) {
            return !hasCounterpart(member, reading.levels.at(1));
        });
        if (!finest.empty())
            reading.levels[0].assign(finest.begin(), finest.end());
        reading.unnumbered.erase(finest.begin(), finest.end());
    }
    return reading;
}

/// `fromEnd` counts the numbers of a name backwards.
LevelReading readPlainNumber(const std::vector<Path>& files, const std::vector<NameWords>& names, size_t fromEnd)
{
    LevelReading reading;
    for (size_t index = 0; index < files.size(); ++index) {
        std::optional<size_t> place;
        for (size_t at = names[index].size(), seen = 0; at-- > 0 && !place;) {
            if (isNumberWord(names[index][at]) && seen++ == fromEnd)
                place = at;
        }
        reading.add(files[index], names[index], place);
    }
    return reading;
}

Extent halvedSize(Extent size, size_t times)
{
    const auto halved = [&](size_t length) { return times < 64 ? std::max<size_t>(length >> times, 1) : 1; };
    return {halved(size.width), halved(size.height), 1};
}

/// The size of each level's first file, or nothing where one cannot be read.
std::map<size_t, Extent> sizesOfLevels(const LevelReading& reading, const ReadOptions& options)
{
    std::map<size_t, Extent> sizes;
    for (const auto& [number, members] : reading.levels) {
        const Result<SourceFile> file = openSourceFile(members.front().path, options);
        if (!file)
            return {};
        sizes[number] = halvedSize(file->decoder.descriptor.size(), 0);
    }
    return sizes;
}

/// Numbers that are widths, as in sky_256 and sky_128, become the levels that they stand for.
void countWidthsAsLevels(LevelReading& reading, std::map<size_t, Extent>& sizes)
{
    const size_t widest = sizes.rbegin()->first;
    const auto levelOf = [&](size_t width) {
        return static_cast<size_t>(std::bit_width(widest) - std::bit_width(width));
    };
    if (!std::ranges::all_of(sizes, [&](const auto& each) {
            return each.first == each.second.width && each.first == widest >> levelOf(each.first);
        }))
        return;
    for (const auto& [width, members] : std::exchange(reading.levels, {}))
        reading.levels[levelOf(width)] = members;
    for (const auto& [width, size] : std::exchange(sizes, {}))
        sizes[levelOf(width)] = size;
}

enum class LevelEvidence : std::uint8_t { None, Doubtful, Enough };

/// How far the sizes bear a reading out. In part is enough where the files could not be loaded as layers either, so
/// that the refusal can name the level that is wrong.
LevelEvidence weighLevels(const LevelReading& reading, const std::map<size_t, Extent>& sizes,
                          const ImportRequest& request)
{
    const auto enoughIf = [](bool isEnough) { return isEnough ? LevelEvidence::Enough : LevelEvidence::None; };
    const size_t first = sizes.begin()->first;
    const Extent finest = sizes.begin()->second;
    const Extent coarsest = sizes.rbegin()->second;
    if (coarsest.width * coarsest.height >= finest.width * finest.height)
        return LevelEvidence::None;
    if (request.levelFiles == true || reading.word < kSureLevelWords)
        return LevelEvidence::Enough;
    const auto halves = [&](const auto& each) { return each.second == halvedSize(finest, each.first - first); };
    const bool allHalve = std::ranges::all_of(sizes, halves);
    // Scaling is how pictures of different sizes become layers.
    const bool isScaled = !request.size.empty();
    if (reading.word < kLevelWordsFromZero || (reading.hasWord() && first == 0))
        return enoughIf(!isScaled || allHalve);

    const auto isNamedAlike = [&](const auto& level) {
        return hasCounterpart(level.second.front(), reading.levels.begin()->second);
    };
    if (first > 1 || !std::ranges::all_of(reading.levels, isNamedAlike))
        return LevelEvidence::None;
    // A few numbered pictures may halve by chance, as may the skies of a game's level1 and level2.
    if (sizes.size() < 3 + first)
        return allHalve && !isScaled ? LevelEvidence::Doubtful : LevelEvidence::None;
    const bool asksForLayers = request.layers || (request.shape && isLayered(*request.shape));
    return enoughIf(isScaled ? allHalve && !asksForLayers : halves(*std::next(sizes.begin())));
}

/// A word that may mean something else must be in most names: the l of sky_l_0 is a face.
bool coversEnoughFiles(const LevelReading& reading, size_t files)
{
    if (!reading.hasWord())
        return reading.unnumbered.empty();
    return reading.word < kSureLevelWords || 2 * reading.unnumbered.size() < files;
}

Result<std::optional<LevelReading>> findLevelReading(const std::vector<Path>& files, const ImportRequest& request,
                                                     const FileNames& shown)
{
    constexpr size_t kNumbersTried = 4;
    if (files.size() < 2 || request.levelFiles == false)
        return std::optional<LevelReading>();
    const std::vector<NameWords> names = wordsOfFiles(files);
    for (size_t way = 0; way < kLevelWords.size() + kNumbersTried; ++way) {
        LevelReading reading = way < kLevelWords.size() ? readAfterWord(files, names, way)
                                                        : readPlainNumber(files, names, way - kLevelWords.size());
        if (reading.levels.size() < 2 || reading.levels.size() > kMostLevelFiles ||
            !coversEnoughFiles(reading, files.size()))
            continue;
        std::map<size_t, Extent> sizes = sizesOfLevels(reading, request.reading);
        if (sizes.empty())
            continue;
        if (!reading.hasWord())
            countWidthsAsLevels(reading, sizes);
        const LevelEvidence evidence = weighLevels(reading, sizes, request);
        if (evidence == LevelEvidence::Enough)
            return std::optional(std::move(reading));
        if (evidence == LevelEvidence::Doubtful) {
            const auto described = [&](const auto& level) {
                return fmt::format("{} is {}x{}", shown.of(reading.levels.at(level.first).front().path),
                                   level.second.width, level.second.height);
            };
            return fail(ErrorKind::UnsupportedFile, Remedy{Setting::LevelFiles},
                        "The images differ in size: {}, and {}. Give a size to scale them all to, unless they are mip "
                        "levels.",
                        described(*sizes.begin()), described(*std::next(sizes.begin())));
        }
    }
    return std::optional<LevelReading>();
}

Result<void> checkNoLevelMissing(const LevelReading& reading, const ImportRequest& request, const FileNames& names)
{
    size_t expected = reading.levels.begin()->first;
    if (expected > (reading.word < kLevelWordsFromZero ? 0U : 1U) && request.levelFiles != true) {
        return fail(ErrorKind::UnreadableFile, Remedy{Setting::LevelFiles},
                    "The files are named as mip levels, and level 0 is missing: they begin with {}.",
                    names.of(reading.levels.begin()->second.front().path));
    }
    for (const auto& [number, members] : reading.levels) {
        if (number != expected) {
            return fail(ErrorKind::UnreadableFile, Remedy{Setting::NoLevelFiles},
                        "The files are named as mip levels, and level {} is missing, between {} and {}.", expected,
                        names.of(reading.levels.at(expected - 1).front().path), names.of(members.front().path));
        }
        ++expected;
    }
    return {};
}

/// A folder of levels may hold a preview too, but a file that the user named is not left out.
Result<void> skipUnnumbered(const LevelReading& reading, const ImportRequest& request, const FileNames& names,
                            Notes& notes)
{
    std::vector<Path> skipped;
    std::ranges::transform(reading.unnumbered, std::back_inserter(skipped), &LevelMember::path);
    if (skipped.empty())
        return {};
    const auto isUsed = [&](const Path& input) {
        const auto isWithin = [folder = (input / "").native(), &input](const LevelMember& member) {
            return member.path == input || member.path.native().starts_with(folder);
        };
        return std::ranges::any_of(reading.levels,
                                   [&](const auto& level) { return std::ranges::any_of(level.second, isWithin); });
    };
    if (!std::ranges::all_of(request.inputs, isUsed)) {
        return fail(ErrorKind::BadArgument, Remedy{Setting::NoLevelFiles},
                    "Some inputs are named as mip levels, and others are not: {}. Leave those out.",
                    names.list(skipped));
    }
    notes.push_back(fmt::format("Skipped, as not named as a mip level: {}.", names.list(skipped)));
    return {};
}

/// In the order of their counterparts in the finest level, where they have any.
Result<std::vector<Path>> inOrderOfFinest(std::vector<LevelMember> members, const std::vector<LevelMember>& finest,
                                          const FileNames& names)
{
    std::map<NameWords, size_t> places;
    for (const LevelMember& member : finest)
        places.try_emplace(member.rest, places.size());
    const auto isKnown = [&](const LevelMember& member) { return places.contains(member.rest); };
    const auto stranger = std::ranges::find_if_not(members, isKnown);
    if (stranger == members.end()) {
        std::ranges::stable_sort(members, {}, [&](const LevelMember& member) { return places.at(member.rest); });
    } else if (std::ranges::any_of(members, isKnown)) {
        return fail(ErrorKind::UnreadableFile, Remedy{Setting::NoLevelFiles},
                    "The files are named as mip levels, and the finest level has none that goes with {}.",
                    names.of(stranger->path));
    }
    std::vector<Path> paths;
    std::ranges::transform(members, std::back_inserter(paths), &LevelMember::path);
    return paths;
}

} // namespace

Result<std::vector<std::vector<Path>>> sortIntoLevels(const std::vector<Path>& files, const ImportRequest& request,
                                                      const FileNames& names, Notes& notes)
{
    std::vector<std::vector<Path>> levels;
    const std::optional<LevelReading> reading = TB_TRY(findLevelReading(files, request, names));
    if (!reading && request.levelFiles == true) {
        return fail(ErrorKind::BadArgument,
                    "The files are no mip levels: no number in their names or folders counts up as they shrink.");
    }
    if (!reading) {
        levels.push_back(files);
        return levels;
    }
    TB_TRY(checkNoLevelMissing(*reading, request, names));
    TB_TRY(skipUnnumbered(*reading, request, names, notes));
    for (const auto& [number, members] : reading->levels) {
        std::vector<Path> ordered = TB_TRY(inOrderOfFinest(members, reading->levels.begin()->second, names));
        levels.push_back(std::move(ordered));
    }
    notes.push_back(fmt::format("The files are read as {} mip levels, from {} to {}.", levels.size(),
                                names.of(levels.front().front()), names.of(levels.back().front())));
    return levels;
}

} // namespace tb
