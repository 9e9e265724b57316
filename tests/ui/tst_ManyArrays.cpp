#include "Workbench.h"

#include "edits/Steps.h"
#include "engine/FileWatcher.h"

#include <QFileSystemWatcher>
#include <QSignalSpy>
#include <QTimer>

#include <ctime>
#include <fstream>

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

    void aWriteThatSendsNoEventIsNoticed()
    {
        Workbench bench;
        const QTemporaryDir folder;
        QFile file(folder.filePath("gray.pgm"));
        QVERIFY(file.open(QIODevice::ReadWrite));
        file.write("P5 2 1 255\nAB");
        file.flush();
        bench.drop({file.fileName()});
        QFileSystemWatcher events({file.fileName(), folder.path()});
        QSignalSpy fileEvents(&events, &QFileSystemWatcher::fileChanged);
        QSignalSpy folderEvents(&events, &QFileSystemWatcher::directoryChanged);
        QTest::qWait(500);

        uchar* mapped = file.map(0, file.size());
        mapped[file.size() - 1] = 'Z';
        file.unmap(mapped);
        QTRY_COMPARE_WITH_TIMEOUT(bench.values<std::uint8_t>()[1], 'Z', 10000);
        QCOMPARE(fileEvents.count() + folderEvents.count(), 0);
    }

    void watchingThousandsOfFilesCostsNextToNothing()
    {
        const QTemporaryDir folder;
        for (int number = 0; number < 5000; ++number)
            std::ofstream(folder.filePath(QString::number(number)).toStdString());
        const ArraySource source = ImportRequest{{folder.path().toStdString()}};
        int changes = 0;
        FileWatcher watcher([&](ArrayId, std::uint64_t) { ++changes; });
        watcher.watch(ArrayId{1}, source, fingerprintOf(source));
        QTest::qWait(1500);

        const std::clock_t before = std::clock();
        QEventLoop idle;
        QTimer::singleShot(4000, &idle, &QEventLoop::quit);
        idle.exec();
        const double share = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / 4;
        qInfo("%.2f%% of a core", 100 * share);
        QVERIFY(share < 0.02);
        QCOMPARE(changes, 0);
        std::ofstream(folder.filePath("one more").toStdString()) << 'x';
        QTRY_COMPARE(changes, 1);
    }

    void aSubfolderCountsOnlyWhereItIsLoaded()
    {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        for (const char* name : {"slices/logs", "cubes/first"})
            create_directories(folder / name);
        std::ofstream(folder / "slices/0.pgm") << "P5 1 1 255\nA";
        std::vector<ArrayId> changed;
        FileWatcher watcher([&](ArrayId array, std::uint64_t) { changed.push_back(array); });
        for (const auto& [array, name] : {std::pair(ArrayId{1}, "slices"), std::pair(ArrayId{2}, "cubes")}) {
            const ArraySource source = ImportRequest{{folder / name}};
            watcher.watch(array, source, fingerprintOf(source));
        }
        QTest::qWait(500);

        std::ofstream(folder / "slices/logs/train.log") << "step 1";
        std::ofstream(folder / "cubes/first/px.pgm") << "P5 1 1 255\nA";
        QTRY_VERIFY_WITH_TIMEOUT(!changed.empty(), 10000);
        QTest::qWait(1500);
        QVERIFY(changed == std::vector{ArrayId{2}});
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

TB_SUITE(ManyArraysTest)
#include "tst_ManyArrays.moc"
