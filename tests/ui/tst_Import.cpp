#include "Workbench.h"
#include "edits/Steps.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDir>
#include <QFile>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>

using namespace tb;
using namespace tb::test;

namespace {

constexpr std::array kFaceColors{Qt::red, Qt::cyan, Qt::green, Qt::magenta, Qt::blue, Qt::yellow};

QString writeFile(Workbench& bench, const QString& name, const QByteArray& contents)
{
    QFile file(bench.path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) < 0)
        throw std::runtime_error("Could not write a test file");
    return file.fileName();
}

void writeFaces(Workbench& bench)
{
    const QStringList names{"right", "left", "top", "bottom", "front", "back"};
    for (int face = 0; face < 6; ++face)
        bench.writeImage("sky/" + names[face] + ".png", {4, 4}, kFaceColors[face]);
}

/// The mean step between the pixels on either side of the five edges inside a cross, over that between neighbours
/// within the faces. A face that is turned, flipped or in the wrong place makes it many times larger than 1.
double seamRatio(Workbench& bench)
{
    const QImage frame = bench.canvas().grab().toImage();
    const auto step = [&](QPoint a, QPoint b) { return std::abs(qGray(frame.pixel(a)) - qGray(frame.pixel(b))); };
    std::array<double, 2> sums{};
    for (const auto& [face, horizontal] : {std::pair(4, false), {0, false}, {5, false}, {4, true}, {3, true}}) {
        const texel::PixelRect area = bench.canvas().shown().layer().panels.at(face).area;
        const QPoint across = horizontal ? QPoint(0, 1) : QPoint(1, 0);
        // The first pixels lie under the face's label.
        for (int along = 36; along < area.right - area.left - 2; ++along) {
            const QPoint edge = QPoint(area.left, area.top) + across.transposed() * along;
            sums[0] += step(edge - across, edge);
            for (const int inside : {-4, -3, -2, 1, 2, 3})
                sums[1] += step(edge + across * inside, edge + across * (inside + 1)) / 6.0;
        }
    }
    return sums[0] / sums[1];
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void facesAreMatchedByNameAndShownAsACross()
    {
        Workbench bench;
        const QAbstractItemModelTester arrays(&bench.session().arrays());
        const QAbstractItemModelTester transfers(&bench.session().transfers());
        writeFaces(bench);
        bench.drop({bench.path("sky")});
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Cubemap 4x4, unorm8x4");
        bench.click("accept");
        for (int face = 0; face < 6; ++face)
            QCOMPARE(bench.colorAt(bench.positionOf(2, 2, face)), QColor(kFaceColors[face]));
        QCOMPARE(bench.session().transfers().rowCount(), 6);
        TB_VERIFY_CONTAINS(bench.text("descriptorDriver"), "CUDA_ARRAY3D_CUBEMAP");
    }

    void facesCanBeSwappedTurnedAndFlipped()
    {
        Workbench bench;
        writeFaces(bench);
        bench.drop({bench.path("sky")});
        bench.choose("source+X", "left.png");
        bench.click("turn+Y");
        bench.click("turn+Y");
        bench.click("flip+Z");
        bench.click("accept");
        QCOMPARE(bench.colorAt(bench.positionOf(2, 2, 0)), QColor(Qt::cyan));
        QCOMPARE(bench.colorAt(bench.positionOf(2, 2, 1)), QColor(Qt::red));
        QCOMPARE(bench.colorAt(bench.positionOf(3, 3, 2)), QColor(Qt::white));
        QCOMPARE(bench.colorAt(bench.positionOf(3, 0, 4)), QColor(Qt::white));
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
    }

    void aMissingFaceIsNamedAndCanBeSupplied()
    {
        Workbench bench;
        writeFaces(bench);
        QVERIFY(QFile::rename(bench.path("sky/top.png"), bench.path("elsewhere.png")));
        bench.drop({bench.path("sky")});
        TB_VERIFY_CONTAINS(bench.text("feedback"), "missing the face +y");
        QVERIFY(!bench.find<QAbstractButton>("accept").isEnabled());
        bench.choose("source+Y", "Another File");
        bench.chooseFile(bench.path("elsewhere.png"));
        bench.click("accept");
        QCOMPARE(bench.colorAt(bench.positionOf(2, 2, 2)), QColor(Qt::green));
    }

    void quakeFacesTakeTheSlotsInWhichTheyMeet()
    {
        Workbench bench;
        bench.drop({QDir::current().filePath("tests/data/faults/quake")});
        TB_VERIFY_CONTAINS(bench.text("seamText"), "All 12 edges");
        QCOMPARE(bench.find<QComboBox>("source+X").currentText(), "sky_ft.png");
        QCOMPARE(bench.find<QComboBox>("source+Y").currentText(), "sky_up.png");
        bench.click("accept");
        bench.trigger("seams");
        TB_VERIFY_CONTAINS(bench.text("message"), "All 12 edges");
    }

    void everyCubeIsCheckedForSeams()
    {
        Workbench bench;
        const std::array<std::pair<QString, QString>, 6> names{
            {{"r", "px"}, {"l", "nx"}, {"u", "py"}, {"d", "ny"}, {"f", "pz"}, {"b", "nz"}}};
        QVERIFY(QDir().mkpath(bench.path("two")));
        for (const auto& [letter, axis] : names) {
            const QImage face("tests/data/faults/letters/room_" + letter + ".png");
            QVERIFY(face.save(bench.path("two/a_" + axis + ".png")));
            QVERIFY(face.mirrored(false, axis == "pz").save(bench.path("two/b_" + axis + ".png")));
        }
        bench.drop({bench.path("two")});
        TB_VERIFY_CONTAINS(bench.text("seamText"), "In cube 1, 4 of");
        bench.click("accept");
        bench.trigger("seams");
        TB_VERIFY_CONTAINS(bench.text("message"), "In cube 1, 4 of");
        QCOMPARE(bench.pane().view().layer, size_t{1});
        bench.click("messageAction");
        TB_VERIFY_CONTAINS(bench.text("message"), "All 12 edges of each of the 2 cubes");
    }

    void droppedFilesAreSortedByName()
    {
        Workbench bench;
        bench.drop({bench.writeImage("s10.png", {4, 4}, Qt::blue), bench.writeImage("s1.png", {4, 4}, Qt::red),
                    bench.writeImage("s2.png", {4, 4}, Qt::green)});
        bench.click("accept");
        const std::vector<std::uint32_t> texels = bench.values<std::uint32_t>();
        QCOMPARE((std::vector{texels[1], texels[17], texels[33]}),
                 (std::vector{0xff0000ffU, 0xff00ff00U, 0xffff0000U}));
    }

    void unequalFacesAreResizedOnRequest()
    {
        Workbench bench;
        writeFaces(bench);
        bench.writeImage("sky/back.png", {16, 16}, Qt::yellow);
        bench.drop({bench.path("sky")});
        TB_VERIFY_CONTAINS(bench.text("feedback"), "back.png is 16x16");
        bench.click("scale");
        bench.type("width", "8");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().width, 8U);
        QCOMPARE(bench.colorAt(bench.positionOf(6, 6, 5)), QColor(Qt::yellow));
    }

    void aPlainImageOpensAtOnceAndSuggestsALayout()
    {
        Workbench bench;
        bench.trigger("open");
        bench.chooseFile(bench.writeImage("cross.png", {16, 12}, Qt::blue));
        QCOMPARE(bench.array().descriptor().shape(), Shape::TwoD);
        bench.click("messageAction");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().shape(), Shape::Cubemap);
        QCOMPARE(bench.session().arrays().rowCount(), 1);
    }

    void anEditedPictureStaysOpenBesideItsCubemap()
    {
        Workbench bench;
        bench.drop({bench.writeImage("cross.png", {16, 12}, Qt::blue)});
        ui::OpenArray& flat = bench.array();
        bench.click("messageAction");
        flat.apply(must(parseStep("flip x")));
        bench.settle();
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().shape(), Shape::Cubemap);
        QCOMPARE(bench.session().arrays().rowCount(), 2);
    }

    void aTruncatedFileLeavesWhatIsOpenIntact()
    {
        Workbench bench;
        bench.trigger("layers");
        const auto before = bench.bytes();
        const QString cut = bench.writeImage("cut.png", {256, 256}, Qt::red);
        QVERIFY(QFile::resize(cut, QFile(cut).size() - 100));
        bench.drop({cut});
        TB_VERIFY_CONTAINS(bench.text("message"), "cut.png. The file is truncated");
        bench.trigger("loadImage");
        bench.click("chooseFiles");
        bench.chooseFile(cut);
        TB_VERIFY_CONTAINS(bench.text("feedback"), "truncated");
        QVERIFY(!bench.find<QWidget>("accept").isEnabled());
        QCOMPARE(bench.session().arrays().rowCount(), 1);
        QVERIFY(bench.bytes() == before);
    }

    void anImageReplacesOneFaceAndVerifyFindsIt()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("loadImage");
        bench.click("chooseFiles");
        bench.chooseFile(bench.writeImage("negy.png", {4, 4}, Qt::red));
        bench.click("scale");
        bench.click("accept");
        QCOMPARE(bench.colorAt(bench.positionOf(400, 400, 3)), QColor(Qt::red));
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified: all");
    }

    void rawDataIsDescribedWithAPreview()
    {
        Workbench bench;
        // Two bytes of header, then rows of two big-endian words and two bytes of padding.
        bench.drop({writeFile(bench, "scan.dat", QByteArray::fromHex("eeee 0102 0304 eeee 0506 0708 eeee"))});
        bench.choose("rawFormat", "u16x1");
        bench.type("rawSize", "2x2");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "need 8 bytes, and the file has 14");
        bench.type("rawOffset", "2");
        bench.type("rawPitch", "6");
        bench.choose("byteOrder", "Big");
        QVERIFY(!bench.find<QLabel>("picture").pixmap().isNull());
        bench.click("accept");
        QCOMPARE(QByteArrayView(bench.bytes()), QByteArray::fromHex("0201 0403 0605 0807"));
    }

    void yuvIsShownAsColorOrByPlane()
    {
        Workbench bench;
        // BT.601's red, then a second frame.
        bench.drop({writeFile(bench, "clip_2x2.nv12", QByteArray::fromHex("51515151 5af0 10101010 8080"))});
        TB_VERIFY_CONTAINS(bench.text("feedback"), "2 layers, nv12");
        bench.choose("yuvMatrix", "BT.601");
        bench.click("accept");
        const QPoint place = bench.positionOf(1, 1, 0);
        QCOMPARE(bench.colorAt(place), QColor(254, 0, 0));
        bench.choose("viewPlane", "U Plane");
        QCOMPARE(bench.colorAt(place), QColor(90, 90, 90));
        bench.hover(place);
        QCOMPARE(bench.text("readoutBits"), "Y 81  U 90  V 240");
        bench.trigger("save");
        QVERIFY(bench.find<QLineEdit>("path").text().endsWith(".raw"));
    }

    void numpyAxesAndSlicesAreChosen()
    {
        Workbench bench;
        const QByteArray header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 1, 5), }\n";
        const QString file = writeFile(bench, "t.npy",
                                       QByteArray("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                                           header + "aaaaabbbbbccccc");
        bench.trigger("import");
        bench.chooseFile(file);
        TB_VERIFY_CONTAINS(bench.text("feedback"), "is read as chw");
        bench.find<QTabWidget>("importTabs").setCurrentIndex(1);
        bench.choose("axes", "dhw");
        bench.type("step", "2");
        bench.type("crop", "1,0,2,1");
        bench.click("accept");
        QCOMPARE(QByteArrayView(bench.bytes()), "aacc");
    }

    void blocksStayNativeAndSaveAsKtx2ByDefault()
    {
        Workbench bench;
        bench.drop({writeFile(bench, "red_4x4.bc1", QByteArray::fromHex("00f8 0000 00000000"))});
        bench.click("accept");
        QCOMPARE(bench.colorAt(bench.positionOf(2, 2, 0)), QColor(Qt::red));
        bench.trigger("save");
        QCOMPARE(bench.text("feedback"), "Nothing is lost.");
        bench.click("accept");
        bench.drop({bench.path("red_4x4.ktx2")});
        QCOMPARE(bench.array().name(), "red_4x4.ktx2 (2)");
        QCOMPARE(QByteArrayView(bench.bytes()), QByteArray::fromHex("00f8 0000 00000000"));
    }

    void unrelatedFilesOpenEachOnItsOwn()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {9, 5}, Qt::red), bench.writeImage("b.png", {5, 7}, Qt::blue)});
        bench.click("openSeparately");
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        QCOMPARE(bench.array().name(), "b.png");
    }

    void mendsTheSeamsOfAMirroredSkybox()
    {
        if (publicFile("skybox").isEmpty())
            QSKIP("TEXELBENCH_TEST_FILES is not set");
        Workbench bench;
        bench.drop({publicFile("skybox/yokohama")});
        for (const char* button : {"turn+Y", "flip-X", "mirror"})
            bench.click(button);
        TB_VERIFY_CONTAINS(bench.text("seamText"), "show a seam");
        bench.click("mendSeams");
        TB_VERIFY_CONTAINS(bench.text("seamText"), "All 12 edges");
        QCOMPARE(bench.find<QComboBox>("source-X").currentText(), "posx.jpg");
    }

    void realScenesBecomeSeamlessCubemaps_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("yokohama") << "skybox/yokohama";
        QTest::newRow("dresden") << "panorama/dresden_square_1k.hdr";
    }

    void realScenesBecomeSeamlessCubemaps()
    {
        QFETCH(const QString, file);
        if (publicFile(file).isEmpty())
            QSKIP("TEXELBENCH_TEST_FILES is not set");
        Workbench bench;
        bench.drop({publicFile(file)});
        bench.click("accept");
        QCOMPARE(bench.array().descriptor(),
                 Descriptor::of(Shape::Cubemap, {256, 256, 1}, 1, bench.array().descriptor().format, flag::kSurface));
        QVERIFY2(seamRatio(bench) < 1.5, qPrintable(QString::number(seamRatio(bench))));
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
        bench.screenshot(QTest::currentDataTag());
        bench.trigger("modeLookAround");
        bench.screenshot(QTest::currentDataTag() + QString("-inside"));
    }
};

TB_SUITE(ImportTest)
#include "tst_Import.moc"
