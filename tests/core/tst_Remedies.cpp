#include "export/ExportPlan.h"
#include "import/ImportPlan.h"
#include "import/Remedies.h"
#include "model/Omissions.h"
#include "model/Profile.h"
#include "support/Must.h"

#include <gmock/gmock.h>

#include <fstream>
#include <regex>

namespace tb::test {
namespace {

TEST(Remedies, CoreNamesNoOptionVerbOrMenu)
{
    const std::regex literal(R"("([^"\\]|\\.)*")");
    const std::regex foreign("oiiotool --flatten|ktx extract --layer|ktx transcode --target");
    const std::regex named(R"(--[a-z]|texelbench-cli|\b(menu|dialog|Ctrl)\b|\b(File|Edit|View|Array|Device) > )");
    size_t literals = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("core")) {
        std::ifstream file(entry.path());
        for (std::string line; entry.is_regular_file() && std::getline(file, line);) {
            if (line.find('"') == std::string::npos || line.starts_with('#') || entry.path().extension() == ".txt")
                continue;
            for (std::sregex_iterator found(line.begin(), line.end(), literal), end; found != end; ++found) {
                const std::string text = std::regex_replace(found->str(), foreign, "");
                EXPECT_FALSE(std::regex_search(text, named)) << entry.path() << ": " << line;
                ++literals;
            }
        }
    }
    EXPECT_GT(literals, 1000U);
}

TEST(Remedies, SettleWhatALoadLeavesOut)
{
    const ImportRequest request{{"tests/data/faults/layers.exr"}};
    const std::vector<Omission> missing = missingValues(must(planImport(request, h100Profile())).tags);
    ASSERT_FALSE(missing.empty());
    const Remedy& remedy = missing.front().remedy;
    EXPECT_TRUE(isImportRemedy(remedy));

    const ImportPlan settled = must(planImport(applyRemedy(request, remedy).value(), h100Profile()));
    EXPECT_TRUE(missingValues(settled.tags).empty());
}

TEST(Remedies, SettleASaveThatWouldClamp)
{
    const Descriptor depths = imageDescriptor(4, 4, Format(Encoding::F32, 1));
    ValueSpan span;
    span.channels[0].lowest = 2;
    span.channels[0].highest = 80;
    const ExportRequest request{"depth.png"};
    const Result<void> refused = checkLosses(must(planExport(depths, {}, request, span)));
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().remedy.setting, Setting::Normalize);
    EXPECT_TRUE(checkLosses(must(planExport(depths, {}, {.path = request.path, .normalize = true}, span))));
}

TEST(Remedies, LeaveAValueToTheUserWhereCoreCannotKnowIt)
{
    for (const Setting setting : {Setting::TiffPage, Setting::Axes, Setting::FaceFile, Setting::RawLayout}) {
        EXPECT_FALSE(applyRemedy(ImportRequest{}, {setting}));
        EXPECT_THAT(remedyLabel({setting}), testing::EndsWith("…"));
    }
}

} // namespace
} // namespace tb::test
