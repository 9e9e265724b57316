// What real programs show in the window, and edit through it.
#include "ShowingProgram.h"

#include "engine/LiveRun.h"
#include "engine/jobs/DeviceJobs.h"
#include "texel/view/Tone.h"

#include <QAbstractItemModelTester>
#include <QSettings>
#include <QSlider>
#include <QTreeView>

using namespace tb;
using namespace tb::test;

class LiveTest : public QObject {
    Q_OBJECT

    static LiveRun& live(Workbench& bench) { return bench.session().engine().live(); }

    static QStringList names(Workbench& bench)
    {
        QStringList found;
        for (int row = 0; const ui::OpenArray* array = bench.session().arrays().at(row); ++row)
            found << array->name();
        return found;
    }

    static std::vector<std::int64_t> heldSteps(Workbench& bench)
    {
        std::vector<std::int64_t> steps;
        for (const CaptureEvent& event : live(bench).timeline().capture().events)
            steps.push_back(event.snapshots.front().shown->figures.step);
        return steps;
    }

    static QString descriptorText(Workbench& bench)
    {
        QString text;
        for (const QLabel* label : bench.find<QWidget>("descriptorDock").findChildren<QLabel*>())
            text += label->text();
        return text;
    }

    static void click(Workbench& bench, const QString& button)
    {
        bench.click(button);
        settleLive(bench);
    }

    static void awaitBreakpoint(Workbench& bench)
    {
        if (!QTest::qWaitFor([&] { return !live(bench).breakpoints().empty(); }, 60000))
            throw std::runtime_error("No program waits");
        settleLive(bench);
    }

private Q_SLOTS:
    void cleanup() { QSettings().remove("live"); }

    void aNameUpdatesInPlaceAndKeepsItsView()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("x = there(np.arange(5 * 8 * 128 * 128, dtype='f4').reshape(5, 8, 128, 128))");
        program.run("tb.show(x, '<b>x</b>', wait=True, colormap='viridis')");
        const ArrayId id = bench.array().id();
        QCOMPARE(bench.array().slice()->tensor.shape, (Index{5, 8, 128, 128}));
        QCOMPARE(bench.pane().view().colorMap, ColorMap::Viridis);
        QVERIFY(bench.find<QTreeView>("captureEvents").isVisible());

        Slicing slicing = bench.array().slice()->slicing;
        slicing.first[0] = 3;
        bench.array().reslice(slicing);
        bench.pane().changeView([](ViewSettings& view) {
            std::tie(view.fit, view.zoom, view.autoRange, view.colorMap) = std::tuple(false, 7, false, ColorMap::Turbo);
            view.range = {0, 1e6};
        });
        bench.settle();
        const ViewSettings view = bench.pane().view();
        program.run("tb.show({'other': 1, '<b>x</b>': x + 1}, wait=True, colormap='viridis')");
        QCOMPARE(names(bench), (QStringList{"<b>x</b>", "other"}));
        QVERIFY(bench.array().id() == id && bench.pane().view() == view && !bench.array().isModified());
        QCOMPARE(bench.values<float>()[5], 3 * 8 * 128 * 128 + 6);

        // A program that is killed leaves its tensors, and the next run takes them over.
        program.kill();
        settleLive(bench);
        TB_VERIFY_CONTAINS(bench.text("liveStatus"), "has ended");
        ShowingProgram again(bench);
        again.run("tb.show(there(np.full((5, 8, 128, 128), 9, 'f4')), '<b>x</b>', wait=True, colormap='viridis')");
        QVERIFY(bench.array().id() == id && bench.pane().view() == view);
        QCOMPARE(bench.values<float>()[5], 9);
        ShowingProgram beside(bench);
        beside.run("tb.show(2, '<b>x</b>', wait=True)");
        QVERIFY(names(bench).value(2).startsWith("<b>x</b> (process ") && bench.array().id() == id);
    }

    void theCanvasFollowsShapesTypesAndAxes()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("tb.show(there(np.tile(np.uint8([255, 0, 0]), (600, 800, 1))), wait=True)");
        QCOMPARE(bench.colorAt(bench.canvas().rect().center()), QColor(Qt::red));
        program.run("tb.show(there(np.tile(np.uint8([0, 0, 255]), (700, 900, 1))).transpose(2, 0, 1), wait=True)");
        QCOMPARE(bench.colorAt(bench.canvas().rect().center()), QColor(Qt::blue));
        program.run("tb.show(there(np.full((3, 700, 900), 1 << 40)), axes='ihw', wait=True)");
        QCOMPARE(bench.array().slice()->slicing.axes, "ihw");
        QCOMPARE(bench.values<float>()[0], 0x1p40F);
        program.run("tb.show(there(np.ones((3, 700, 900))), axes='ihw', wait=True)");
        TB_VERIFY_CONTAINS(descriptorText(bench), "f64 (3, 700, 900)");
    }

    void anArrayThatCannotFollowSaysWhichStepItShows()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("show = lambda rows: tb.show({name: np.ones((rows, 2)) for name in 'ab'}, wait=True)");
        program.run("show(3)");
        program.run("show(0)");
        QCOMPARE(names(bench), (QStringList{"a at step 0", "b at step 0"}));
        program.run("show(5)");
        QCOMPARE(names(bench), (QStringList{"a", "b"}));
    }

    void aDialogEditsTheVersionThatItWasOpenedOn_data()
    {
        QTest::addColumn<QString>("line");
        QTest::newRow("a breakpoint") << "tb.edit(np.full((4, 4), 7, 'f4'), 'x')";
        QTest::newRow("a pause at a NaN") << "tb.show(np.full((4, 4), np.nan, 'f4'), 'x')";
    }

    void aDialogEditsTheVersionThatItWasOpenedOn()
    {
        QFETCH(QString, line);
        Workbench bench;
        ShowingProgram program(bench);
        program.run("tb.show(np.ones((4, 4), 'f4'), 'x', wait=True)");
        bench.click("livePauseAtNan");
        bench.trigger("fill");
        bench.type("value", "9");
        program.begin(line);
        QTRY_COMPARE(heldSteps(bench).size(), 2);
        QTest::qWait(300);
        bench.click("accept");
        QTRY_COMPARE(names(bench), (QStringList{"x at step 0", "x"}));
        settleLive(bench);
        QCOMPARE(bench.array().name(), "x");
        bench.session().setCurrent(bench.session().arrays().at(0));
        QCOMPARE(bench.values<float>()[0], 9);
        bench.trigger("undo");
        QCOMPARE(bench.values<float>()[0], 1);
    }

    void theTimelineKeepsToItsBudgetAndIsScrubbed()
    {
        Workbench bench;
        const QAbstractItemModelTester tester(bench.find<QTreeView>("captureEvents").model());
        ShowingProgram program(bench);
        program.run("show = lambda a, b: [tb.show(there(np.full((512, 512), s * s, 'f4')), 'x', wait=True) for s in "
                    "range(a, b)]");
        program.run("show(0, 2)");
        bench.find<QSpinBox>("liveBudget").setValue(4);
        program.run("show(2, 10)");
        QCOMPARE(heldSteps(bench), (std::vector<std::int64_t>{6, 7, 8, 9}));
        QCOMPARE(bench.find<QTreeView>("captureEvents").model()->rowCount(), 4);
        QCOMPARE(live(bench).timeline().capture().resources[0].figures.size(), 10);

        bench.find<QSlider>("captureVersion").setValue(1);
        click(bench, "captureChanges");
        QVERIFY(bench.find<QAbstractButton>("livePause").isChecked());
        QCOMPARE(must(bench.pane().comparer()->findings().value()).maxAbs, 49 - 36);
        program.run("show(10, 20)");
        QCOMPARE(bench.values<float>()[0], 49);
        QCOMPARE(heldSteps(bench), (std::vector<std::int64_t>{6, 7, 9, 19}));

        click(bench, "livePause");
        program.run("show(20, 21)");
        QCOMPARE(bench.values<float>()[0], 400);
        QCOMPARE(must(bench.pane().comparer()->findings().value()).maxAbs, 400 - 361);
        auto& plot = bench.find<QWidget>("capturePlot");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, {plot.width() / 2, plot.height() / 2});
        settleLive(bench);
        QCOMPARE(bench.values<float>()[0], 81);
        bench.screenshot("live");
    }

    void theFirstNanIsKeptAndTheRunIsSaved()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("x = there(np.ones((512, 512), 'f4')); tb.show(x, 'x', wait=True)");
        bench.find<QSpinBox>("liveBudget").setValue(1);
        bench.click("livePauseAtNan");
        program.run(
            "for s in range(1, 30): x[:] = s; x[7, 100:100 + max(s - 11, 0)] = np.nan; tb.show(x, 'x', wait=True)");
        QCOMPARE(heldSteps(bench), (std::vector<std::int64_t>{11, 12, 29}));
        QCOMPARE(bench.values<float>()[0], 12);
        QVERIFY(bench.pane().pin()->place == texel::Int3({100, 7, 0}));
        QVERIFY((bench.pane().view().marks & texel::mark::kNan) != 0);
        bench.screenshot("live-nan");
        click(bench, "livePause");
        program.run("tb.show(x, 'x', wait=True)");
        QVERIFY(!live(bench).pausedAt());

        bench.click("liveSave");
        bench.chooseFile(bench.path("run"));
        const Capture saved = must(readCapture(bench.path("run").toStdString()));
        QCOMPARE(saved.resources.at(0).figures.size(), 31);
        Workbench other;
        other.drop({bench.path("run")});
        settleLive(other);
        QCOMPARE(other.values<float>()[0], 29);
        click(other, "captureNan");
        QCOMPARE(other.values<float>()[0], 12);
        other.trigger("previousEvent");
        settleLive(other);
        QCOMPARE(other.values<float>()[0], 11);
        QCOMPARE(names(other), QStringList{"x"});
    }

    void anEditedArrayIsLeftToTheUserAndAClosedOneStaysClosed()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("tb.show({'x': there(np.ones((600, 600), 'f4')), 'y': 1}, wait=True)");
        bench.session().close(*bench.session().arrays().at(1));
        bench.submit("fill", {{"value", "9"}});
        program.run("tb.show({'x': there(np.zeros((600, 600), 'f4')), 'y': 2}, wait=True)");
        QCOMPARE(names(bench), (QStringList{"x at step 0", "x"}));
        QCOMPARE(bench.values<float>()[0], 9);
        bench.trigger("undo");
        QCOMPARE(bench.values<float>()[0], 1);
        bench.choose("captureArray", "y");
        settleLive(bench);
        QCOMPARE(bench.values<std::int32_t>()[0], 2);
    }

    void versionsOutlastAResetOfTheDevice()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("for s in (1, 2): tb.show(there(np.full((600, 600), s, 'f4')), wait=True)");
        bench.session().engine().run({.device = bench.array().state().device}, ResetDevice(), "Reset", this,
                                     [](const Result<void>& reset) { QVERIFY(reset); });
        bench.settle();
        program.run("tb.show(there(np.full((600, 600), 3, 'f4')), wait=True)");
        QCOMPARE(bench.values<float>()[0], 3);
        bench.find<QSlider>("captureVersion").setValue(0);
        settleLive(bench);
        QCOMPARE(bench.values<float>()[0], 1);
    }

    void continueWritesTheEditsIntoTheProgramsView()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("x = there(np.arange(24.0).reshape(4, 6) + 1e-12); x[1, 1:3] = np.nan; y = x.copy()");
        program.begin("tb.edit(x[::-1, ::2].T, 'x')");
        awaitBreakpoint(bench);
        TB_VERIFY_CONTAINS(bench.text("breakpointText"), "“x”");
        bench.screenshot("live-breakpoint");
        bench.submit("replaceNan", {{"value", "-1"}});
        bench.trigger("continueProgram");
        QCOMPARE(program.output(), "True");
        QCOMPARE(program.run("y[1, 2] = -1"), "");
        QCOMPARE(program.run("x.tobytes() == y.tobytes()"), "True");
        QVERIFY(!bench.array().isModified() && names(bench) == QStringList{"x"});
        QVERIFY(!bench.find<QWidget>("breakpointBar").isVisible());

        program.begin("tb.edit(x, 'x')");
        awaitBreakpoint(bench);
        bench.submit("resize", {{"width", "3"}});
        click(bench, "breakpointContinue");
        TB_VERIFY_CONTAINS(bench.text("message"), "Undo those first");
        click(bench, "breakpointSkip");
        QCOMPARE(program.output(), "False");

        program.begin("tb.edit(x, 'x')");
        awaitBreakpoint(bench);
        bench.submit("fill", {{"value", "5"}});
        program.interrupt();
        QCOMPARE(program.output(), "interrupted");
        QCOMPARE(program.run("x.tobytes() == y.tobytes()"), "True");
        TB_VERIFY_CONTAINS(bench.text("message"), "stays as it was");
        QVERIFY(bench.array().isModified() && live(bench).breakpoints().empty());
    }

    void replaceNanReachesEverySliceAndChannel()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("x = there(np.arange(3 * 8 * 300 * 40, dtype='f4').reshape(3, 8, 300, 40)); y = x.copy()");
        for (const QString axes : {"inhw", "nchw"}) {
            program.run("x[0, 0, 3, 3] = x[2, 7, 9, 9] = np.nan; y[0, 0, 3, 3] = y[2, 7, 9, 9] = -1");
            program.begin("tb.edit(x, axes='" + axes + "')");
            awaitBreakpoint(bench);
            bench.submit("replaceNan", {{"value", "-1"}});
            bench.trigger("undo");
            QVERIFY(std::isnan(bench.values<float>()[(3 * 40 + 3) * bench.array().descriptor().format.channels()]));
            bench.trigger("redo");
            bench.click("breakpointContinue");
            QCOMPARE(program.output(), "True");
            QCOMPARE(program.run("x.tobytes() == y.tobytes()"), "True");
        }
    }

    void anEditOfTheWholeTensorCountsOverAllSlices()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("x = np.ones((7, 6, 6), 'f4'); x[1:, 2, 2] = np.nan; tb.show(x, axes='ihw', wait=True)");
        bench.submit("replaceNan");
        QCOMPARE(bench.text("message"), "Replaced 6 NaN values from the neighbors.");
    }

    void theNamesOfOneStepAreShownTogetherOrMarked()
    {
        Workbench bench;
        ShowingProgram program(bench);
        program.run("f = lambda s: np.float32([[s, np.nan if s == 5 else 0]] * 9999); tb.show(f(0), 'a', wait=True)");
        bench.find<QSpinBox>("liveBudget").setValue(1);
        program.run("for s in range(1, 40): tb.show({'a': f(s), 'b': f(s)}, step=s, wait=True)");
        program.run("tb.show(f(77), 'late', step=77, wait=True)");
        bench.session().compare(bench.array(), bench.session().arrays().at(1));
        click(bench, "captureNan");
        QCOMPARE(names(bench), (QStringList{"a", "b", "late at step 77"}));
        bench.trigger("previousEvent");
        settleLive(bench);
        QCOMPARE(bench.values<float>()[0], 4);
        QCOMPARE(must(bench.pane().comparer()->findings().value()).maxAbs, 0);
        click(bench, "livePause");
        QCOMPARE(names(bench), (QStringList{"a", "b", "late"}));
    }

    void theWorkersOfOneProgramAreOneRun()
    {
        Workbench bench;
        ShowingProgram program(bench);
        bench.find<QAbstractButton>("livePauseAtNan").setChecked(true);
        program.run("import multiprocessing; Process = multiprocessing.get_context('fork').Process");
        for (const QString value : {"np.nan", "1.0"})
            program.run("worker = Process(target=lambda: tb.show(" + value +
                        ", wait=True)); worker.start(); worker.join()");
        QVERIFY(live(bench).pausedAt() && live(bench).firstNan());
        QCOMPARE(live(bench).timeline().capture().resources.at(0).figures.size(), 2);
        ShowingProgram again(bench);
        again.run("tb.show(np.float32(2), wait=True)");
        QVERIFY(!live(bench).pausedAt() && !live(bench).firstNan());
    }

    void cppProgramsAreEdited()
    {
        Workbench bench;
        ShowingProgram onHost(bench, {QCoreApplication::applicationDirPath() + "/live-host", "edit"});
        awaitBreakpoint(bench);
        bench.submit("fill", {{"value", "9"}});
        bench.click("breakpointContinue");
        QCOMPARE(onHost.output(), "1 9 2 9 4 9 6");
        if (bench.session().device()->info.emulated)
            return;

        QCOMPARE(QProcess::execute("nvcc", {"-std=c++17", "-arch=native", "-I" + testSource("../app/clients/cpp"),
                                            testSource("live/device.cu"), "-o", bench.path("device")}),
                 0);
        ShowingProgram onGpu(bench, {bench.path("device"), "edit"});
        for (int edit = 0; edit < 2; ++edit) {
            awaitBreakpoint(bench);
            bench.submit("fill", {{"value", "3"}});
            click(bench, "breakpointContinue");
        }
        QCOMPARE(onGpu.output(), "104 192");
    }

    void pyTorchTensorsAreEditedInPlace()
    {
        Workbench bench;
        ShowingProgram program(bench);
        if (program.run("__import__('importlib.util').util.find_spec('torch') is None") == "True")
            QSKIP("PyTorch is not installed.");
        program.run("import torch; torch.set_default_device('cuda' if torch.cuda.is_available() else 'cpu')");
        program.run(
            "w = torch.ones(4, 6, dtype=torch.bfloat16, requires_grad=True); z = torch.ones(3, dtype=torch.complex64)");
        for (const QString view : {"w.T[1:3]", "z.conj()"}) {
            program.begin("tb.edit(" + view + ")");
            awaitBreakpoint(bench);
            bench.submit("fill", {{"value", "2"}});
            bench.click("breakpointContinue");
            QCOMPARE(program.output(), "True");
        }
        QCOMPARE(program.run("w[3].tolist(), z[0].item()"), "([1.0, 2.0, 2.0, 1.0, 1.0, 1.0], (2-2j))");
    }

    void aFloodOfNamesIsDroppedAndOthersGoOn()
    {
        Workbench bench;
        ShowingProgram quiet(bench);
        ShowingProgram flooding(bench);
        quiet.run("tb.show(1, 'x', wait=True)");
        flooding.run("for s in range(4200): tb.show(s, f'step {s}', wait=s % 100 == 0)");
        TB_VERIFY_CONTAINS(bench.text("message"), "different names");
        QCOMPARE(names(bench).size(), 32);
        quiet.run("tb.show(2, 'x', wait=True)");
        QCOMPARE(bench.values<std::int32_t>()[0], 2);
    }
};

TB_SUITE(LiveTest)
#include "tst_Live.moc"
