#include "model/FormatNames.h"
#include "model/MemcpyText.h"
#include "model/MemcpyValidation.h"
#include "support/Must.h"
#include "support/Recordings.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

struct RecordedMemcpy {
    std::string line;
    Memcpy copy;
    bool accepted = false;
    std::string landing;
};

MemcpyEnd recordedMemcpyEnd(const std::string& text, std::span<const std::string> numbers)
{
    const std::vector<std::string> parts = split(text, ",");
    const auto part = [&](size_t index) -> size_t { return std::stoull(parts[index]); };
    MemcpyEnd end{.position = {std::stoull(numbers[0]), std::stoull(numbers[1]), std::stoull(numbers[2])},
                  .pitch = std::stoull(numbers[3]),
                  .rows = std::stoull(numbers[4])};
    if (parts.size() == 2) {
        end.memory = parts[0] == "device" ? MemcpyMemory::Device : MemcpyMemory::Host;
        end.bufferBytes = part(1);
        return end;
    }
    end.memory = MemcpyMemory::Array;
    end.array = {part(1), part(2), part(3), must(parseFormat(parts[0])), static_cast<Flags>(part(4)), part(5)};
    end.level = part(6);
    end.plane = part(7);
    return end;
}

std::vector<RecordedMemcpy> recordedMemcpys()
{
    std::vector<RecordedMemcpy> rows;
    for (const std::string& line : split(readRecording("copies.tsv.gz"), "\n")) {
        const std::vector<std::string> cells = split(line, "\t");
        if (line.empty() || cells[0] == "call")
            continue;
        const std::span<const std::string> all(cells);
        rows.push_back({line,
                        {must(parseMemcpyCall(cells[0])).api,
                         {recordedMemcpyEnd(cells[1], all.subspan(6)), recordedMemcpyEnd(cells[2], all.subspan(11))},
                         {std::stoull(cells[3]), std::stoull(cells[4]), std::stoull(cells[5])}},
                        cells[16] == "0",
                        cells[17]});
    }
    return rows;
}

std::string predictedLanding(const Memcpy& copy)
{
    if (copiedBytes(copy) == 0)
        return "0";
    const MemcpySpan from = touchedSpan(copy, kMemcpySource);
    const MemcpySpan to = touchedSpan(copy, kMemcpyTarget);
    return fmt::format("{},{},{},{},{}", copiedBytes(copy), to.first, from.first, to.last, from.last);
}

/// What is wrong with the validator's answer, or nothing.
std::string disagreementWith(const RecordedMemcpy& row)
{
    const MemcpyValidation validation = validateMemcpy(row.copy);
    if (validation.isValid() != row.accepted)
        return row.accepted ? "refused: " + validation.problems[0].message : "accepted";
    if (row.landing != "-" && predictedLanding(row.copy) != row.landing)
        return "lands at " + predictedLanding(row.copy);
    if (row.accepted && copiedBytes(row.copy) == 0 && validation.warnings.empty())
        return "no warning of an empty copy";
    if (row.accepted && copiedBytes(row.copy) > 0 &&
        predictedLanding(inApi(row.copy, row.copy.api)) != predictedLanding(row.copy))
        return "changes on the way through bytes";
    if (!validation.fixed)
        return validation.isValid() || validation.problems[0].rule == "copy-elements" ? "" : "no fix";
    if (!validateMemcpy(*validation.fixed).isValid() || copiedBytes(*validation.fixed) == 0)
        return "a bad fix: " + memcpyArgumentsText(*validation.fixed);
    return "";
}

TEST(MemcpyValidation, AgreesWithTheH100OnEveryCopyAndOnWhereItsBytesLand)
{
    const std::vector<RecordedMemcpy> rows = recordedMemcpys();
    ASSERT_GE(rows.size(), 10'700U);
    int disagreements = 0;
    for (const RecordedMemcpy& row : rows) {
        ASSERT_TRUE(checkMemcpyEnds(row.copy)) << row.line;
        if (const std::string wrong = disagreementWith(row); !wrong.empty()) {
            ADD_FAILURE() << row.line << ": " << wrong;
            ASSERT_LT(++disagreements, 30);
        }
    }
}

Memcpy wholeUpload(MemcpyApi api, Shape shape, Extent size, size_t layers, const char* format, size_t level = 0)
{
    const Descriptor array =
        Descriptor::of(shape, size, layers, must(parseFormat(format)), 0, level > 0 ? level + 1 : 0);
    return wholeLevelCopy({.ends = {{{MemcpyMemory::Host}, {MemcpyMemory::Array, array, level}}}}, api);
}

/// Makes mistakes in a copy that is right. The first finding must name them, and the fix must undo them.
void expectMistakeNamed(const Memcpy& right, const std::vector<std::pair<MemcpyField, size_t>>& mistakes, bool isLegal,
                        const std::string& saying)
{
    SCOPED_TRACE(saying);
    EXPECT_TRUE(validateMemcpy(right).isValid() && validateMemcpy(right).warnings.empty());
    Memcpy wrong = right;
    for (const auto& [field, value] : mistakes)
        wrong[field] = value;
    const MemcpyValidation validation = validateMemcpy(wrong);
    ASSERT_EQ(validation.isValid(), isLegal);
    const std::vector<Problem>& found = isLegal ? validation.warnings : validation.problems;
    ASSERT_FALSE(found.empty());
    EXPECT_THAT(found[0].message + " " + found[0].fix, testing::HasSubstr(saying));
    ASSERT_TRUE(validation.fixed);
    EXPECT_EQ(memcpyArgumentsText(*validation.fixed), memcpyArgumentsText(right));
}

TEST(MemcpyValidation, NamesMistakesOfUnits)
{
    using enum MemcpyNumber;
    using enum MemcpyApi;
    const Memcpy runtime = wholeUpload(Runtime3D, Shape::ThreeD, {64, 32, 8}, 1, "f32x1");
    const Memcpy driver = inApi(runtime, Driver3D);
    EXPECT_EQ(memcpyArgumentsText(driver), "WidthInBytes=256 Height=32 Depth=8 srcPitch=256 srcHeight=32");
    expectMistakeNamed(runtime, {{{Width}, 256}}, false, "count texels, not bytes. Set extent.width to 64.");
    expectMistakeNamed(runtime, {{{Pitch}, 64}}, false, "counts bytes, not texels. Set srcPtr.pitch to 256.");
    expectMistakeNamed(driver, {{{Width}, 64}}, true, "only 64 of the 256 bytes of each row");
    expectMistakeNamed(driver, {{{Width}, 64}, {{Pitch}, 64}}, true, "Set WidthInBytes to 256.");

    Memcpy part = runtime;
    part.size[0] = 16;
    part[{X, kMemcpyTarget}] = 32;
    expectMistakeNamed(part, {{{X, kMemcpyTarget}, 128}}, false, "Set dstPos.x to 32.");
    Memcpy padded = driver;
    padded[{Pitch}] = 512;
    expectMistakeNamed(padded, {{{Width}, 512}}, false, "That is the pitch");

    const Memcpy blocks = wholeUpload(Driver3D, Shape::TwoDLayered, {30, 30}, 2, "bc7");
    expectMistakeNamed(blocks, {{{Height}, 30}}, false, "rows of 4x4 blocks, not of texels. Set Height to 8.");
    expectMistakeNamed(blocks, {{{Width}, 30}}, false, "cuts through a block");
    expectMistakeNamed(blocks, {{{Rows}, 30}}, true, "leaves gaps between the images");
    expectMistakeNamed(inApi(blocks, Runtime3D), {{{Width}, 8}, {{Height}, 8}}, true, "also for a block format");
    expectMistakeNamed(inApi(blocks, Runtime3D), {{{Width}, 128}}, false, "Set extent.width to 30.");
}

TEST(MemcpyValidation, NamesMistakesOfShape)
{
    using enum MemcpyNumber;
    using enum MemcpyApi;
    const Memcpy flat = wholeUpload(Runtime3D, Shape::TwoD, {64, 32}, 1, "u8x4");
    expectMistakeNamed(flat, {{{Depth}, 0}}, true, "extent.depth is 0, so the call succeeds and copies nothing");
    expectMistakeNamed(flat, {{{Y, kMemcpyTarget}, 1}}, false, "dstPos.y is 1 and extent.height is 32");
    expectMistakeNamed(wholeUpload(Runtime2D, Shape::OneD, {64}, 1, "u8x4"), {{{Pitch}, 0}}, false, "crashes");
    expectMistakeNamed(wholeUpload(Runtime3D, Shape::TwoD, {64, 32}, 1, "u8x4", 2), {{{Width}, 64}, {{Height}, 32}},
                       false, "the size of level 0");
    expectMistakeNamed(wholeUpload(Driver3D, Shape::OneDLayered, {64}, 5, "u8x4"), {{{Height}, 5}, {{Depth}, 1}}, false,
                       "The layers count in Depth");

    Memcpy cubes = wholeUpload(Runtime3D, Shape::CubemapLayered, {8, 8}, 3, "f16x4");
    expectMistakeNamed(cubes, {{{Depth}, 3}}, true, "the number of cubes");
    expectMistakeNamed(cubes, {{{Rows}, 0}}, false, "Set srcPtr.ysize to 8.");
    cubes.size[2] = 6;
    cubes[{Z, kMemcpyTarget}] = 12;
    expectMistakeNamed(cubes, {{{Z, kMemcpyTarget}, 2}}, true, "Cube 2 starts at face 12");
    cubes[{BufferBytes}] = 3072;
    expectMistakeNamed(cubes, {{{BufferBytes}, 3071}}, false, "needs 3072 bytes of host memory");
}

TEST(MemcpyValidation, HugeNumbersDoNotWrapAround)
{
    for (const MemcpyApi api : kMemcpyApis) {
        Memcpy right = wholeUpload(api, Shape::ThreeD, {8, 8, 8}, 1, "f32x4");
        right[{MemcpyNumber::BufferBytes}] = 8192;
        for (const MemcpyField field : right.fields()) {
            for (const size_t huge : {SIZE_MAX, size_t{1} << 63, size_t{1} << 60}) {
                Memcpy wrong = right;
                wrong[field] = huge;
                EXPECT_FALSE(validateMemcpy(wrong).isValid()) << memcpyArgumentsText(wrong);
            }
        }
    }
}

} // namespace
} // namespace tb::test
