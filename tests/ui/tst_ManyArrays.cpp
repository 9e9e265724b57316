#include "Workbench.h"
#include "edits/Steps.h"

using namespace tb;
using namespace tb::test;

namespace {

int inotifyInstances()
{
    int count = 0;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        count += read_symlink(entry.path(), ignored).string().find("inotify") != std::string::npos ? 1 : 0;
    return count;
}

} // namespace

class ManyArraysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void twoHundredShareOneWatcherAndTakeLittleMemory()
    {
        Workbench bench;
        const auto name = [](int number) { return QStringLiteral("image%1.png").arg(number); };
        bench.drop({bench.writeImage(name(0), {32, 32}, Qt::red)});
        const int instancesBefore = inotifyInstances();
        const double memoryBefore = residentMiB();
        for (int number = 1; number < 200; ++number)
            bench.window().openPaths({bench.writeImage(name(number), {32, 32}, Qt::red).toStdString()});
        bench.settle();
        QCOMPARE(bench.session().arrays().rowCount(), 200);
        qInfo("From %.0f to %.0f MiB, with %d inotify instances", memoryBefore, residentMiB(), inotifyInstances());
        QCOMPARE(inotifyInstances(), instancesBefore);
        QVERIFY(residentMiB() - memoryBefore < 60);

        // Closing one array must not end the watch on the folder that the others share.
        bench.session().close(*bench.session().arrays().at(0));
        bench.writeImage("new.png", {32, 32}, Qt::blue);
        std::filesystem::rename(bench.path("new.png").toStdString(), bench.path(name(199)).toStdString());
        QTRY_COMPARE(bench.values<std::uint8_t>()[6], 255);
    }

    void twoArraysOfOneFileBothFollowIt()
    {
        Workbench bench;
        const QString file = bench.writeImage("a.png", {4, 4}, Qt::red);
        for (const QString& spelling : {file, bench.path("./a.png"), file})
            bench.drop({spelling});
        bench.session().close(*bench.session().arrays().at(0));
        bench.writeImage("a.png", {4, 4}, Qt::blue);
        for (const int row : {0, 1}) {
            bench.session().setCurrent(bench.session().arrays().at(row));
            QTRY_COMPARE(bench.values<std::uint8_t>()[6], 255);
        }
    }

    void twoPanesShowOneArrayEachInItsOwnWay()
    {
        Workbench bench;
        bench.trigger("layers");
        ui::Pane other(bench.session().engine(), bench.array(), bench.pane().view());
        other.changeView([](ViewSettings& view) { view.layer = 3; });
        QCOMPARE(bench.pane().view().layer, 0U);
        QCOMPARE(other.shownRegion().z, 3U);

        bench.array().apply(
            parseStep("delete-layers 2 " + std::to_string(bench.array().descriptor().layers() - 2)).value());
        bench.settle();
        QCOMPARE(other.view().layer, 1U);
    }
};

QTEST_MAIN(ManyArraysTest)
#include "tst_ManyArrays.moc"
