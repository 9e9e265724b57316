#include "recovery/StoredJson.h"
#include "recovery/Workspace.h"
#include "support/Must.h"
#include "support/TemporaryFolder.h"
#include "userkernel/KernelJob.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

TEST(Json, KeepsTheOrderOfFieldsAndEscapesText)
{
    Json json{{"b", 1.0}, {"a", {"x", 2}}, {"none", std::optional<int>()}, {"empty", Json::array()}};
    json["list"] = std::vector{0.5, std::nan("")};
    json.update({{"b", "\"\xc3\xa9\xff"}});
    EXPECT_EQ(json.dump(0, true), R"({"b":"\"\u00e9\ufffd","a":["x",2],"none":null,"empty":[],"list":[0.5,null]})");
}

TEST(StoredValues, ARequestKeepsItsKeys)
{
    const std::string stored =
        R"({"files":{"inputs":["/a.png",[47,233]],"face_files":["","","/up.png","","",""],"plain_names":false,)"
        R"("exr_layer":"Z","npy_axes":"chw","tiff_page":2,"raw":{"format":"rgb8","size":[3,2],"offset":1,"pitch":12,)"
        R"("big_endian":true,"chroma_offset":null,"frames":18446744073709551615,"ignore_rest":true},"file_shape":"3d",)"
        R"("crop":{"x":1,"y":2,"width":3,"height":4},"slices":{"first":1,"end":5},"step":[2],"shape":"cubemap",)"
        R"("layout":"h-cross","faces":[)"
        R"({"source":1,"flip_x":true,"flip_y":false,"transposed":true},)"
        R"({"source":0,"flip_x":false,"flip_y":true,"transposed":false},)"
        R"({"source":2,"flip_x":false,"flip_y":false,"transposed":false},)"
        R"({"source":3,"flip_x":false,"flip_y":false,"transposed":false},)"
        R"({"source":4,"flip_x":false,"flip_y":false,"transposed":false},)"
        R"({"source":5,"flip_x":false,"flip_y":false,"transposed":false}],"yaw":-12.5,"mirror":true,"size":[8],)"
        R"("layers":2,"mip_levels":3,"format":"f16x4","channels":4,"flags":2,"pitch":null,"content":"color",)"
        R"("color_space":"gamma1.8","alpha":"premultiplied-codes","spacing":[1.0,2.0,0.5],"unit":"mm",)"
        R"("keep_values":true,"yuv_matrix":"601","yuv_range":"full","normalize":true}})";
    EXPECT_EQ(fieldsToJson(must(fieldsFromJson<ArraySource>(stored))).dump(), stored);
}

TEST(StoredValues, RemediesThatWereStoredAsSentencesStillApply)
{
    const auto remedies = [](std::string_view text) {
        const ArraySource source = must(fieldsFromJson<ArraySource>(text));
        std::vector<Remedy> all;
        for (const Omission& omission : std::get<ArrayDescription>(source).tags.source.omitted)
            all.push_back(omission.remedy);
        return std::pair(all, fieldsToJson(source).dump());
    };
    const auto [old, rewritten] = remedies(R"({"zeroed": {"texelbench_array": 2, "width": 1, "format": "f32x1",
        "provenance": {"omitted": [
        {"kind": "bands", "what": "a", "remedy": "To take the first 4 alone, give --channels 4."},
        {"kind": "frames", "what": "b", "remedy": "To take the first frame alone, give --slices 0:1."},
        {"kind": "color", "what": "c", "remedy": "To take the codes as they are, give --keep-values."},
        {"kind": "layers", "what": "d", "remedy": "To take this layer alone, give --exr-layer To -- a.b."},
        {"kind": "precision", "what": "e", "remedy": "To round them to 32 bits, give --format f32x1."},
        {"kind": "metadata", "what": "f", "remedy": ""}]}}})");
    EXPECT_EQ(old, (std::vector<Remedy>{{Setting::Channels, "4"},
                                        {Setting::Slices, "0:1"},
                                        {Setting::KeepValues},
                                        {Setting::Entry, "To -- a.b"},
                                        {Setting::Format, "f32x1"},
                                        {}}));
    EXPECT_EQ(remedies(rewritten).first, old);
}

TEST(StoredValues, AWorkspaceComesBackAndALaterOneIsRefused)
{
    const TemporaryFolder folder;
    Workspace workspace{{{"Volume", "one", Sample::Volume}, {"Pasted", "two"}}, "two"};
    workspace.arrays[0].view.sampling.sampler.view = ResourceView{{Encoding::U8, 4}, 1, 2, 3, 4};
    must(writeWorkspace(folder / "w.json", workspace));
    const Workspace read = must(readWorkspace(folder / "w.json"));
    EXPECT_EQ(read.currentKey, "two");
    EXPECT_EQ(std::get<Sample>(read.arrays.at(0).source.value()), Sample::Volume);
    EXPECT_EQ(read.arrays[0].view.sampling, workspace.arrays[0].view.sampling);
    EXPECT_FALSE(read.arrays.at(1).source);

    must(writeTextFile(folder / "later.json", R"({"texelbench_workspace": 99})", IfExists::Refuse));
    EXPECT_EQ(readWorkspace(folder / "later.json").error().kind, ErrorKind::UnsupportedFile);
}

TEST(StoredValues, AKernelJobAndItsReplyCrossWhole)
{
    const Descriptor volume = Descriptor::of(Shape::ThreeD, {4, 3, 2}, 1, {Encoding::F32, 2}, flag::kSurface, 2);
    const KernelTexture texture{volume, {.filter = Filter::Linear}};
    const Region piece{1, 2, 3, 4, {5, 6, 7}};
    const KernelJob job =
        must(kernelJobFromJson(toJson(KernelJob{"code", "cuda:0", 2.5, {{3, texture}}, volume, {piece}})));
    EXPECT_EQ(std::tie(job.source, job.device, job.secondsAllowed), std::tuple("code", "cuda:0", 2.5));
    EXPECT_EQ(job.target, volume);
    EXPECT_EQ(job.textures.at(3).descriptor, volume);
    EXPECT_EQ(job.textures.at(3).sampler, texture.sampler);
    EXPECT_EQ(job.pieces, std::vector{piece});

    EXPECT_FALSE(must(kernelReplyFromJson(toJson(KernelReply{}))).error);
    const KernelReply reply =
        must(kernelReplyFromJson(toJson(KernelReply{.error = Error{ErrorKind::KernelFailed, "It faults.", "run"}})));
    EXPECT_EQ(reply.error.value().kind, ErrorKind::KernelFailed);
    EXPECT_EQ(reply.error->message(), "Cannot run. It faults.");
}

} // namespace
} // namespace tb::test
