// The Capture tab, on the captures of tests/data/h100/buffers.
#include "Workbench.h"

#include <QComboBox>
#include <QElapsedTimer>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QStandardPaths>
#include <QToolButton>
#include <QTreeWidget>

#include <fstream>

using namespace tb;
using namespace tb::test;

class CapturedBuffersTest : public QObject {
    Q_OBJECT

    static void settleSteps(Workbench& bench)
    {
        for (int turn = 0; turn < 5; ++turn) {
            QTest::qWait(20);
            bench.settle();
        }
    }

    static void open(Workbench& bench, const QString& name)
    {
        bench.drop({bench.copyOfCapture(name)});
        settleSteps(bench);
    }

    static QStringList column(Workbench& bench, const QString& view, int column)
    {
        const QAbstractItemModel& model = *bench.find<QTreeView>(view).model();
        QStringList texts;
        for (int row = 0; row < model.rowCount(); ++row)
            texts << model.index(row, column).data().toString().trimmed();
        return texts;
    }

    static void clickRow(Workbench& bench, const QString& name, int row)
    {
        auto& view = bench.find<QTreeView>(name);
        view.scrollTo(view.model()->index(row, 0));
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(row, 1)).center());
        settleSteps(bench);
    }

    static QString currentEvent(Workbench& bench)
    {
        return bench.find<QTreeView>("captureEvents").currentIndex().siblingAtColumn(0).data().toString();
    }

    static void filterBy(Workbench& bench, const QString& text)
    {
        const QList<QAction*> actions = bench.find<QToolButton>("captureFilter").menu()->actions();
        (*std::ranges::find_if(actions, [&](const QAction* each) { return each->text().contains(text); }))->trigger();
    }

    static std::vector<std::byte> readBack(Workbench& bench, const QString& name)
    {
        const InputFile file = must(InputFile::open(bench.path(name + "/result.bin").toStdString()));
        const HostBuffer bytes = must(file.read(0, file.size()));
        return {bytes.data(), bytes.data() + bytes.size()};
    }

private Q_SLOTS:
    void initTestCase() { QStandardPaths::setTestModeEnabled(true); }

    void eachBufferOpensInItsOwnShape()
    {
        Workbench bench;
        open(bench, "volume");
        QCOMPARE(bench.array().descriptor().shape(), Shape::ThreeD);
        QVERIFY(bench.bytes() == readBack(bench, "volume"));
        QCOMPARE(bench.find<QComboBox>("captureArray").currentText(), "Buffer 2: u8 (7, 12, 20), guessed");
        TB_VERIFY_CONTAINS(bench.text("captureDetails"), "the shape from the arguments 20, 12 and 7");
        open(bench, "structure");
        bench.choose("captureArray", "Buffer 2");
        settleSteps(bench);
        QCOMPARE(bench.array().slice()->slicing.axes, "hwc");
        QVERIFY(bench.bytes() == readBack(bench, "structure"));
        QCOMPARE(bench.session().arrays().rowCount(), 1);
    }

    void aLayoutIsPreviewedAndThenHoldsForEveryStep()
    {
        Workbench bench;
        open(bench, "flat");
        bench.click("captureLayout");
        settleSteps(bench);
        QCOMPARE(bench.find<QLabel>("layoutPreview").pixmap().deviceIndependentSize(), QSizeF(240, 100));
        bench.screenshot("capture-layout");
        bench.type("layout", "f32 (500, 120)");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "the buffer has 24000");
        bench.type("layout", "float 60x100");
        settleSteps(bench);
        QCOMPARE(bench.find<QLabel>("layoutPreview").pixmap().deviceIndependentSize(), QSizeF(144, 240));
        bench.dialog()->accept();
        settleSteps(bench);
        QCOMPARE(bench.array().descriptor().size(), Extent({60, 100, 1}));
        QVERIFY(bench.bytes() == readBack(bench, "flat"));
        bench.trigger("previousEvent");
        settleSteps(bench);
        QCOMPARE(bench.array().descriptor().size(), Extent({60, 100, 1}));
        QCOMPARE(bench.values<float>()[0], 4);

        bench.trigger("bufferLayout");
        clickRow(bench, "layoutGuesses", 0);
        bench.dialog()->accept();
        settleSteps(bench);
        QCOMPARE(bench.find<QComboBox>("captureArray").currentText(), "Buffer 1: f32 (50, 120), guessed");
    }

    void filtersAndRangesChooseTheSteps()
    {
        Workbench bench;
        open(bench, "convolution");
        QCOMPARE(column(bench, "captureEvents", 1).mid(4, 3),
                 QStringList({"▾ pass 0", "convolveRows", "convolveColumns"}));
        clickRow(bench, "captureEvents", 4);
        QCOMPARE(column(bench, "captureEvents", 1).mid(4, 2), QStringList({"▸ pass 0", "▾ pass 1"}));
        clickRow(bench, "captureEvents", 4);
        filterBy(bench, "convolveRows");
        QCOMPARE(column(bench, "captureEvents", 0).join(""), "468");
        bench.trigger("previousEvent");
        bench.trigger("previousEvent");
        settleSteps(bench);
        QCOMPARE(currentEvent(bench), "6");
        filterBy(bench, "All Events");
        filterBy(bench, "Events of Buffer 2");
        QCOMPARE(column(bench, "captureEvents", 0).join(" ").simplified(), "3 4 5 6 7 8 9 11");
        bench.trigger("nextEvent");
        settleSteps(bench);
        QCOMPARE(bench.array().state().name, "After event 7: Buffer 2");
    }

    void runsAreComparedFromTheirFirstDifferenceOn()
    {
        Workbench bench;
        open(bench, "convolution");
        bench.copyOfCapture("convolution-spoiled");
        bench.submit("compareRuns", {{"secondRun", "convolution-spoiled"}, {"tolerance", "0,1"}});
        settleSteps(bench);
        QCOMPARE(currentEvent(bench), "7");
        TB_VERIFY_CONTAINS(bench.text("message"), "launch 3, convolveColumns: Buffer 1 differs by 0.25");
        QVERIFY(must(bench.pane().comparer()->findings().value()).worst.value().place == texel::Int3({70, 30, 0}));
        QVERIFY(bench.pane().pin().value().place == texel::Int3({70, 30, 0}));
        bench.screenshot("capture-runs");
        bench.trigger("previousEvent");
        settleSteps(bench);
        QVERIFY(must(bench.pane().comparer()->findings().value()).isIdentical());
        bench.click("captureRuns");
        settleSteps(bench);
        QVERIFY(bench.pane().comparer() == nullptr && bench.session().arrays().rowCount() == 1);
    }

    void aSearchOpensAtItsNan()
    {
        Workbench bench;
        open(bench, "until-nan");
        TB_VERIFY_CONTAINS(bench.text("message"), "Launch 1200, divide(Buffer 2, Buffer 1, 2048, 0), made a NaN");
        QCOMPARE(bench.pane().pin().value().place.x, 77);
        QCOMPARE(column(bench, "captureHistory", 1), QStringList({"0", "nan"}));
        clickRow(bench, "captureHistory", 0);
        QCOMPARE(bench.values<float>()[77], 0);
        QVERIFY(!bench.find<QPushButton>("captureRuns").isVisible());
    }

    void whatWasNeverWrittenIsMarked()
    {
        Workbench bench;
        open(bench, "leftovers");
        TB_VERIFY_CONTAINS(bench.text("message"), "The first NaN is in Buffer 3");
        QVERIFY(!bench.find<QTreeView>("captureHistory").isVisible());
        bench.pane().setPin(PickedTexel{0, {3000, 0, 0}});
        settleSteps(bench);
        QCOMPARE(column(bench, "captureHistory", 1), QStringList("never written"));
        bench.session().setCurrent(bench.pane().overlay().value().array);
        const std::vector<std::uint8_t> mask = bench.values<std::uint8_t>();
        QVERIFY(std::ranges::is_sorted(mask) && std::ranges::count(mask, 1) == 2048);
        bench.choose("captureArray", "Buffer 1");
        settleSteps(bench);
        QVERIFY(!bench.pane().overlay() && bench.session().arrays().rowCount() == 1);
    }

    void aFaultOpensWithTheStateBeforeIt()
    {
        Workbench bench;
        open(bench, "fault");
        TB_VERIFY_CONTAINS(bench.text("message"), "addFar faulted with CUDA_ERROR_ILLEGAL_ADDRESS");
        TB_VERIFY_CONTAINS(bench.text("captureDetails").split("\n\n").front(), "Buffer 1, 1099511627776");
        QCOMPARE(bench.values<float>()[5], 7);
    }

    void aHundredThousandEventsStayQuick()
    {
        Workbench bench;
        const QString folder = bench.copyOfCapture("flat");
        std::ofstream log((folder + "/" + QDir(folder).entryList({"events-*"}).front()).toStdString(), std::ios::app);
        for (int turn = 0; turn < 100000; ++turn)
            log << fmt::format(
                R"x({{"type":"launch","id":{0},"time":{0},"name":"k{1}(float*)","number":{0},"grid":[1,1,1],)x"
                R"x("block":[1,1,1],"arguments":["0000000000000000"],"pointers":[[0,0,0,0,0]],"objects":[]}})x"
                "\n",
                1000000 + turn, turn % 2);
        log.close();
        QElapsedTimer opening;
        opening.start();
        bench.drop({folder});
        settleSteps(bench);
        qInfo("open %lld ms", opening.elapsed());
        auto& events = bench.find<QTreeView>("captureEvents");
        QCOMPARE(events.model()->rowCount(), 100005);
        const auto millisecondsOf = [&](const std::function<void()>& act) {
            QElapsedTimer timer;
            timer.start();
            act();
            events.viewport()->repaint();
            return timer.elapsed();
        };
        const qint64 jump = millisecondsOf([&] { events.setCurrentIndex(events.model()->index(100000, 0)); });
        const qint64 step = millisecondsOf([&] { bench.find<QAction>("nextEvent").trigger(); });
        const qint64 filter = millisecondsOf([&] { filterBy(bench, "k1"); });
        qInfo("jump %lld ms, step %lld ms, filter %lld ms", jump, step, filter);
        QCOMPARE(events.model()->rowCount(), 50000);
        QVERIFY(std::max({jump, step, filter}) < 500);
    }
};

TB_SUITE(CapturedBuffersTest)
#include "tst_CapturedBuffers.moc"
