#include "Workbench.h"
#include "cpu/CpuBackend.h"
#include "edits/Fill.h"
#include "edits/Size.h"
#include "edits/Steps.h"
#include "import/Import.h"
#include "support/FailingDevice.h"

#include <QAction>
#include <QDirIterator>
#include <QLibrary>
#include <QProcess>
#include <csignal>

using namespace tb;
using namespace tb::test;

namespace {

using Floats = std::vector<float>;

void setTexel(Workbench& bench, size_t x, const std::string& value)
{
    bench.array().apply(SetTexelEdit{{x, 0, 0}, value});
    bench.settle();
}

/// An array without a source, whose second texel has been edited to 9.
void openAndEdit(Workbench& bench, const QString& name = "Test")
{
    bench.open(Descriptor::of(Shape::TwoD, {2, 2}, 1, {Encoding::F32, 1}), Floats{1, 2, 3, 4}, name);
    setTexel(bench, 1, "9");
    bench.waitForProtection();
}

QStringList filesIn(const QTemporaryDir& root, const QString& pattern)
{
    QStringList found;
    for (QDirIterator each(root.path(), {pattern}, QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
        found << each.next();
    return found;
}

bool isOffering(Workbench& bench)
{
    return bench.find<QWidget>("recoveryBar").isVisible();
}

/// Launches a kernel that traps, in the context that Texelbench uses.
void destroyCudaContext()
{
    QLibrary driver("cuda", 1);
    const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
        return reinterpret_cast<int (*)(Arguments...)>(driver.resolve(name))(arguments...);
    };
    void* context = nullptr;
    void* module = nullptr;
    void* kernel = nullptr;
    call("cuDevicePrimaryCtxRetain", &context, 0);
    call("cuCtxSetCurrent", context);
    QCOMPARE(call("cuModuleLoadData", &module,
                  ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry fault() { trap; }"),
             0);
    call("cuModuleGetFunction", &kernel, module, "fault");
    call("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
    QVERIFY(call("cuCtxSynchronize") != 0);
}

} // namespace

class RecoveryTest : public QObject {
    Q_OBJECT

    /// Runs victim() in a process of its own, and returns whether that ended by itself and well.
    static bool runVictim(const QTemporaryDir& root, const QString& fate)
    {
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("VICTIM_ROOT", root.path());
        environment.insert("VICTIM_FATE", fate);
        victim.setProcessEnvironment(environment);
        victim.setProcessChannelMode(QProcess::ForwardedChannels);
        victim.start(QCoreApplication::applicationFilePath(), {"Recovery", "victim", "-silent"});
        return victim.waitForFinished(120'000) && victim.exitStatus() == QProcess::NormalExit && victim.exitCode() == 0;
    }

private Q_SLOTS:
    void victim()
    {
        if (!qEnvironmentVariableIsSet("VICTIM_ROOT"))
            QSKIP("Other tests run this one.");
        Workbench bench(qEnvironmentVariable("VICTIM_ROOT"));
        openAndEdit(bench);
        if (qEnvironmentVariable("VICTIM_FATE") == "kill")
            std::raise(SIGKILL);
        destroyCudaContext();
        setTexel(bench, 0, "5");
        TB_VERIFY_CONTAINS(bench.text("message"), "has lost its context");
        QVERIFY(bench.window().close());
    }

    void aKilledWindowsChangesAreOfferedAtTheNextStart()
    {
        const QTemporaryDir root;
        QVERIFY(!runVictim(root, "kill"));
        {
            Workbench bench(root.path());
            TB_VERIFY_CONTAINS(bench.text("recoveryText"), "recovered: Test.");
            bench.screenshot("recovery");
            bench.click("recoveryTake");
            QVERIFY(!isOffering(bench) && bench.array().isModified());
            QCOMPARE(bench.values<float>(), (Floats{1, 9, 3, 4}));
            setTexel(bench, 0, "8");
            bench.waitForProtection();
        }
        Workbench again(root.path());
        again.click("recoveryLater");
        again.trigger("recover");
        QCOMPARE(again.session().arrays().rowCount(), 1);
        QCOMPARE(again.values<float>(), (Floats{8, 9, 3, 4}));
    }

    void aFaultInTheCudaContextLosesNothing()
    {
        if (!qEnvironmentVariable("TEXELBENCH_REQUIRE").contains("cuda"))
            QSKIP("It needs a GPU.");
        const QTemporaryDir root;
        QVERIFY(runVictim(root, "fault"));
        Workbench bench(root.path());
        bench.click("recoveryTake");
        QCOMPARE(bench.values<float>(), (Floats{1, 9, 3, 4}));
    }

    void quittingKeepsOnlyWhatALostDeviceHeld()
    {
        const QTemporaryDir root;
        const auto faults = std::make_shared<Faults>();
        {
            Workbench bench({cpuBackend(), failingBackend(faults)}, "cpu", root.path());
            openAndEdit(bench, "Discarded");
            bench.chooseFromMenu("useDevice", "failing");
            openAndEdit(bench, "Kept");
            faults->isLost = true;
            setTexel(bench, 0, "5");
            TB_VERIFY_CONTAINS(bench.text("message"), "Start Texelbench again");
            bench.trigger("quit");
            bench.click("agree");
        }
        Workbench bench(root.path());
        TB_VERIFY_CONTAINS(bench.text("recoveryText"), "recovered: Kept.");
        bench.click("recoveryTake");
        QCOMPARE(bench.values<float>(), (Floats{1, 9, 3, 4}));
    }

    void strokesResizesAndUndoAreFollowed()
    {
        const QTemporaryDir root;
        std::vector<std::byte> expected;
        {
            Workbench bench(root.path());
            bench.drop({bench.writeImage("a.png", {40, 20}, Qt::red)});
            bench.array().apply(ResizeEdit{{30, 30}});
            bench.trigger("brush");
            bench.drag({bench.positionOf(2, 2, 0), bench.positionOf(20, 9, 0), bench.positionOf(5, 25, 0)});
            setTexel(bench, 29, "0");
            bench.trigger("undo");
            bench.waitForProtection();
            expected = bench.bytes();
        }
        QCOMPARE(filesIn(root, "journal.json").size(), 1);
        Workbench bench(root.path());
        bench.click("recoveryTake");
        QVERIFY(bench.bytes() == expected);
    }

    void otherTagsAreRecovered()
    {
        const QTemporaryDir root;
        {
            Workbench bench(root.path());
            openAndEdit(bench);
            bench.array().apply(must(parseStep("content labels")));
            bench.settle();
            bench.waitForProtection();
        }
        Workbench bench(root.path());
        bench.click("recoveryTake");
        QCOMPARE(bench.array().tags().content, Content::Labels);
    }

    void aSourceThatChangesUnseenNeverStandsIn()
    {
        const QTemporaryDir root;
        std::vector<std::byte> expected;
        {
            Workbench bench(root.path());
            const QString file = bench.writeImage("a.png", {4, 4}, Qt::red);
            bench.drop({file});
            QVERIFY(QFile::remove(file));
            setTexel(bench, 1, "0");
            QTRY_COMPARE(filesIn(root, "journal.json").filter("-2.journal").size(), 1);
            bench.waitForProtection();
            expected = bench.bytes();
        }
        Workbench bench(root.path());
        bench.click("recoveryTake");
        QVERIFY(bench.bytes() == expected);
    }

    void savesThatLoseSomethingLeaveTheArrayUnsaved()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::Cubemap, {1, 1}, 1, {Encoding::F32, 1}), Floats{1, 2, 3, 4, 5, 6});
        setTexel(bench, 0, "9");
        const auto save = [&](const QString& name, const QString& layout) {
            bench.trigger("save");
            bench.type("path", bench.path(name));
            if (!layout.isEmpty())
                bench.choose("layout", layout);
            bench.click("accept");
        };
        save("around.ktx2", "Panorama");
        QVERIFY(bench.array().isModified());
        save("cube.ktx2", {});
        QVERIFY(!bench.array().isModified());
        save("cube.ktx2", "Panorama");
        bench.click("agree");
        QVERIFY(bench.array().isModified());
        bench.waitForProtection();
    }

    void aLosslessSaveBecomesTheSourceAndClosingOffersOne()
    {
        Workbench bench;
        const std::vector<std::uint8_t> faces{9, 2, 3, 4, 5, 6};
        bench.open(Descriptor::of(Shape::Cubemap, {1, 1}, 1, {Encoding::U8, 1}),
                   std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6});
        setTexel(bench, 0, "9");
        for (const bool isSeries : {false, true}) {
            bench.trigger("save");
            bench.type("path", bench.path("cube.png"));
            if (isSeries)
                bench.choose("part", "Each image in a file of its own");
            bench.click("accept");
            bench.trigger("reload");
            QVERIFY(bench.array().descriptor().shape() == Shape::Cubemap && bench.values<std::uint8_t>() == faces);
        }
        setTexel(bench, 0, "7");
        bench.trigger("close");
        bench.click("saveFirst");
        QTRY_VERIFY(bench.dialog() != nullptr);
        bench.type("path", "last.npy");
        bench.click("accept");
        QTRY_COMPARE(bench.session().arrays().rowCount(), 0);
        QVERIFY(QFile::exists(bench.path("last.npy")));
    }

    void runningWindowsLeaveEachOtherAlone()
    {
        const QTemporaryDir root;
        Workbench first(root.path());
        openAndEdit(first, "First");
        {
            Workbench second(root.path());
            QVERIFY(!isOffering(second));
            openAndEdit(second, "Second");
        }
        Workbench third(root.path());
        Workbench fourth(root.path());
        TB_VERIFY_CONTAINS(third.text("recoveryText"), "recovered: Second.");
        QVERIFY(!isOffering(fourth));
        third.click("recoveryDiscard");
        third.click("agree");
        QTRY_COMPARE(filesIn(root, "journal.json").size(), 1);
        first.trigger("undo");
        QCOMPARE(first.text("protection"), "");
        QTRY_COMPARE(filesIn(root, "journal.json").size(), 0);
    }

    void theLastSessionComesBackWithItsOptionsViewsAndSamplers()
    {
        const QTemporaryDir root;
        ViewSettings view;
        Descriptor descriptor;
        {
            Workbench bench(root.path());
            QVERIFY(!bench.find<QAction>("restore").isEnabled());
            const QString file = root.filePath("strip.png");
            QVERIFY(QFile::copy(bench.writeImage("strip.png", {48, 8}, Qt::red), file));
            bench.session().open("Sky", ImportRequest({.inputs = {file.toStdString()},
                                                       .shape = Shape::Cubemap,
                                                       .mipLevels = 3,
                                                       .format = Format(Encoding::F16, 4)}));
            bench.trigger("layers");
            bench.trigger("previousArray");
            bench.pane().changeView([](ViewSettings& changed) {
                changed.mode = parseViewMode("look").value();
                changed.yawDegrees = 33.3;
                changed.colorMap = ColorMap::Turbo;
                changed.range = {0.1, 0.7};
                changed.sampling.sampler.filter = Filter::Linear;
                changed.sampling.sampler.seamless = changed.throughSampler = true;
                changed.level = 1;
            });
            view = bench.pane().view();
            descriptor = bench.array().descriptor();
            QVERIFY(bench.window().close());
        }
        Workbench bench(root.path());
        QVERIFY(!isOffering(bench));
        bench.click("restoreButton");
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        QCOMPARE(bench.array().name(), "Sky");
        QVERIFY(bench.array().descriptor() == descriptor && bench.pane().view() == view);
    }

    void aFolderThatTakesNothingIsReported()
    {
        Workbench bench("/proc/texelbench");
        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::F32, 1}), Floats{1});
        setTexel(bench, 0, "2");
        QCOMPARE(bench.text("protection"), "Unsaved changes: not protected");
        TB_VERIFY_CONTAINS(bench.text("message"), "/proc/texelbench");
    }

    /// The files follow docs/recovery.md, and none of our code wrote them.
    void version1OpensAndWhatCannotBeReadIsKept()
    {
        const QTemporaryDir root;
        std::filesystem::copy("tests/data/recovery-v1", root.path().toStdString(),
                              std::filesystem::copy_options::recursive);
        {
            Workbench bench(root.path());
            TB_VERIFY_CONTAINS(bench.text("message"), "Update Texelbench");
            bench.trigger("restore");
            QCOMPARE(bench.session().arrays().rowCount(), 2);
            QCOMPARE(bench.values<char>(), (std::vector{'a', 'X', 'c', 'd', 'Y', 'f'}));
            QVERIFY(bench.pane().view().colorMap == ColorMap::Viridis &&
                    bench.pane().view().sampling.sampler.filter == Filter::Linear);
        }
        QCOMPARE(filesIn(root, "journal.json").size(), 2);
    }
};

TB_SUITE(RecoveryTest)
#include "tst_Recovery.moc"
