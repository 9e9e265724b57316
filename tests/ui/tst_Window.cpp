#include "Workbench.h"
#include "document/Change.h"
#include "import/ArraySource.h"
#include "recovery/Workspace.h"
#include "ui/state/RecentInputs.h"
#include "ui/widgets/QtText.h"

#include "model/Profile.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QSignalSpy>
#include <QTreeWidget>
#include <QWheelEvent>
#include <fstream>

using namespace tb;
using namespace tb::test;

namespace {

struct EndlessEdit {
    static std::string name() { return "Endless"; }
    static Result<void> apply(Change& change)
    {
        for (;;)
            TB_TRY(change.progress().advance(1, 2));
    }
};

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fitsASmallScreenAndExplainsDisabledCommands()
    {
        Workbench bench;
        TB_VERIFY_CONTAINS(bench.find<QAction>("save").toolTip(), "Open an array first");
        bench.click("cubeButton");
        QCOMPARE(bench.window().size(), QSize(1366, 768));
        QVERIFY(bench.canvas().width() > 780 && bench.canvas().height() > 440);
        bench.trigger("verify");
        bench.hover(bench.positionOf(440, 190, 4));
        bench.screenshot("sample");
    }

    void newArrayExplainsAndFixesADescriptor()
    {
        Workbench bench;
        bench.trigger("new");
        bench.choose("shape", "Cubemap layered");
        bench.type("width", "8");
        bench.type("layers", "400");
        bench.choose("format", "f16");
        bench.type("channels", "3");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "(341 cubes); you asked for 400 cubes");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "never 3");
        QVERIFY(!bench.find<QAbstractButton>("accept").isEnabled());
        bench.click("fix");
        TB_VERIFY_CONTAINS(bench.text("driver"), "Depth        2046");
        TB_VERIFY_CONTAINS(bench.text("memory"), "Needs 1023 KiB");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor(), (Descriptor{8, 8, 2046, {Encoding::F16, 4}, 7}));
        QVERIFY(bench.bytes() == std::vector<std::byte>(size_t{1023} * 1024));
    }

    void newArrayOffersTheShapeThatHoldsEveryLayer()
    {
        Workbench bench;
        bench.trigger("new");
        QVERIFY(!bench.find<QWidget>("reshape").isVisible());
        bench.choose("shape", "2D layered");
        bench.type("width", "8");
        bench.type("height", "4");
        bench.type("layers", "3600");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "3d 8x4x3600");
        bench.click("reshape");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().shape(), Shape::ThreeD);
        QCOMPARE(bench.array().descriptor().size(), (Extent{8, 4, 3600}));
    }

    void newArrayIsMeasuredAgainstTheProfilesMemory()
    {
        Workbench bench;
        bench.trigger("new");
        bench.choose("shape", "3D");
        bench.choose("judge", "Profile: NVIDIA H100");
        bench.type("width", "4096");
        bench.type("height", "4096");
        bench.type("depth", "1024");
        TB_VERIFY_CONTAINS(bench.text("memory"), "Needs 64 GiB of the profile's 79");
        QVERIFY(!bench.text("feedback").contains("does not fit"));
        bench.type("depth", "2048");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "does not fit in its memory");
    }

    void aNameThatIsNotUtf8IsOpenedRememberedWatchedAndSaved()
    {
        Workbench bench;
        const Path folder = bench.path({}).toStdString();
        const Path latin = folder / "caf\xe9.png";
        std::filesystem::rename(bench.writeImage("a.png", {4, 4}, Qt::red).toStdString(), latin);
        QMimeData data;
        data.setData("text/uri-list", "file://" + QByteArray(latin.c_str()).toPercentEncoding("/") + "\r\n");
        QDragEnterEvent enter(QPoint(600, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropped({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&bench.window(), &enter);
        QCoreApplication::sendEvent(&bench.window(), &dropped);
        bench.settle();
        QCOMPARE(bench.array().descriptor().width, 4U);
        QVERIFY(ui::recentInputs().front() == std::vector{latin});

        must(writeWorkspace(folder / "w.json",
                            {{{bench.array().name().toStdString(), "key", bench.array().state().source}}}));
        const Workspace::Entry entry = must(readWorkspace(folder / "w.json")).arrays.front();
        QCOMPARE(ui::toQt(entry.name), bench.array().name());
        QVERIFY(inputsOf(entry.source) == std::vector{latin});

        QSignalSpy reloaded(&bench.array(), &ui::OpenArray::contentsChanged);
        QTest::qWait(500);
        std::ofstream(latin, std::ios::app) << "more";
        QVERIFY(reloaded.wait());
        bench.settle();
        bench.submit("save");
        QVERIFY(exists(folder / "caf\xe9.ktx2"));
    }

    void aMistakeInAWorkspaceIsNamed()
    {
        const QTemporaryDir folder;
        const Path path = folder.filePath("w.json").toStdString();
        std::ofstream(path)
            << R"({"texelbench_workspace": 1, "arrays": [{"name": "", "key": "", "view": {"level": -1}}]})";
        TB_VERIFY_CONTAINS(ui::toQt(readWorkspace(path).error().message()),
                           R"(w.json. The field "arrays[0].view.level")");
    }

    void theRestOfRawDataIsIgnoredOnRequest()
    {
        Workbench bench;
        std::ofstream(bench.path("scan.dat").toStdString()) << "abcdefg";
        bench.drop({bench.path("scan.dat")});
        bench.choose("rawFormat", "u8x1");
        bench.type("rawSize", "2 by 2");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "is not a size");
        bench.type("rawSize", "2 x 2");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "3 are left over");
        bench.find<QAbstractButton>("rawIgnoreRest").click();
        bench.settle();
        bench.click("accept");
        QCOMPARE(QByteArrayView(bench.bytes()), QByteArrayView("abcd"));

        const Path stored = bench.path("w.json").toStdString();
        must(writeWorkspace(stored, {{{"scan", "key", bench.array().state().source}}}));
        QVERIFY(std::get<ImportRequest>(*must(readWorkspace(stored)).arrays.front().source).reading.raw->ignoresRest);
    }

    void newArrayRefusesWhatDoesNotFit()
    {
        Workbench bench;
        bench.trigger("new");
        bench.choose("shape", "3D");
        for (const char* field : {"width", "height", "depth"})
            bench.type(field, "16384");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "does not fit");
        QVERIFY(!bench.find<QAbstractButton>("accept").isEnabled());
    }

    void readoutIsExactWhereverTheViewIs()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.type("viewLayer", "5");
        const QPoint anchor = bench.positionOf(200, 17, 5);
        QWheelEvent wheel(anchor, anchor, {}, {0, 1080}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&bench.canvas(), &wheel);
        bench.hover(anchor);
        // The ramp holds (x + 0.5) / 256, (y + 0.5) / 256 and (layer + 0.5) / 8.
        QCOMPARE(bench.text("readoutPlace"), "x 200, y 17, layer 5");
        QCOMPARE(bench.text("readoutBits"), "0xc8 0x11 0xaf 0xff");
        QCOMPARE(bench.colorAt(anchor), QColor(0xc8, 0x11, 0xaf));

        QTest::mousePress(&bench.canvas(), Qt::LeftButton, {}, anchor);
        bench.hover(anchor + QPoint(-90, 70));
        QTest::mouseRelease(&bench.canvas(), Qt::LeftButton);
        QCOMPARE(bench.text("readoutPlace"), "x 200, y 17, layer 5");
    }

    void channelsAndExposureChangeThePicture()
    {
        Workbench bench;
        bench.drop({bench.writeImage("flat.png", {4, 4}, {10, 128, 30})});
        const QPoint place = bench.positionOf(2, 2, 0);
        bench.click("channel0");
        QCOMPARE(bench.colorAt(place), QColor(0, 128, 30));
        bench.click("channel2");
        bench.type("viewExposure", "1");
        // sRGB 128 is 0.2159 in linear light, and twice that is sRGB 176.
        QCOMPARE(bench.colorAt(place), QColor(176, 176, 176));
    }

    void dataOpensWithItsOwnRangeAndIsMeasured()
    {
        Workbench bench;
        QImage dim(3, 1, QImage::Format_Grayscale16);
        std::ranges::copy(std::array<quint16, 3>{100, 200, 500}, reinterpret_cast<quint16*>(dim.bits()));
        QVERIFY(dim.save(bench.path("dim.png")));
        bench.drop({bench.path("dim.png")});
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(64, 64, 64));

        bench.trigger("statisticsDockShow");
        QTRY_COMPARE(bench.find<QTreeWidget>("statistics").topLevelItemCount(), 1);
        QCOMPARE(bench.find<QTreeWidget>("statistics").topLevelItem(0)->text(2), "0.00763");
        auto& histogram = bench.find<QWidget>("histogram");
        QTest::mouseClick(&histogram, Qt::LeftButton, {}, histogram.rect().center() + QPoint(2, 0));
        bench.settle();
        QVERIFY(std::abs(bench.colorOf(1, 0, 0).red() - 127) <= 3);
        bench.trigger("resetTone");
        QCOMPARE(bench.colorOf(1, 0, 0), QColor(1, 1, 1));
    }

    void lookingAroundHasPlusXToTheRightOfPlusZ()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.choose("viewMode", "Look Around");
        bench.choose("viewLevel", "Mip 2");
        const QPoint center = bench.canvas().rect().center();
        bench.hover(center + QPoint(1, 1));
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "x 64, y 64, face +Z, mip 2");
        bench.hover({bench.canvas().width() - 2, center.y()});
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "face +X");
        for (int presses = 0; presses < 20; ++presses)
            QTest::keyClick(&bench.canvas(), Qt::Key_Up);
        bench.hover(center);
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "face +Y");
    }

    void fillsSavesAndAsksBeforeLosingWork()
    {
        Workbench bench;
        bench.drop({bench.writeImage("flat.png", {4, 4}, Qt::red)});
        bench.trigger("fill");
        bench.type("value", "0, 0.2, 2, 1");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "from 0 to 1");
        bench.type("value", "0, 0.2, 1, 1");
        bench.click("accept");
        bench.trigger("close");
        QVERIFY(bench.dialog() != nullptr);
        bench.dialog()->reject();

        bench.trigger("save");
        bench.type("path", bench.path("flat.png"));
        bench.click("accept");
        QCOMPARE(QImage(bench.path("flat.png")).pixelColor(1, 1), QColor(Qt::red));
        bench.click("agree");
        QCOMPARE(QImage(bench.path("flat.png")).pixelColor(1, 1), QColor(0, 51, 255));
        bench.trigger("close");
        QCOMPARE(bench.session().arrays().rowCount(), 0);
    }

    void saveSaysWhatItLoses()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("save");
        bench.choose("kind", "PNG");
        bench.type("path", bench.path("sky.png"));
        bench.choose("layout", "Vertical strip");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "Only mip level 0 of 10");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "clamped");
        bench.click("accept");
        QCOMPARE(QImage(bench.path("sky.png")).size(), QSize(512, 3072));
    }

    void aLongJobLeavesTheCanvasLiveAndCanBeCancelled()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.array().apply(EndlessEdit());
        QTRY_VERIFY(bench.find<QWidget>("jobCancel").isVisible());
        bench.find<QAction>("nextLayer").trigger();
        QTRY_COMPARE(bench.canvas().shown().view.layer, 1U);
        bench.click("jobCancel");
        TB_VERIFY_CONTAINS(bench.text("message"), "Cancelled");
        QVERIFY(!bench.array().isModified());
    }

    void aMissingDeviceIsNamedAndTheCurrentOneStays()
    {
        Workbench bench;
        const DeviceState* before = bench.session().device();
        bench.session().selectDevice("cuda:99");
        bench.settle();
        TB_VERIFY_CONTAINS(bench.text("message"), "Cannot use the device cuda:99");
        QCOMPARE(bench.session().device(), before);
    }
};

TB_SUITE(WindowTest)
#include "tst_Window.moc"
