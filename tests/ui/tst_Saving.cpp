#include "Workbench.h"
#include "capture/Recording.h"
#include "support/TestDevices.h"

#include <QDir>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>

using namespace tb;
using namespace tb::test;

class SavingTest : public QObject {
    Q_OBJECT

    static void openLayers(Workbench& bench, size_t layers)
    {
        bench.open(Descriptor::of(Shape::TwoDLayered, {1, 1, 1}, layers, {Encoding::U8, 1}),
                   std::vector<std::uint8_t>(layers, 9));
    }

    static QString question(Workbench& bench)
    {
        const auto* box = qobject_cast<QMessageBox*>(bench.dialog());
        return box != nullptr ? box->text() : QString();
    }

    static std::string contents(const QString& file) { return must(readTextFile(file.toStdString(), 1 << 24)); }

private Q_SLOTS:
    void saveOffersTheSameFileAgain()
    {
        Workbench bench;
        QVERIFY(QDir(bench.path("")).mkdir("a") && QDir(bench.path("")).mkdir("b"));
        bench.drop({bench.writeImage("x.png", {4, 4}, Qt::red)});
        ui::OpenArray* first = &bench.array();
        for (const char* name : {"a/x.dds", "a/x.jpg"}) {
            bench.submit("save", {{"path", bench.path(name)}});
            bench.trigger("open");
            bench.chooseFile(bench.writeImage("b/y.png", {4, 4}, Qt::blue));
            bench.session().setCurrent(first);
            bench.trigger("save");
            QCOMPARE(bench.find<QLineEdit>("path").text(), bench.path(name));
            bench.dialog()->reject();
            bench.settle();
        }
    }

    void aShorterSeriesReplacesALongerOneAfterAsking()
    {
        Workbench bench;
        for (const size_t layers : {8, 3}) {
            openLayers(bench, layers);
            bench.submit("save", {{"path", bench.path("s.png")}});
        }
        TB_VERIFY_CONTAINS(question(bench), "removes s_003.png");
        QCOMPARE(QDir(bench.path("")).entryList({"s_*"}).size(), 8);
        bench.click("agree");
        QCOMPARE(QDir(bench.path("")).entryList({"s_*"}), QStringList({"s_000.png", "s_001.png", "s_002.png"}));
    }

    void aViewReplacesAFileOnlyAfterAsking()
    {
        Workbench bench;
        const QString file = bench.writeImage("old.png", {4, 4}, Qt::red);
        bench.drop({bench.writeImage("x.png", {4, 4}, Qt::blue)});
        const QSize shown = bench.canvas().picture().size();
        bench.trigger("exportView");
        bench.choose("figureKind", "As on the screen");
        bench.click("accept");
        bench.chooseFile(file);
        QCOMPARE(question(bench), "Replace old.png?");
        QCOMPARE(QImage(file).size(), QSize(4, 4));
        bench.click("agree");
        QCOMPARE(QImage(file).size(), shown);
    }

    void aCaptureKeepsItsArgumentsToItself()
    {
        if (!findCupti())
            QSKIP("There is no CUPTI.");
        Workbench bench;
        bench.submit("captureProgram",
                     {{"program", "echo"}, {"arguments", "--token=SECRET"}, {"folder", bench.path("run")}});
        QSettings settings;
        settings.sync();
        QVERIFY(contents(settings.fileName()).find("SECRET") == std::string::npos);
        QVERIFY(!QFile::permissions(bench.path("run/output.txt")).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
        bench.trigger("captureProgram");
        QCOMPARE(bench.find<QLineEdit>("arguments").text(), "--token=SECRET");
    }

    void aWriteThroughASubBufferModifiesOnlyWhatSharesItsBytes()
    {
        if (!sharedDevice("opencl"))
            QSKIP("There is no OpenCL device.");
        Workbench bench;
        bench.chooseFromMenu("useDevice", "opencl:0");
        bench.submit("newBuffer", {{"origin", "By size"}, {"bytes", "4K"}});
        const ui::OpenArray& unrelated = bench.array();
        bench.submit("newBuffer", {{"origin", "By size"}, {"bytes", "4K"}});
        ui::OpenArray& parent = bench.array();
        bench.submit("save", {{"path", bench.path("parent.raw")}});
        bench.submit("newBuffer", {{"origin", "A sub-buffer"}, {"offset", "2048"}, {"bytes", "16"}});
        const ui::OpenArray& sibling = bench.array();
        bench.session().setCurrent(&parent);
        bench.submit("newBuffer", {{"origin", "A sub-buffer"}, {"offset", "1024"}, {"bytes", "16"}});
        QVERIFY(!parent.isModified());
        bench.submit("fill", {{"value", "1"}});
        QVERIFY(parent.isModified());
        QVERIFY(!sibling.isModified() && !unrelated.isModified());
    }
};

TB_SUITE(SavingTest)
#include "tst_Saving.moc"
