// Damaged files give an error or texels, never a crash. scripts/fuzz.sh does the same at length, guided by coverage.

#include "export/Export.h"
#include "support/Exercise.h"
#include "support/TemporaryFolder.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <fstream>

namespace tb::test {
namespace {

/// Returns how many of the mutants were refused.
int openMutants(const std::string& original, const Path& path, int count)
{
    std::mt19937 random(7);
    int refused = 0;
    for (int round = 0; round < count; ++round) {
        std::string mutant = original;
        for (size_t changes = 1 + random() % 3; changes > 0; --changes) {
            constexpr std::array<std::uint8_t, 8> kAwkward{0, 1, 6, 0x7f, 0x80, 0xff, '9', '-'};
            // Mostly in the header, where the sizes are.
            const size_t position = random() % std::min<size_t>(mutant.size(), random() % 4 == 0 ? mutant.size() : 160);
            mutant[position] = static_cast<char>(random() % 2 == 0 ? kAwkward[random() % kAwkward.size()] : random());
        }
        mutant.resize(round % 5 == 0 ? random() % mutant.size() : mutant.size());
        std::ofstream(path, std::ios::binary) << mutant;
        const auto decoded = openSourceFile(path).and_then(
            [&](const SourceFile& file) { return exerciseDecoder(must(InputFile::open(path)), file.decoder); });
        EXPECT_TRUE(decoded || !decoded.error().cause.empty());
        refused += decoded ? 0 : 1;
    }
    return refused;
}

TEST(Mutations, OfTheFilesThatWeWrite)
{
    const TemporaryFolder folder;
    Device& device = *must(sharedDevice("cpu"));
    std::mt19937 random(8);
    const Texture texture{randomArray(device, oddDescriptor(Shape::Cubemap, {}, 0, 3), random), {}};
    for (const Encoder& encoder : encoders()) {
        const Path path = folder / fmt::format("a{}", encoder.extensions.front());
        Progress progress;
        must(runExport(must(planExport(texture.descriptor(), {}, {path})), texture, device, progress));
        EXPECT_GT(openMutants(must(must(InputFile::open(path)).head(kMiB)), path, 400), 40) << encoder.name;
    }
}

TEST(Mutations, OfTheKindsThatWeOnlyRead)
{
    using namespace std::string_literals;
    const TemporaryFolder folder;
    const auto words = [](const std::vector<std::uint32_t>& values) {
        return std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size());
    };
    const std::vector<std::string> originals{
        "P2\n# gray\n3 2\n15\n0 1 2 3 4 5\n", "P6 2 1 65535\n123456abcdef", "PF\n1 2\n-1.0\n" + std::string(24, 'a'),
        "\0\1\x09\0\0\2\0\x18\0\0\0\0\3\0\2\0\x08\0rgbRGB\x83\1\1\0\1"s,
        "\xabKTX 11\xbb\r\n\x1a\n" +
            words({0x04030201, 0x1401, 1, 0x1907, 0x8051, 0x1907, 2, 2, 0, 0, 1, 2, 0, 16, 1, 2, 3, 4, 4, 5})};
    for (const std::string& original : originals) {
        std::ofstream(folder / "a", std::ios::binary) << original;
        must(exerciseDecoder(must(InputFile::open(folder / "a")), must(openSourceFile(folder / "a")).decoder));
        EXPECT_GT(openMutants(original, folder / "a", 1000), 100);
    }
}

} // namespace
} // namespace tb::test
