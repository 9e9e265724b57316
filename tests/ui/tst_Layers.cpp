// Loading, inserting, copying, pasting and dropping whole cubes and layers.
#include "Workbench.h"
#include "edits/Steps.h"
#include "ui/canvas/DropTarget.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDropEvent>
#include <QMimeData>
#include <QPainter>
#include <numeric>

using namespace tb;
using namespace tb::test;

namespace {

using FaceColors = QList<QColor>;

const FaceColors kCrossFaces{Qt::red, Qt::cyan, Qt::green, Qt::magenta, Qt::blue, Qt::yellow};
const FaceColors kFolderFaces{Qt::darkRed, Qt::darkCyan, Qt::darkGreen, Qt::darkMagenta, Qt::darkBlue, Qt::darkYellow};

/// -X +Z +X -Z across, with +Y above +Z and -Y below it.
QImage crossOfColors(int side)
{
    QImage cross(4 * side, 3 * side, QImage::Format_RGB32);
    cross.fill(Qt::black);
    const QList<QPoint> cells{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    QPainter painter(&cross);
    for (int face = 0; face < 6; ++face)
        painter.fillRect(QRect(cells[face] * side, QSize(side, side)), kCrossFaces[face]);
    return cross;
}

QString writeColorCross(Workbench& bench, int side)
{
    crossOfColors(side).save(bench.path("cross.png"));
    return bench.path("cross.png");
}

QString writeFaceFolder(Workbench& bench, int side)
{
    const QStringList names{"px", "nx", "py", "ny", "pz", "nz"};
    for (int face = 0; face < 6; ++face)
        bench.writeImage("faces/" + names[face] + ".png", {side, side}, kFolderFaces[face]);
    return bench.path("faces");
}

/// Radiance's flat form. The half left of the middle has a red of 4, and the other a blue of 1.
QString writeTwoTonePanorama(Workbench& bench)
{
    QFile file(bench.path("sky.hdr"));
    file.open(QIODevice::WriteOnly);
    file.write("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n");
    file.write(
        (QByteArray::fromHex("80000083").repeated(32) + QByteArray::fromHex("00008081").repeated(32)).repeated(32));
    return file.fileName();
}

void openBlackCubes(Workbench& bench, size_t cubes, size_t mips = 0)
{
    const Shape shape = cubes > 1 ? Shape::CubemapLayered : Shape::Cubemap;
    bench.session().open("Skies",
                         ArrayDescription{Descriptor::of(shape, {8, 8, 1}, cubes, {}, 0, mips), pictureTags()});
    bench.settle();
}

/// The last texel of each face of a cube of unorm8x4.
FaceColors colorsOfCube(Workbench& bench, size_t cube, size_t level = 0)
{
    const auto bytes = bench.values<std::uint8_t>(level);
    const size_t faceBytes = bytes.size() / bench.array().descriptor().depth;
    FaceColors colors;
    for (size_t face = 0; face < kFaces; ++face) {
        const size_t last = (cube * kFaces + face + 1) * faceBytes - 4;
        colors << QColor(bytes.at(last), bytes.at(last + 1), bytes.at(last + 2));
    }
    return colors;
}

std::vector<float> countingFrom(float first, size_t count)
{
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

void openCounting(Workbench& bench, Shape shape, size_t side, size_t layers, float first, const QString& name = "Test")
{
    const Descriptor descriptor = Descriptor::of(shape, {side, side, layers}, layers, {Encoding::F32, 1});
    bench.open(descriptor, countingFrom(first, side * side * descriptor.depth), name);
}

void chooseInput(Workbench& bench, const QString& path)
{
    bench.click(QFileInfo(path).isDir() ? "chooseFolder" : "chooseFiles");
    bench.chooseFile(path);
}

/// Files held over the canvas.
class FileDrag {
public:
    FileDrag(Workbench& bench, const QString& path, QPoint position) : m_bench(bench), m_position(position)
    {
        m_data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter(position, Qt::CopyAction, &m_data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&bench.canvas(), &enter);
        bench.settle();
    }

    void drop()
    {
        QDropEvent dropped(m_position, Qt::CopyAction, &m_data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&m_bench.canvas(), &dropped);
        m_bench.settle();
    }

private:
    Workbench& m_bench;
    QPoint m_position;
    QMimeData m_data;
};

void screenshotOfDialog(Workbench& bench, const QString& name)
{
    if (qEnvironmentVariableIsSet("TEXELBENCH_SCREENSHOTS"))
        bench.dialog()->grab().save(qEnvironmentVariable("TEXELBENCH_SCREENSHOTS") + '/' + name + ".png");
}

std::string lastStepOf(Workbench& bench)
{
    return must(stepText(bench.array().history().steps.back().edits->front()));
}

} // namespace

class LayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void threeKindsOfSkyMakeALayeredCubemap()
    {
        Workbench bench;
        openBlackCubes(bench, 1, 4);
        bench.press(Qt::Key_L, Qt::ControlModifier);
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        screenshotOfDialog(bench, "load-empty");
        chooseInput(bench, writeFaceFolder(bench, 8));
        QVERIFY(!bench.find<QWidget>("scale").isVisible());
        bench.click("accept");

        bench.trigger("appendInput");
        chooseInput(bench, writeColorCross(bench, 12));
        TB_VERIFY_CONTAINS(bench.text("feedback"), "faces are 12x12, and here they must be 8x8");
        TB_VERIFY_CONTAINS(bench.text("sizes"), "faces of 12 × 12");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        const QImage preview = bench.find<QLabel>("picture").pixmap().toImage();
        QCOMPARE(preview.pixelColor(preview.width() * 5 / 8, preview.height() / 2), QColor(Qt::red));
        screenshotOfDialog(bench, "load-cross");
        bench.click("scale");
        bench.click("accept");
        QCOMPARE(bench.pane().view().layer, 1U);

        bench.trigger("insertInput");
        chooseInput(bench, writeTwoTonePanorama(bench));
        QVERIFY(!bench.find<QWidget>("scale").isVisible());
        TB_VERIFY_CONTAINS(bench.text("feedback"), "will be clamped");
        screenshotOfDialog(bench, "load-panorama");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor(), Descriptor::of(Shape::CubemapLayered, {8, 8, 1}, 3, {}, 0, 4));
        QCOMPARE(colorsOfCube(bench, 0), kFolderFaces);
        QCOMPARE(colorsOfCube(bench, 1).mid(0, 2), (FaceColors{Qt::blue, Qt::red}));
        QCOMPARE(colorsOfCube(bench, 2, 3), kCrossFaces);

        bench.trigger("loadImage");
        chooseInput(bench, bench.path("sky.hdr"));
        bench.type("layer", "2");
        bench.type("yaw", "180");
        bench.click("accept");
        QCOMPARE(colorsOfCube(bench, 2, 3).mid(0, 2), (FaceColors{Qt::red, Qt::blue}));
        QCOMPARE(lastStepOf(bench), "load " + bench.path("sky.hdr").toStdString() + " yaw=180 layer=2");
        QCOMPARE(bench.array().history().position, 4U);
        bench.trigger("undo");
        bench.trigger("undo");
        QCOMPARE(bench.array().descriptor().layers(), 2U);
        QCOMPARE(colorsOfCube(bench, 1), kCrossFaces);
    }

    void aProblemKeepsTheDialogOpenUntilItIsMended()
    {
        Workbench bench;
        openBlackCubes(bench, 1);
        const QString folder = writeFaceFolder(bench, 8);
        QVERIFY(QFile::remove(folder + "/ny.png"));
        bench.trigger("loadImage");
        chooseInput(bench, folder);
        TB_VERIFY_CONTAINS(bench.text("feedback"), "missing the face -y");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());

        const QString cut = writeColorCross(bench, 8);
        QVERIFY(QFile::resize(cut, QFile(cut).size() - 30));
        chooseInput(bench, cut);
        TB_VERIFY_CONTAINS(bench.text("feedback"), "truncated");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());

        chooseInput(bench, folder + "/nz.png");
        QCOMPARE(bench.find<QComboBox>("action").currentText(), "Replace a face");
        bench.click("accept");
        QCOMPARE(colorsOfCube(bench, 0), FaceColors(5, Qt::black) << kFolderFaces[5]);
    }

    void anotherArrayGivesOneLayerOrAll()
    {
        Workbench bench;
        openCounting(bench, Shape::CubemapLayered, 1, 3, 100, "Other");
        openCounting(bench, Shape::Cubemap, 1, 1, 0);
        bench.submit("loadImage", {{"source", "Array: Other"}, {"from", "2"}});
        QCOMPARE(bench.values<float>(), countingFrom(112, 6));

        bench.trigger("insertInput");
        bench.choose("source", "Array: Other");
        screenshotOfDialog(bench, "load-array");
        bench.click("accept");
        std::vector<float> expected = countingFrom(100, 18);
        std::ranges::copy(countingFrom(112, 6), std::back_inserter(expected));
        QCOMPARE(bench.values<float>(), expected);

        bench.submit("loadImage",
                     {{"source", "This array"}, {"action", "Replace a face"}, {"from", "9"}, {"face", "+Y"}});
        expected[2] = 109;
        QCOMPARE(bench.values<float>(), expected);

        bench.session().setCurrent(bench.session().arrays().at(0));
        openCounting(bench, Shape::ThreeD, 1, 2, 0, "Volume");
        bench.submit("appendInput", {{"source", "Array: Other"}, {"from", "4"}});
        QCOMPARE(bench.values<float>(), (std::vector<float>{0, 1, 104}));
    }

    void anOpenCrossBringsItsOwnMips()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {16, 12, 1}, 1, {Encoding::F32, 1}, 0, 3), countingFrom(0, 192),
                   "Cross");
        // The cell of +X, at level 1.
        bench.array().apply(must(parseStep("fill 77 level=1 rect=4,2,2,2")));
        bench.open(Descriptor::of(Shape::Cubemap, {4, 4, 1}, 1, {Encoding::F32, 1}, 0, 3), std::vector<float>(96));
        std::vector<float> expected(24);
        std::fill_n(expected.begin(), 4, 77);
        bench.submit("loadImage", {{"source", "Array: Cross"}});
        QCOMPARE(bench.values<float>()[0], 4 * 16 + 8);
        QCOMPARE(bench.values<float>(1), expected);

        bench.trigger("undo");
        bench.pane().changeView([](ViewSettings& view) { view.level = 1; });
        bench.submit("loadImage", {{"source", "Array: Cross"}});
        QCOMPARE(bench.values<float>(), std::vector<float>(96));
        QCOMPARE(bench.values<float>(1), expected);
    }

    void aWholeCubeIsCopiedAndPastedWithItsMips()
    {
        Workbench bench;
        openCounting(bench, Shape::CubemapLayered, 2, 2, 0);
        bench.submit("generateMips");
        bench.array().apply(must(parseStep("fill 77 level=1 layer=0")));
        bench.settle();
        bench.trigger("copy");
        QCOMPARE(QGuiApplication::clipboard()->image().size(), QSize(8, 6));
        bench.pane().changeView([](ViewSettings& view) { view.layer = 1; });
        bench.trigger("paste");
        QVERIFY(bench.dialog() == nullptr);
        const std::vector<float> pasted = bench.values<float>();
        QCOMPARE(std::vector(pasted.begin() + 24, pasted.end()), countingFrom(0, 24));
        QCOMPARE(bench.values<float>(1), std::vector<float>(12, 77));

        bench.submit("pasteAsLayer");
        QCOMPARE(bench.values<float>(1), std::vector<float>(18, 77));
        bench.trigger("pasteAsNew");
        QCOMPARE(bench.array().descriptor().shape(), Shape::Cubemap);
        QCOMPARE(bench.values<float>(), countingFrom(0, 24));

        openCounting(bench, Shape::Cubemap, 1, 1, 0);
        bench.trigger("paste");
        bench.click("scale");
        bench.click("mirror");
        bench.click("accept");
        QCOMPARE(bench.values<float>(), (std::vector{5.5F, 1.5F, 9.5F, 13.5F, 17.5F, 21.5F}));
    }

    void aPastedPictureOfACubeFillsAllFaces()
    {
        Workbench bench;
        openBlackCubes(bench, 1);
        QGuiApplication::clipboard()->setImage(crossOfColors(8));
        bench.submit("paste");
        QCOMPARE(colorsOfCube(bench, 0), kCrossFaces);
        bench.trigger("copy");
        QCOMPARE(QGuiApplication::clipboard()->image().pixelColor(12, 20), kCrossFaces[3]);

        QImage panorama(40, 20, QImage::Format_RGB32);
        panorama.fill(Qt::green);
        QPainter(&panorama).fillRect(0, 10, 40, 10, Qt::blue);
        QGuiApplication::clipboard()->setImage(panorama);
        bench.submit("paste");
        QCOMPARE(colorsOfCube(bench, 0).mid(2, 2), (FaceColors{Qt::green, Qt::blue}));
    }

    void dataThatDoesNotFitIsRefusedAndChangesNothing()
    {
        Workbench bench;
        openCounting(bench, Shape::TwoDLayered, 2, 2, 254, "Wide");
        bench.trigger("copy");
        const std::vector<std::uint8_t> codes{1, 2, 3, 4, 5, 6, 7, 8};
        bench.open(Descriptor::of(Shape::TwoDLayered, {2, 2, 1}, 2, {Encoding::U8, 1}), codes);
        bench.trigger("paste");
        TB_VERIFY_CONTAINS(bench.text("message"), "do not fit u8x1");
        QCOMPARE(bench.values<std::uint8_t>(), codes);
        QCOMPARE(bench.array().history().position, 0U);

        bench.trigger("pasteAsLayer");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "do not fit u8x1");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
    }

    void aCopiedLayerOfAnotherSizeIsScaledOnRequest()
    {
        Workbench bench;
        openCounting(bench, Shape::TwoDLayered, 2, 2, 0);
        bench.pane().changeView([](ViewSettings& view) { view.layer = 1; });
        bench.trigger("copy");
        openCounting(bench, Shape::TwoDLayered, 1, 2, 10);
        bench.trigger("paste");
        bench.click("scale");
        bench.click("accept");
        QCOMPARE(bench.values<float>(), (std::vector{5.5F, 11.F}));
    }

    void aStripIsCutOnRequest()
    {
        Workbench bench;
        openCounting(bench, Shape::TwoDLayered, 2, 2, 0);
        bench.trigger("appendInput");
        chooseInput(bench, bench.writeImage("strip.png", {6, 2}, Qt::white));
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        bench.click("cut");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().layers(), 5U);
        TB_VERIFY_CONTAINS(QString::fromStdString(lastStepOf(bench)), "strip.png grid=3x1");
    }

    void aDropAimsAtTheFaceOrCubeUnderThePointer()
    {
        Workbench bench;
        openBlackCubes(bench, 2);
        bench.trigger("modeAllImages");
        const QPoint onFace = bench.positionOf(4, 4, 9);
        const QPoint onNeighbour = bench.positionOf(4, 4, 7);
        const QColor plain = bench.colorAt(onNeighbour);

        FileDrag cube(bench, writeColorCross(bench, 8), onFace);
        QCOMPARE(bench.canvas().dropTarget().marked(), wholeImages(bench.array().descriptor(), 0, 6, 6));
        QVERIFY(bench.colorAt(onNeighbour) != plain);
        bench.screenshot("drag-cube");
        cube.drop();
        QCOMPARE(bench.colorAt(onNeighbour), plain);
        bench.click("accept");
        QCOMPARE(colorsOfCube(bench, 1), kCrossFaces);

        FileDrag face(bench, bench.writeImage("posx.png", {8, 8}, Qt::gray), bench.positionOf(4, 4, 4));
        QCOMPARE(bench.canvas().dropTarget().marked(), wholeImages(bench.array().descriptor(), 0, 4));
        face.drop();
        bench.click("accept");
        QCOMPARE(colorsOfCube(bench, 0), FaceColors(4, Qt::black) << Qt::gray << Qt::black);
    }

    void otherDropsOpenANewArray()
    {
        Workbench bench;
        openCounting(bench, Shape::TwoDLayered, 2, 2, 0);
        const QString file = bench.writeImage("a.png", {5, 5}, Qt::red);
        FileDrag(bench, file, bench.canvas().rect().center()).drop();
        bench.click("openAsNew");
        QCOMPARE(bench.array().name(), "a.png");
        QVERIFY(!bench.session().arrays().at(0)->isModified());

        FileDrag(bench, bench.writeImage("b.png", {5, 5}, Qt::red), bench.canvas().rect().center()).drop();
        QCOMPARE(bench.array().name(), "b.png");

        openBlackCubes(bench, 1);
        FileDrag(bench, bench.writeImage("c.png", {5, 5}, Qt::red), {2, 2}).drop();
        QCOMPARE(bench.array().name(), "c.png");
    }
};

TB_SUITE(LayersTest)
#include "tst_Layers.moc"
