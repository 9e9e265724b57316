#include "import/ImportPlan.h"
#include "model/Profile.h"
#include "recovery/StoredJson.h"
#include "support/Must.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

ImportRequest readStoredRequest(const std::string& text)
{
    return std::get<ImportRequest>(must(fieldsFromJson<ArraySource>(text)));
}

TEST(StoredParts, ComeBackAsTheyWere)
{
    ImportRequest request{{"/sky"}};
    const auto restored = [&] { return readStoredRequest(fieldsToJson(ArraySource(request)).dump()); };
    EXPECT_FALSE(restored().grid.has_value());
    EXPECT_FALSE(restored().levelFiles.has_value());

    request.grid = SliceGrid{4, 3, 10};
    request.levelFiles = true;
    CubeChoices& choices = request.cubes.emplace_back(CubeChoices{2});
    choices.files[3] = "/floor.png";
    choices.faces[0] = {1, texel::kHalfTurn};
    const ImportRequest again = restored();
    EXPECT_TRUE(again.grid == request.grid && again.levelFiles == true);
    ASSERT_EQ(again.cubes.size(), 1U);
    EXPECT_TRUE(again.cubes[0].cube == 2 && again.cubes[0].files == choices.files &&
                again.cubes[0].faces == choices.faces);
}

TEST(StoredParts, ARequestWithoutThemKeepsItsMeaning)
{
    const auto planned = [](const std::string& text) {
        return must(planImport(readStoredRequest(text), h100Profile())).descriptor;
    };
    EXPECT_EQ(planned(R"({"files": {"inputs": ["tests/data/faults/lut_strip.png"], "shape": "3d"}})").width, 16U);
    EXPECT_EQ(planned(R"({"files": {"inputs": ["tests/data/faults/levels"], "size": [8]}})").layers(), 3U);
}

} // namespace
} // namespace tb::test
