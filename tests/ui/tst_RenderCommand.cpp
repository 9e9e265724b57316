// The `render` options of a view, run by the real command line, give the pixels that the view has.

#include "Suite.h"
#include "Workbench.h"
#include "cpu/CpuBackend.h"
#include "document/Texture.h"
#include "export/Export.h"
#include "model/DescriptorText.h"
#include "model/Profile.h"
#include "sampler/SamplerRules.h"
#include "support/TestArrays.h"
#include "ui/command/RenderArguments.h"
#include "view/Drawing.h"
#include "view/OffscreenPainting.h"

#include <QAction>
#include <QColorSpace>
#include <QImage>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace tb;
using namespace tb::test;

class RenderCommandTest : public QObject {
    Q_OBJECT

    /// Random texels, saved for the command line to read.
    Texture savedArray(const Descriptor& descriptor, const Tags& tags)
    {
        Texture texture{randomArray(*m_device, descriptor, m_random), tags};
        Progress progress;
        const ExportRequest request{.path = m_folder.filePath("a.ktx2").toStdString(), .replace = true};
        must(runExport(must(planExport(texture, request, *m_device, progress)), texture, *m_device, progress));
        return texture;
    }

    void expectSamePicture(const Texture& texture, const ViewSettings& view, const Viewport& viewport)
    {
        QStringList words{"render", "a.ktx2", "-o", "a.png", "--force", "--device", "cpu"};
        for (const std::string& word : must(ui::renderArguments(texture.descriptor(), texture.tags, view, viewport)))
            words << QString::fromStdString(word);
        QProcess cli;
        cli.setWorkingDirectory(m_folder.path());
        cli.start(QCoreApplication::applicationDirPath() + "/texelbench-cli", words);
        QVERIFY(cli.waitForFinished());
        const QByteArray story = summary(texture.descriptor()).c_str() + (": " + words.join(' ')).toUtf8() + "\n" +
                                 cli.readAllStandardError();
        QVERIFY2(cli.exitStatus() == QProcess::NormalExit && cli.exitCode() == 0, story);

        const DrawnView drawn =
            must(drawView(texture, compose(texture.descriptor(), texture.tags, view, viewport), *m_device));
        std::vector pixels(drawn.frame.pixels(), drawn.frame.pixels() + viewport.width * viewport.height);
        must(paintOffscreen(drawn.annotations, pixels, viewport.width, viewport.pixelRatio));
        const QImage expected(reinterpret_cast<const uchar*>(pixels.data()), viewport.width, viewport.height,
                              QImage::Format_RGB32);
        QImage written = QImage(m_folder.filePath("a.png")).convertToFormat(QImage::Format_RGB32);
        written.setColorSpace({});
        QVERIFY2(written == expected, story);
    }

    bool coin() { return m_random() % 2 == 0; }
    double between(double least, double most) { return std::uniform_real_distribution(least, most)(m_random); }
    float floatBetween(double least, double most) { return static_cast<float>(between(least, most)); }

    ViewSettings randomView(const Descriptor& descriptor, ViewMode mode)
    {
        const Extent size = descriptor.size();
        const ValueRange type = typeRange(descriptor.format);
        ViewSettings view = defaultView(descriptor);
        view.mode = mode;
        view.level = m_random() % descriptor.levelCount();
        view.layer = m_random() % layerCount(descriptor);
        view.face = isCube(descriptor.shape()) ? m_random() % kFaces : 0;
        view.column = m_random() % size.width;
        view.row = m_random() % size.height;
        view.fit = coin();
        view.zoom = std::exp2(between(-1, 7));
        view.centerX = between(-1, static_cast<double>(size.width));
        view.centerY = between(-1, static_cast<double>(size.height));
        view.yawDegrees = between(-400, 400);
        view.pitchDegrees = between(-90, 90);
        view.fieldOfViewDegrees = between(20, 130);
        view.smooth = coin();
        view.density = between(1, 99);
        if (coin())
            view.range = {between(-0.3, 0.3) * type.white, between(0.5, 1.2) * type.white};
        view.channels = coin() ? 15 : m_random() % 16;
        view.exposure = coin() ? 0 : between(-2, 2);
        view.srgb = coin() ? std::nullopt : std::optional(coin());
        view.checkerboard = coin();
        view.colorMap = static_cast<ColorMap>(coin() ? 0 : m_random() % kColorMapNames.size());
        view.marks = coin() ? 0 : m_random() % 16;
        view.showsLargest = coin();
        view.toneMap = static_cast<ToneMap>(coin() ? 0 : m_random() % kToneMapNames.size());
        return fittedTo(descriptor, view);
    }

    void addRandomSampler(const Descriptor& descriptor, ViewSettings& view)
    {
        Sampler& sampler = view.sampling.sampler;
        for (AddressMode& mode : sampler.address)
            mode = static_cast<AddressMode>(m_random() % kAddressModeNames.size());
        sampler.filter = coin() ? Filter::Linear : Filter::Point;
        sampler.mipFilter = coin() ? Filter::Linear : Filter::Point;
        sampler.borderColor = {{floatBetween(0, 1), floatBetween(0, 1), -0.F, 1}};
        for (bool* flag : {&sampler.normalizedCoordinates, &sampler.readAsInteger, &sampler.srgb, &sampler.seamless,
                           &sampler.trilinearOptimization})
            *flag = coin();
        sampler.maxAnisotropy = 1 + m_random() % 8;
        sampler.mipBias = floatBetween(-1, 1);
        sampler.minLod = floatBetween(0, 1);
        sampler.maxLod = floatBetween(1, 3);
        if (m_random() % 4 == 0)
            sampler.view = wholeView(descriptor);
        view.sampling.method = {static_cast<FetchCall>(m_random() % kFetchCallNames.size()),
                                static_cast<int>(m_random() % 2), coin()};
        view.sampling = fittedTo(descriptor, view.sampling);
        view.point.lod = floatBetween(0, 2);
        view.point.dx.x *= floatBetween(-2, 2);
        view.throughSampler = true;
    }

    static std::string refusalOf(const ViewSettings& view, const Viewport& viewport = {9, 9})
    {
        return errorOf(ui::renderArguments(oddDescriptor(Shape::TwoD, {}), {}, view, viewport));
    }

    std::unique_ptr<Device> m_device = makeCpuDevice(h100Profile(), size_t{1} << 30);
    QTemporaryDir m_folder;
    std::mt19937 m_random{3};

private Q_SLOTS:
    void everyViewHasTheSamePixels()
    {
        const std::vector<std::pair<Descriptor, Tags>> arrays{
            {oddDescriptor(Shape::OneD, {Encoding::I16, 2}), {}},
            {oddDescriptor(Shape::TwoD, {}, flag::kSurface), pictureTags()},
            {oddDescriptor(Shape::TwoD, {Encoding::Bc7, 4, true}), pictureTags()},
            {oddDescriptor(Shape::TwoDLayered, {Encoding::F16, 4}, 0, 3), lightTags()},
            {oddDescriptor(Shape::ThreeD, {Encoding::U16, 1}, flag::kSurface, 3), {}},
            {oddDescriptor(Shape::CubemapLayered, {}, 0, 3), pictureTags()}};
        for (const auto& [descriptor, tags] : arrays) {
            const Texture texture = savedArray(descriptor, tags);
            for (const ViewMode mode : viewModesFor(descriptor)) {
                for (int round = 0; round < 6; ++round) {
                    ViewSettings view = randomView(descriptor, mode);
                    if (round % 2 == 1)
                        addRandomSampler(descriptor, view);
                    expectSamePicture(texture, view,
                                      coin() ? Viewport{261, 150} : Viewport{330, 201, 1.25, 13, 0xff0a0b0c});
                }
            }
        }
    }

    void theMenuTonesTheViewAndNotTheArray()
    {
        Workbench bench;
        const std::vector<float> values{1, 3, 1, 3};
        bench.open(Descriptor::of(Shape::TwoD, {2, 2, 1}, 1, {Encoding::F32, 1}), values);
        bench.trigger("resetTone");
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(255, 255, 255));
        bench.trigger("toneMap-reinhard");
        // 1/2 and 3/4 in sRGB.
        QCOMPARE(bench.colorOf(0, 0, 0), QColor(188, 188, 188));
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(225, 225, 225));
        QVERIFY(bench.find<QAction>("srgb").isChecked());
        QCOMPARE(bench.values<float>(), values);
        bench.trigger("map-viridis");
        QVERIFY(!bench.find<QAction>("toneMap-agx").isEnabled());
        bench.trigger("resetTone");
        QVERIFY(bench.find<QAction>("toneMap-clip").isChecked());
    }

    void numbersHaveTheirShortestExactForm()
    {
        const ViewSettings view{
            .fit = false, .zoom = 0.1 + 0.2, .centerX = -1.5, .centerY = 2, .range = ValueRange{1, 1000}};
        QCOMPARE(
            join(must(ui::renderArguments(oddDescriptor(Shape::TwoD, {Encoding::U16, 1}), {}, view, {64, 48})), " "),
            "--view image --frame 64x48 --zoom 0.30000000000000004 --center=-1.5,2 --range 1,1000");
    }

    void aSettingWithNoFormIsNamed()
    {
        QCOMPARE(refusalOf({.exposure = 70}), "The command line has no form for an exposure of 70.");
        QCOMPARE(refusalOf({.range = ValueRange{2, 2}}),
                 "The command line has no form for equal black and white points.");
        QCOMPARE(refusalOf({}, {20000, 9}), "The command line has no form for a frame of 20000x9.");
    }
};

TB_SUITE(RenderCommandTest)
#include "tst_RenderCommand.moc"
