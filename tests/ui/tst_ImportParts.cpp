// Inputs of several cubes, files for each mip level, and strips and grids of slices.

#include "Workbench.h"

#include "ui/command/SourceArguments.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QSpinBox>

using namespace tb;
using namespace tb::test;

class ImportPartsTest : public QObject {
    Q_OBJECT

    using Texels = std::vector<std::uint32_t>;
    static constexpr std::array kAxes{"px", "nx", "py", "ny", "pz", "nz"};

    static QString fault(const QString& name) { return QDir::current().filePath("tests/data/faults/" + name); }
    static QImage roomFace(int face)
    {
        return QImage(fault(QStringLiteral("letters/room_%1.png").arg("rludfb"[face])));
    }

    static void append(Texels& texels, const QImage& picture)
    {
        const QImage bytes = picture.convertToFormat(QImage::Format_RGBA8888);
        const auto* first = reinterpret_cast<const std::uint32_t*>(bytes.constBits());
        texels.insert(texels.end(), first, first + bytes.sizeInBytes() / 4);
    }

    static std::vector<QImage> rooms(int cubes)
    {
        std::vector<QImage> faces(static_cast<size_t>(cubes) * kFaces);
        for (size_t image = 0; image < faces.size(); ++image)
            faces[image] = roomFace(static_cast<int>(image % kFaces));
        return faces;
    }

    static Texels texelsOf(const std::vector<QImage>& images)
    {
        Texels texels;
        for (const QImage& image : images)
            append(texels, image);
        return texels;
    }

    /// Each cube gets a folder, a, b and so on, with the same six names. A null face is left out.
    static void dropCubes(Workbench& bench, const std::vector<QImage>& faces)
    {
        for (size_t image = 0; image < faces.size(); ++image) {
            const QString folder = bench.path("skies/") + QChar(static_cast<int>('a' + image / kFaces));
            QVERIFY(QDir().mkpath(folder));
            QVERIFY(faces[image].isNull() || faces[image].save(folder + '/' + kAxes[image % kFaces] + ".png"));
        }
        bench.drop({bench.path("skies")});
    }

    static QColor middleOf(Workbench& bench, const QString& label)
    {
        const QImage picture = bench.find<QLabel>(label).pixmap().toImage();
        return picture.pixelColor(picture.rect().center());
    }

    static void shootDialog(Workbench& bench, const QString& name)
    {
        if (!qEnvironmentVariableIsSet("TEXELBENCH_SCREENSHOTS"))
            return;
        QTest::qWait(150);
        bench.dialog()->grab().save(qEnvironmentVariable("TEXELBENCH_SCREENSHOTS") + '/' + name + ".png");
    }

    static void expectLevelsOfFault(Workbench& bench)
    {
        QCOMPARE(bench.array().descriptor().shape(), Shape::Cubemap);
        QCOMPARE(bench.array().descriptor().mipLevels, size_t{3});
        for (size_t level = 0; level < 3; ++level) {
            const Texels texels = bench.values<std::uint32_t>(level);
            for (size_t index = 0; index < texels.size(); ++index)
                QCOMPARE(size_t{texels[index] & 0xff}, 10 + 50 * level + index * kFaces / texels.size());
        }
    }

private Q_SLOTS:
    void aSlotChangesItsOwnCubeAlone()
    {
        Workbench bench;
        std::vector<QImage> faces = rooms(3);
        dropCubes(bench, faces);
        TB_VERIFY_CONTAINS(bench.text("seamText"), "each of the 3 cubes");
        const QColor positiveX = middleOf(bench, "picture+X");
        bench.choose("shownCube", "Cube 1: b/px.png");
        bench.click("turn+Y");
        bench.choose("source+X", "nx.png");
        QCOMPARE(middleOf(bench, "picture-X"), positiveX);
        bench.choose("shownCube", "Cube 2");
        QCOMPARE(middleOf(bench, "picture+X"), positiveX);
        TB_VERIFY_CONTAINS(bench.text("seamText"), "Seams show in 1 other cube");
        bench.choose("source-Z", "Another File");
        bench.chooseFile(bench.writeImage("patch.png", faces[0].size(), Qt::red));
        QCOMPARE(middleOf(bench, "picture-Z"), QColor(Qt::red));
        bench.click("accept");

        faces[8] = faces[8].transformed(QTransform().rotate(90));
        std::swap(faces[6], faces[7]);
        faces[17] = QImage(bench.path("patch.png"));
        QVERIFY(bench.values<std::uint32_t>() == texelsOf(faces));
        const QString command =
            QString::fromStdString(join(must(ui::sourceArguments(*bench.array().state().source)), " "));
        TB_VERIFY_CONTAINS(command, "--face-from 1:+y=+y,transpose,flip-x");
        TB_VERIFY_CONTAINS(command, "--face-file 2:-z=" + bench.path("patch.png"));
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
    }

    void eachCubeGetsItsOwnMend()
    {
        Workbench bench;
        std::vector<QImage> faces = rooms(4);
        faces[10] = faces[10].mirrored(false, true);
        std::swap(faces[12], faces[13]);
        faces[20] = faces[20].mirrored(true, true);
        dropCubes(bench, faces);
        auto& chooser = bench.find<QComboBox>("shownCube");
        QCOMPARE(chooser.currentText(), "Cube 1 (4 seams): b/px.png");
        TB_VERIFY_CONTAINS(bench.text("seamText"), "Seams show in 3 of the 4 cubes");
        shootDialog(bench, "import-cubes");
        bench.click("mendSeams");
        QCOMPARE(chooser.currentText(), "Cube 1: b/px.png");
        TB_VERIFY_CONTAINS(chooser.itemText(2), "seams");
        bench.click("mendAllCubes");
        TB_VERIFY_CONTAINS(bench.text("seamText"), "each of the 4 cubes");
        bench.click("accept");
        QVERIFY(bench.values<std::uint32_t>() == texelsOf(rooms(4)));
    }

    void aFaceThatOneCubeLacksIsSupplied()
    {
        Workbench bench;
        std::vector<QImage> faces = rooms(2);
        faces[8] = {};
        dropCubes(bench, faces);
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Cube 1 is missing the face +y");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "b/px.png");
        TB_VERIFY_CONTAINS(bench.find<QComboBox>("shownCube").currentText(), "Cube 1 (incomplete)");
        bench.choose("source+Y", "Another File");
        bench.chooseFile(fault("letters/room_u.png"));
        bench.click("accept");
        QVERIFY(bench.values<std::uint32_t>() == texelsOf(rooms(2)));
    }

    void eachPanoramaHasAPreview()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {32, 16}, Qt::red), bench.writeImage("b.png", {32, 16}, Qt::blue)});
        bench.choose("layout", "Panorama");
        QCOMPARE(middleOf(bench, "picture"), QColor(Qt::red));
        bench.find<QSpinBox>("previewed").stepUp();
        bench.settle();
        QCOMPARE(middleOf(bench, "picture"), QColor(Qt::blue));
    }

    void levelsLoadAndAreSavedAsFiles()
    {
        Workbench bench;
        bench.drop({fault("levels")});
        QCOMPARE(bench.find<QComboBox>("levelFiles").currentText(), "Detected: 3 mip levels");
        shootDialog(bench, "import-levels");
        bench.click("accept");
        expectLevelsOfFault(bench);

        QVERIFY(QDir().mkpath(bench.path("out")));
        bench.trigger("save");
        bench.type("path", bench.path("out/sky.png"));
        bench.choose("layout", "Separate");
        bench.click("eachLevel");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "18 files, sky_mip0_px.png to sky_mip2_nz.png");
        shootDialog(bench, "save-levels");
        bench.click("accept");
        QCOMPARE(qRed(QImage(bench.path("out/sky_mip2_ny.png")).pixel(1, 1)), 113);
        bench.drop({bench.path("out")});
        bench.click("accept");
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        expectLevelsOfFault(bench);
    }

    void aGapAmongLevelsIsRefusedWithAWayOut()
    {
        Workbench bench;
        bench.drop({bench.writeImage("t_mip0.png", {8, 8}, Qt::red), bench.writeImage("t_mip2.png", {2, 2}, Qt::blue)});
        TB_VERIFY_CONTAINS(bench.text("feedback"), "level 1 is missing");
        QVERIFY(!bench.find<QAbstractButton>("accept").isEnabled());
        bench.click("takeRemedy");
        bench.click("scale");
        bench.type("width", "4");
        bench.type("height", "4");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().layers(), size_t{2});
    }

    void aLookupTableIsOfferedAsAVolumeAndSavedAsAStrip()
    {
        Workbench bench;
        bench.drop({fault("lut_strip.png")});
        TB_VERIFY_CONTAINS(bench.text("message"), "lookup table of 4x4x4");
        bench.click("messageAction");
        QCOMPARE(bench.find<QComboBox>("grid").currentText(), "Detected: 4 across, 1 down");
        QCOMPARE(middleOf(bench, "picture").blue(), 0);
        bench.find<QSpinBox>("previewed").setValue(3);
        bench.settle();
        QCOMPARE(middleOf(bench, "picture").blue(), 255);
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().size(), (Extent{4, 4, 4}));
        const Texels table = bench.values<std::uint32_t>();
        QCOMPARE(table[1 * 16 + 2 * 4 + 3], 0xff55aaffU);

        bench.trigger("save");
        bench.type("path", bench.path("table.png"));
        bench.choose("sliceLayout", "Horizontal");
        bench.click("accept");
        QVERIFY(texelsOf({QImage(bench.path("table.png"))}) == texelsOf({QImage(fault("lut_strip.png"))}));

        bench.trigger("save");
        bench.type("path", bench.path("sheet.png"));
        bench.choose("sliceLayout", "Grid");
        bench.type("gridColumns", "3");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "a grid of 3 by 2 with 4 slices");
        shootDialog(bench, "save-grid");
        bench.click("accept");
        const QImage sheet(bench.path("sheet.png"));
        QCOMPARE(sheet.size(), QSize(12, 8));
        QCOMPARE(sheet.pixelColor(3, 6), QColor(255, 170, 255));
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
    }

    void aGridWithEmptyCellsIsCutByItsNumbers()
    {
        Workbench bench;
        QImage sheet(15, 8, QImage::Format_RGB888);
        for (int index = 0; index < 15 * 8; ++index)
            sheet.setPixelColor(index % 15, index / 15, QColor(index * 2, 255 - index * 2, 0));
        QVERIFY(sheet.save(bench.path("sheet.png")));
        bench.drop({bench.path("sheet.png")});
        bench.click("messageAction");
        bench.choose("shape", "3D");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "nothing tells where its slices lie");
        bench.click("takeRemedy");
        bench.type("gridColumns", "4");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "does not divide into 4 columns");
        bench.type("gridColumns", "3");
        bench.type("gridRows", "2");
        bench.type("gridFilled", "5");
        shootDialog(bench, "import-grid");
        bench.click("accept");
        std::vector<QImage> slices(5);
        for (int slice = 0; slice < 5; ++slice)
            slices[slice] = sheet.copy(slice % 3 * 5, slice / 3 * 4, 5, 4);
        QCOMPARE(bench.array().descriptor().size(), (Extent{5, 4, 5}));
        QVERIFY(bench.values<std::uint32_t>() == texelsOf(slices));
    }
};

TB_SUITE(ImportPartsTest)
#include "tst_ImportParts.moc"
