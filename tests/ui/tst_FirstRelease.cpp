// What the window of release 0.1.0 stored. tests/data/release-1 says how it was made.
#include "Workbench.h"
#include "bench/CopyRun.h"
#include "ui/state/RecentInputs.h"

#include <QDirIterator>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPlainTextEdit>

#include <numeric>

using namespace tb;
using namespace tb::test;

class FirstReleaseTest : public QObject {
    Q_OBJECT

    /// With the paths in its text files leading there.
    static void copyInto(const QTemporaryDir& folder)
    {
        std::filesystem::copy("tests/data/release-1", folder.path().toStdString(),
                              std::filesystem::copy_options::recursive);
        for (QDirIterator each(folder.path(), {"*.json", "*.conf"}, QDir::Files, QDirIterator::Subdirectories);
             each.hasNext();) {
            QFile file(each.next());
            const QByteArray text = bytesOfFile(file.fileName()).replace("/tmp/release-1", folder.path().toUtf8());
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) == text.size());
        }
    }

    static void choose(Workbench& bench, const QString& name)
    {
        for (int row = 0; row < bench.session().arrays().rowCount(); ++row) {
            if (bench.session().arrays().at(row)->name() == name)
                bench.session().setCurrent(bench.session().arrays().at(row));
        }
        QCOMPARE(bench.array().name(), name);
    }

private Q_SLOTS:
    void theWorkspaceAndItsJournalsComeBack()
    {
        const QTemporaryDir folder;
        copyInto(folder);
        Workbench bench(folder.filePath("state"));
        bench.trigger("restore");
        QCOMPARE(bench.array().name(), "volume.npy");
        std::vector<float> volume(210);
        std::iota(volume.begin(), volume.end(), 0.F);
        QCOMPARE(bench.values<float>(), volume);
        QCOMPARE(bench.pane().view().colorMap, ColorMap::Viridis);
        QCOMPARE(bench.pane().view().exposure, 1);
        QCOMPARE(bench.pane().view().layer, 2U);

        choose(bench, "picture.png");
        QVERIFY(bench.array().isModified() && bench.array().tags().isColor());
        std::vector<std::uint8_t> turned;
        for (int texel = 23; texel >= 0; --texel) {
            for (const int code : {9 * texel, 9 * texel + 3, 9 * texel + 6, 255})
                turned.push_back(static_cast<std::uint8_t>(code));
        }
        QCOMPARE(bench.values<std::uint8_t>(), turned);

        choose(bench, "cubes.ktx2");
        QByteArray levels;
        for (size_t level = 0; level < 3; ++level)
            levels += QByteArrayView(bench.bytes(level));
        const QByteArray saved = bytesOfFile(folder.filePath("cubes.raw"));
        QCOMPARE(levels.first(4), saved.sliced(12, 4));
        QCOMPARE(levels,
                 bytesOfFile("tests/data/release-1/state/run-r26Wdq/fe630ed4e20e42df89be2c42a4669557-1.journal/base"));
    }

    void theSettingsHold()
    {
        const QTemporaryDir folder;
        copyInto(folder);
        Workbench bench({}, folder.filePath("texelbench.conf"));
        QVERIFY(bench.window().palette().window().color().lightness() > 128);
        QCOMPARE(bench.find<QDockWidget>("kernelDock").findChild<QPlainTextEdit*>()->toPlainText(), "// mine");
        QVERIFY(bench.find<QDockWidget>("kernelDock").isVisible());
        QCOMPARE(bench.window().dockWidgetArea(&bench.find<QDockWidget>("resourcesDock")), Qt::LeftDockWidgetArea);
        QCOMPARE(ui::recentInputs().front(), std::vector<Path>{"/tmp/release-1/volume.npy"});
        QCOMPARE(bench.session().profiles().placesOf(ui::Profiles::Group::Own).size(), 2U);
        bench.drop({folder.filePath("volume.npy")});
        bench.screenshot("first-release");
        QVERIFY(bench.window().minimumSizeHint().width() <= 1366);
    }

    void aSavedRunKeepsEveryTime()
    {
        const CopyRun run = must(readCopyRun("tests/data/release-1/run.json"));
        const QJsonArray stored =
            QJsonDocument::fromJson(bytesOfFile("tests/data/release-1/run.json"))["results"].toArray();
        QCOMPARE(run.results.size(), static_cast<size_t>(stored.size()));
        for (size_t index = 0; index < run.results.size(); ++index)
            QCOMPARE(run.results[index].wall.median, stored[static_cast<int>(index)]["seconds"].toDouble());
        QVERIFY(!run.concurrency.empty());
    }
};

TB_SUITE(FirstReleaseTest)
#include "tst_FirstRelease.moc"
