#include "Suite.h"
#include "document/Texture.h"
#include "io/OutputSet.h"
#include "support/TemporaryFolder.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "ui/command/SourceArguments.h"

#include <QProcess>
#include <QTest>

using namespace tb;
using namespace tb::test;

class SourceCommandTest : public QObject {
    Q_OBJECT

    static Path input(const char* name) { return Path("tests/data/faults") / name; }

    /// Runs the words in another folder, and compares the raw file that they give with the array that the source gives.
    static void expectSame(const ArraySource& source)
    {
        const TemporaryFolder folder;
        QStringList words{"convert"};
        if (std::holds_alternative<ArrayDescription>(source))
            words = {"edit", "--do", "flip x"};
        for (const std::string& word : must(ui::sourceArguments(source)))
            words << QString::fromStdString(word);
        QProcess cli;
        cli.setWorkingDirectory((folder / "").c_str());
        cli.start(QCoreApplication::applicationDirPath() + "/texelbench-cli",
                  words + QStringList{"--device", "cpu", "-o", "out.raw"});
        const QByteArray command = words.join(' ').toUtf8() + '\n';
        QVERIFY2(cli.waitForFinished() && cli.exitCode() == 0, command + cli.readAllStandardError());

        Device& device = *must(sharedDevice("cpu"));
        Progress progress;
        const Texture expected = must(loadArray(source, device, progress)).texture;
        const Texture actual = must(loadArray(ImportRequest{{folder / "out.raw"}}, device, progress)).texture;
        QCOMPARE(QString::fromStdString(must(readTextFile(folder / "out.raw.json", kMiB))),
                 QString::fromStdString(arrayDescriptionToJson({expected.descriptor(), expected.tags})));
        for (size_t level = 0; level < expected.descriptor().levelCount(); ++level) {
            const Region whole = wholeLevel(expected.descriptor(), level);
            QVERIFY2(readBytes(device, {actual.array.get(), whole}) == readBytes(device, {expected.array.get(), whole}),
                     command);
        }
    }

    static Path writeNoise(const Path& path, size_t bytes)
    {
        std::mt19937 random(1);
        const ByteVector noise = randomBytes(bytes, random);
        must(writeTextFile(path, {reinterpret_cast<const char*>(noise.data()), noise.size()}, IfExists::Refuse));
        return path;
    }

private Q_SLOTS:
    void aFileAloneIsOneWord()
    {
        QVERIFY(must(ui::sourceArguments(ImportRequest{{"-x.png"}})) ==
                std::vector<std::string>{std::filesystem::absolute("-x.png")});
        expectSame(ImportRequest{{input("odd.png")}});
    }

    void partsOfFiles()
    {
        expectSame(ImportRequest{.inputs = {input("layers.exr")}, .reading = {.entry = "Z"}});
        expectSame(ImportRequest{.inputs = {input("stack.tif")}, .reading = {.tiffPage = 1}});
        expectSame(ImportRequest{.inputs = {input("rgb-u8.npy")},
                                 .reading = {.slice = {.axes = "dhw"}},
                                 .selection = {.slices = Selection::Range{1}},
                                 .shape = Shape::ThreeD});
        expectSame(
            ImportRequest{.inputs = {input("quake/sky_up.png"), input("quake/sky_dn.png"), input("quake/sky_ft.png")},
                          .selection = {Selection::Crop{1, 2, 3, 4}, Selection::Range{0, 2}, {1, 2, 1}},
                          .shape = Shape::TwoDLayered});
    }

    void rawData()
    {
        const TemporaryFolder folder;
        const Path file = writeNoise(folder / "-it's [raw].bin", 400);
        expectSame(ImportRequest{.inputs = {file},
                                 .reading = {.raw = RawLayout{"u16x1", {5, 3, 2}, 7, 12, true, {}, {}, true}}});
        expectSame(ImportRequest{
            .inputs = {file}, .reading = {.raw = RawLayout{.format = "u8x4", .size = {5, 4}, .frames = kAllFrames}}});
        expectSame(ImportRequest{.inputs = {file},
                                 .reading = {.raw = RawLayout{.format = "nv12",
                                                              .size = {8, 4},
                                                              .chromaOffset = 48,
                                                              .frames = 1,
                                                              .ignoresRest = true}},
                                 .format = Format(Encoding::Unorm8, 4),
                                 .yuvMatrix = YuvMatrix::Bt601,
                                 .yuvRange = YuvRange::Full});
    }

    void cubes()
    {
        ImportRequest turned{.inputs = {input("quake")}, .mirror = true};
        turned.faces = {{{1, {true, false, true}},
                         {0, {false, true, true}},
                         {2, {true, true, false}},
                         {3, {false, false, true}},
                         {5},
                         {4}}};
        expectSame(turned);
        ImportRequest assigned;
        const std::array names{"b", "u", "d", "f", "r", "l"};
        for (size_t face = 0; face < kFaces; ++face)
            assigned.faceFiles[face] = input("letters") / fmt::format("room_{}.png", names[face]);
        expectSame(assigned);
        const TemporaryFolder folder;
        expectSame(ImportRequest{.inputs = {writeNoise(folder / "panorama", 512)},
                                 .reading = {.raw = RawLayout{"u8x4", {16, 8}}},
                                 .layout = CubeLayout::Equirect,
                                 .yawDegrees = -100.0 / 3,
                                 .size = {4}});
    }

    void descriptors()
    {
        const std::vector<Path> picture{input("odd.png")};
        expectSame(ImportRequest{.inputs = picture,
                                 .size = {8, 6},
                                 .mipLevels = kFullMipChain,
                                 .format = Format(Encoding::F16, 4),
                                 .channels = 2,
                                 .flags = 0});
        expectSame(
            ImportRequest{.inputs = picture, .shape = Shape::TwoDLayered, .layers = 1, .mipLevels = 2, .channels = 2});
        expectSame(ImportRequest{.inputs = picture, .shape = Shape::Pitch2D, .pitch = 1024});
        expectSame(ImportRequest{
            .inputs = {input("light.exr")}, .format = Format(Encoding::Unorm8, 4), .formatNamesSrgb = true});
    }

    void tags()
    {
        expectSame(ImportRequest{.inputs = {input("odd.png")},
                                 .colorSpace = texel::Transfer{ColorSpace::Gamma, 1.8F},
                                 .alpha = Alpha::Premultiplied,
                                 .spacing = std::array{1.0, 0.024, 1.0 / 3},
                                 .unit = "--µm"});
        expectSame(ImportRequest{.inputs = {input("g16.tif")},
                                 .format = Format(Encoding::F32, 1),
                                 .content = Content::Data,
                                 .normalize = true});
        expectSame(ImportRequest{.inputs = {input("odd.png")}, .format = Format(Encoding::F32, 4), .keepValues = true});
    }

    void zeroedArrays()
    {
        for (const Shape shape : kShapes) {
            const Descriptor descriptor = oddDescriptor(shape, {Encoding::F32, 4});
            expectSame(ArrayDescription{descriptor, guessedTags(descriptor.format)});
        }
        const Descriptor bytes = oddDescriptor(Shape::TwoD, {Encoding::Unorm8, 4}, flag::kSurface, 2);
        for (const Tags& tags : {withTransfer(guessedTags(bytes.format), {ColorSpace::Srgb}), lightTags(), Tags{}})
            expectSame(ArrayDescription{bytes, tags});
    }

    void whatHasNoSuchFormIsNamed()
    {
        const auto says = [](const ArraySource& source, std::string_view words) {
            return errorOf(ui::sourceArguments(source)).find(words) != std::string::npos;
        };
        QVERIFY(says(Sample::Volume, "samples"));
        QVERIFY(says(ImportRequest{.inputs = {"a.png"}, .plainNames = true}, "order"));
        QVERIFY(says(ArrayDescription{imageDescriptor(2, 2, {Encoding::U8, 1}), {.orientation = "ru"}}, "tags"));
    }
};

TB_SUITE(SourceCommandTest)
#include "tst_SourceCommand.moc"
