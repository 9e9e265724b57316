// The .cube lookup tables of Adobe and DaVinci Resolve: keywords, and then lines of three numbers with red fastest.

#include "base/NumberText.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"

#include <algorithm>

namespace tb {
namespace {

struct CubeText {
    std::array<size_t, 2> sizes{}; ///< Of the 1D and the 3D table. Resolve's files may have both, in this order.
    std::vector<float> values;
    std::vector<std::string> domains; ///< The lines that move a table's input away from 0 to 1.
};

std::vector<std::string> cubeWords(std::string_view line)
{
    std::vector<std::string> words = split(line.substr(0, line.find('#')), " \t");
    std::erase(words, "");
    return words;
}

Result<void> readCubeKeyword(const std::vector<std::string>& words, CubeText& cube)
{
    const std::string keyword = toLower(words.front());
    if (keyword == "lut_1d_size" || keyword == "lut_3d_size") {
        const bool isVolume = keyword == "lut_3d_size";
        const size_t most = isVolume ? 256 : 65536;
        size_t& size = cube.sizes[isVolume ? 1 : 0];
        size = words.size() == 2 ? parseUnsigned(words[1]).value_or(0) : 0;
        if (size < 2 || size > most)
            return fail(ErrorKind::DamagedFile, "{} takes one number from 2 to {}.", words.front(), most);
    }
    const bool isRange = keyword.ends_with("_input_range");
    for (size_t index = 1; index < words.size() && (isRange || keyword.starts_with("domain_")); ++index) {
        if (parseReal(words[index]) != (keyword == "domain_max" || (isRange && index == 2) ? 1 : 0)) {
            cube.domains.push_back(join(words, " "));
            break;
        }
    }
    return {};
}

Result<void> readCubeLine(std::string_view line, CubeText& cube)
{
    const std::vector<std::string> words = cubeWords(line);
    if (words.empty())
        return {};
    if (std::isalpha(static_cast<unsigned char>(words.front().front())) != 0 && !parseReal(words.front()))
        return readCubeKeyword(words, cube);
    const bool isPlain = words.size() == 3 && std::ranges::all_of(words, [](const std::string& word) {
                             return parseReal(word).has_value();
                         });
    const std::vector<std::string> cells = isPlain ? words : TB_TRY(splitNumbers(line.substr(0, line.find('#')), 3));
    for (const std::string& cell : cells) {
        const std::optional<double> value = parseReal(cell);
        if (!value || cells.size() != 3)
            return fail(ErrorKind::DamagedFile, "It should have three numbers.");
        cube.values.push_back(static_cast<float>(*value));
    }
    return {};
}

Result<CubeText> readCubeText(const InputFile& input)
{
    const std::string text = TB_TRY(readTextFile(input.path(), kGiB));
    CubeText cube;
    for (size_t start = 0, number = 1; start < text.size(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        if (const Result<void> read = readCubeLine(std::string_view(text).substr(start, end - start), cube); !read)
            return fail(ErrorKind::DamagedFile, "Line {} is wrong. {}", number, read.error().cause);
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    const size_t rows = cube.sizes[0] + cube.sizes[1] * cube.sizes[1] * cube.sizes[1];
    if (rows == 0)
        return fail(ErrorKind::DamagedFile, "It has neither LUT_1D_SIZE nor LUT_3D_SIZE.");
    if (cube.values.size() != 3 * rows)
        return fail(ErrorKind::DamagedFile, "Its size calls for {} lines of numbers, and it has {}.", rows,
                    cube.values.size() / 3);
    return cube;
}

Result<std::optional<TensorFile>> listCube(const InputFile& input)
{
    const CubeText cube = TB_TRY(readCubeText(input));
    TensorFile file;
    Tags tags;
    if (!cube.domains.empty()) {
        tags.source.omitted.push_back({Omission::Kind::Metadata, "the range of the table's input"});
        file.notes.push_back(
            fmt::format("The table's ends stand for inputs other than 0 and 1: {}.", joinAsSentence(cube.domains)));
    }
    const float* values = cube.values.data();
    for (const bool isVolume : {false, true}) {
        const size_t size = cube.sizes[isVolume ? 1 : 0];
        if (size == 0)
            continue;
        const TensorInfo info = isVolume
                                    ? TensorInfo{ElementType::F32, {size, size, size, 3}, {"Blue", "Green", "Red", "C"}}
                                    : TensorInfo{ElementType::F32, {size, 3}, {"Input", "C"}};
        HostBuffer elements = TB_TRY(HostBuffer::allocate(info.bytes()));
        std::memcpy(elements.data(), std::exchange(values, values + info.count()), info.bytes());
        file.entries.push_back(
            fileOfTensor({info, std::move(elements)}, isVolume ? "dhwc" : "wc", tags).entries.front());
        if (std::ranges::count(cube.sizes, 0) == 0)
            file.entries.back().info.name = isVolume ? "3d" : "1d";
    }
    return file;
}

bool beginsAsCube(std::string_view head)
{
    const std::string text = toLower(decodeText(head));
    for (const std::string& line : split(text, "\r\n")) {
        if (line.starts_with("lut_1d_size") || line.starts_with("lut_3d_size"))
            return true;
    }
    return false;
}

} // namespace

Reader cubeTableReader()
{
    return {"Cube table", {".cube"}, beginsAsCube, nullptr, listCube};
}

} // namespace tb
