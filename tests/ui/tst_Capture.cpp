// The Capture tab, on the capture of tests/capture/runtime.cu.
#include "Workbench.h"

#include "capture/Recording.h"

#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QTreeView>

using namespace tb;
using namespace tb::test;

class CaptureTest : public QObject {
    Q_OBJECT

    /// The texel of face 2 that a kernel spoils.
    static constexpr size_t kSpoiled = 2 * 64 + 5 * 8 + 3;

    static void settleSteps(Workbench& bench)
    {
        for (int turn = 0; turn < 4; ++turn) {
            QTest::qWait(20);
            bench.settle();
        }
    }

    static void openRecorded(Workbench& bench)
    {
        bench.drop({QFINDTESTDATA("../data/h100/capture")});
        settleSteps(bench);
    }

private Q_SLOTS:
    void stepsShowEachArrayAsItThenWas()
    {
        Workbench bench;
        openRecorded(bench);
        QCOMPARE(bench.values<float>()[100], 25);
        bench.click("captureNan");
        settleSteps(bench);
        QCOMPARE(bench.find<QTreeView>("captureEvents").currentIndex().siblingAtColumn(1).data().toString(),
                 "spoil(unsigned long long, float)");
        QVERIFY(std::isnan(bench.values<float>()[kSpoiled]));
        QCOMPARE(bench.values<float>()[100], 50);
        QCOMPARE(bench.pane().view().sampling.sampler.filter, Filter::Linear);

        bench.click("captureChanges");
        settleSteps(bench);
        const Comparison comparison = must(bench.pane().comparer()->findings().value());
        QVERIFY(comparison.worst.value().place == texel::Int3({3, 5, 2}));
        bench.screenshot("capture");
        bench.click("captureChanges");

        bench.trigger("previousEvent");
        settleSteps(bench);
        QCOMPARE(bench.array().descriptor().shape(), Shape::Pitch2D);
        QCOMPARE(bench.pane().view().sampling.sampler.filter, Filter::Point);
        bench.choose("captureArray", "Array 1");
        settleSteps(bench);
        QCOMPARE(bench.values<float>()[kSpoiled], kSpoiled / 2.F);
        QCOMPARE(bench.session().arrays().rowCount(), 1);
    }

    void anEditedArrayIsNotSteppedOver()
    {
        Workbench bench;
        openRecorded(bench);
        bench.submit("fill", {{"value", "9"}});
        const ui::OpenArray* edited = &bench.array();
        bench.click("captureNan");
        settleSteps(bench);
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        QVERIFY(edited->isModified() && edited != &bench.array());
    }

    void failuresAreExplained()
    {
        Workbench bench;
        openRecorded(bench);
        TB_VERIFY_CONTAINS(bench.text("message"), "calls failed");
        bench.click("captureFailure");
        settleSteps(bench);
        TB_VERIFY_CONTAINS(bench.text("captureDetails").split("\n\n").front(), "square: 8x9");
        TB_VERIFY_CONTAINS(bench.text("captureDetails"), "Array 1 has no snapshot");
        // The pane stays, and says what it shows.
        TB_VERIFY_CONTAINS(bench.text("message"), "The canvas shows another step");
        TB_VERIFY_CONTAINS(bench.array().name(), "After event");
    }

    void aProgramWithoutArraysGetsAdvice()
    {
        if (!findCupti())
            QSKIP("There is no CUPTI.");
        Workbench bench;
        bench.submit("captureProgram",
                     {{"program", "echo"}, {"arguments", "\"two  words\""}, {"folder", bench.path("run")}});
        settleSteps(bench);
        TB_VERIFY_CONTAINS(bench.text("message"), "tb.show");
        QCOMPARE(must(readTextFile(bench.path("run/output.txt").toStdString(), 100)), "two  words\n");
    }
};

TB_SUITE(CaptureTest)
#include "tst_Capture.moc"
