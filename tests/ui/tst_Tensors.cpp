#include "Workbench.h"
#include "edits/Steps.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QLineEdit>
#include <QProcess>
#include <QSignalSpy>
#include <QSlider>
#include <QTreeWidget>

#include <numeric>

using namespace tb;
using namespace tb::test;

class TensorsTest : public QObject {
    Q_OBJECT

    template <class T>
    static QByteArray bytesOf(const std::vector<T>& values)
    {
        return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(T))};
    }

    template <class T>
    static QByteArray npy(const char* type, const char* shape, const std::vector<T>& values)
    {
        const QByteArray header =
            QByteArray("{'descr': '<") + type + "', 'fortran_order': False, 'shape': " + shape + ", }";
        return QByteArray("\x93NUMPY\1\0\x76\0", 10) + header.leftJustified(117) + '\n' + bytesOf(values);
    }

    static QString write(const QString& path, const QByteArray& contents)
    {
        QFile file(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(contents) < 0)
            throw std::runtime_error("Cannot write " + path.toStdString());
        return path;
    }

    static QByteArray read(const QString& path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    /// Of the shape (3, 6, 5, 7). Each element is its position.
    static std::vector<float> counting()
    {
        std::vector<float> values(630);
        std::iota(values.begin(), values.end(), 0.0F);
        return values;
    }

    static QString dropBatch(Workbench& bench, const std::vector<float>& values = counting(), const QString& path = {})
    {
        QString file = write(path.isEmpty() ? bench.path("batch.npy") : path, npy("f4", "(3, 6, 5, 7)", values));
        bench.drop({file});
        return file;
    }

    static QStringList statistics(Workbench& bench)
    {
        bench.trigger("statisticsDockShow");
        QStringList rows;
        const auto& table = bench.find<QTreeWidget>("statistics");
        for (int row = 0; const QTreeWidgetItem* item = table.topLevelItem(row); ++row)
            rows << (item->text(0) + ' ' + item->text(1) + ' ' + item->text(2)).trimmed();
        return rows;
    }

    static void clickEntry(Workbench& bench, const QString& name)
    {
        auto& tree = bench.find<QTreeView>("entries");
        const QModelIndexList found = tree.model()->match(tree.model()->index(0, 0), Qt::DisplayRole, name, 1,
                                                          Qt::MatchExactly | Qt::MatchRecursive);
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(found.value(0)).center());
        bench.settle();
    }

    static void runCopiedCommand(Workbench& bench)
    {
        bench.trigger("copyAsCommand");
        QProcess shell;
        shell.setWorkingDirectory(bench.path(""));
        shell.start("bash", {"-c", "PATH=" + QCoreApplication::applicationDirPath() + "; " +
                                       QGuiApplication::clipboard()->text()});
        if (!shell.waitForFinished() || shell.exitCode() != 0)
            throw std::runtime_error(shell.readAllStandardError().toStdString());
    }

private Q_SLOTS:
    void theAxisBarIsForTensorsAndSetsRolesAndPlaces()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {8, 8}, Qt::red)});
        QVERIFY(bench.find<QWidget>("axisBar").isHidden());
        dropBatch(bench);
        QCOMPARE(bench.text("axisTitle1"), "axis 1: 6");
        QVERIFY(bench.find<QAbstractButton>("roleSlider0").isChecked());
        bench.type("axisIndex0", "2");
        QCOMPARE(bench.values<float>().at(36), 456);
        bench.screenshot("tensor");
        bench.type("viewLayer", "4");
        bench.click("roleLayer0");
        QCOMPARE(bench.array().slice()->slicing.first[1], 4U);
        QCOMPARE(bench.pane().view().layer, 2U);
        bench.click("roleLayer1");
        bench.click("roleX0");
        QCOMPARE(bench.array().slice()->slicing.axes, "wnhi");
        bench.find<QSlider>("axisSlider3").setValue(4);
        bench.settle();
        QCOMPARE(bench.values<float>().at(2), 424);
        QVERIFY(!bench.array().isModified());
    }

    void aSliderPlaysAndManyChannelsArePicked()
    {
        Workbench bench;
        dropBatch(bench);
        bench.click("roleChannel1");
        bench.type("axisChannelG1", "5");
        QCOMPARE(bench.values<float>().at(1), 175);
        QCOMPARE(statistics(bench).value(5), "5 175 629");
        bench.session().player().setFramesPerSecond(60);
        bench.find<QAbstractButton>("axisPlay0").click();
        for (const size_t index : {2U, 0U})
            QVERIFY(QTest::qWaitFor([&] { return bench.array().slice()->slicing.first[0] == index; }));
        bench.trigger("play");
        QVERIFY(!bench.find<QAbstractButton>("axisPlay0").isChecked());
    }

    void aNanIsFoundInAnySliceAndADeadChannelIsBlack()
    {
        Workbench bench;
        std::vector<float> values = counting();
        std::fill_n(values.begin() + 105, 35, 0);
        values[629] = values[300] = NAN;
        dropBatch(bench, values);
        bench.choose("viewMode", "All");
        bench.trigger("rangeEachImage");
        QCOMPARE(bench.colorOf(6, 4, 0), QColor(Qt::white));
        QCOMPARE(bench.colorOf(0, 0, 5), QColor(Qt::black));
        QCOMPARE(bench.colorOf(6, 4, 3), QColor(Qt::black));
        TB_VERIFY_CONTAINS(statistics(bench).join(' '), "has 2 NaN");
        bench.click("statisticsFirst");
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "[1, 2, 2, 6]");
        bench.trigger("nextNan");
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "[2, 5, 4, 6]");
        QCOMPARE(bench.find<QSlider>("axisSlider0").value(), 2);
    }

    void theRangeFollowsTheSliceOrHolds()
    {
        Workbench bench;
        std::vector<float> values = counting();
        values[7] = 1e9;
        dropBatch(bench, values);
        bench.trigger("nextIndex");
        QCOMPARE(bench.pane().view().range, (ValueRange{210, 419}));
        bench.trigger("rangeHolds");
        bench.trigger("nextIndex");
        QCOMPARE(bench.pane().view().range, (ValueRange{0, 1e9}));
        bench.trigger("rangePercentile1");
        QVERIFY(std::abs(bench.pane().view().range.value_or(ValueRange()).white - 623.7) < 2);
    }

    void aStepFlashesNeitherTheCommandsNorTheLastRange()
    {
        Workbench bench;
        dropBatch(bench);
        const QSignalSpy saveChanges(&bench.find<QAction>("save"), &QAction::changed);
        const ui::Canvas& canvas = bench.canvas();
        std::vector<std::optional<ValueRange>> shown;
        const QObject listener;
        connect(&canvas, &ui::Canvas::hoverChanged, &listener, [&] { shown.push_back(canvas.shown().view.range); });
        bench.trigger("nextIndex");
        QCOMPARE(shown, (std::vector{std::optional(ValueRange{210, 419})}));
        QCOMPARE(saveChanges.count(), 0);
    }

    void anEditGoesIntoTheTensorAndTheRestKeepsItsBits()
    {
        Workbench bench;
        std::vector<std::int64_t> ids(630, (1LL << 62) + 1);
        const QString file = write(bench.path("ids.npy"), npy("i8", "(3, 6, 5, 7)", ids));
        bench.drop({file});
        bench.trigger("nextIndex");
        bench.hover(bench.positionOf(3, 2, 0));
        TB_VERIFY_CONTAINS(bench.text("readoutValues"), "4611686018427387905");
        bench.pane().setSelection(Region{0, 3, 2, 0, {1, 1, 1}});
        bench.submit("fill", {{"value", "4611686018427387906"}});
        bench.trigger("nextIndex");
        bench.trigger("undo");
        bench.trigger("redo");
        bench.trigger("compareWithSaved");
        TB_VERIFY_CONTAINS(bench.text("compareFindings"), "Max 1 ");
        bench.click("compareWorst");
        TB_VERIFY_CONTAINS(bench.text("readoutPlace"), "[1, 0, 2, 3]");
        TB_VERIFY_CONTAINS(bench.text("readoutBits"), "B: 4611686018427387905");
        bench.submit("save", {{"path", bench.path("out.npy")}});
        ++ids[210 + 17];
        QCOMPARE(read(bench.path("out.npy")), npy("i8", "(3, 6, 5, 7)", ids));
        QVERIFY(!bench.array().isModified());
    }

    void editsOfSeveralSlicesOutlastACrash()
    {
        const QTemporaryDir root;
        {
            Workbench bench(root.path());
            dropBatch(bench, counting(), root.filePath("batch.npy"));
            bench.submit("fill", {{"part", "The slice"}, {"value", "-1"}});
            bench.trigger("previousIndex");
            bench.submit("fill", {{"part", "The slice"}, {"value", "-3"}});
            bench.waitForProtection();
            QTest::qWait(1200);
        }
        Workbench bench(root.path());
        bench.trigger("recover");
        for (const float first : {-3.0F, -1.0F, 210.0F}) {
            QCOMPARE(bench.values<float>().front(), first);
            bench.trigger("nextIndex");
        }
    }

    void aFileOfSeveralIsATreeThatLoadsWhatIsChosen()
    {
        Workbench bench;
        const QByteArray header = R"({"net.a.bias": {"dtype": "U8", "shape": [5], "data_offsets": [0, 5]},
            "net.a.weight": {"dtype": "U8", "shape": [1, 5], "data_offsets": [5, 10]},
            "<b>other": {"dtype": "BF16", "shape": [1], "data_offsets": [10, 12]}})";
        const QString file = write(bench.path("m.safetensors"),
                                   bytesOf(std::vector{qint64{header.size()}}) + header + "abcdeABCDE\x80\x3f");
        bench.drop({file});
        QCOMPARE(bench.session().arrays().rowCount(), 0);
        QAbstractItemModel* entries = bench.find<QTreeView>("entries").model();
        const QAbstractItemModelTester tester(entries);
        QCOMPARE(entries->rowCount(), 2);
        clickEntry(bench, "<b>other");
        QCOMPARE(bench.values<float>(), std::vector{1.0F});
        bench.type("entryFilter", "WEIGHT");
        QCOMPARE(entries->rowCount(), 1);
        clickEntry(bench, "weight");
        QCOMPARE(bench.values<char>().front(), 'A');
        QCOMPARE(bench.session().arrays().rowCount(), 1);
        bench.screenshot("entries");

        bench.submit("fill", {{"value", "90"}});
        bench.submit("save", {{"path", bench.path("out.safetensors")}});
        for (const char* kept : {"abcde", "ZZZZZ", "<b>other"})
            QVERIFY2(read(bench.path("out.safetensors")).contains(kept), kept);
    }

    void theTreeFollowsItsFile()
    {
        Workbench bench;
        const auto writeWith = [&](const QByteArray& name) {
            const QByteArray header = QByteArray(R"({"a": {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]},
                "NAME": {"dtype": "U8", "shape": [1], "data_offsets": [1, 2]}})")
                                          .replace("NAME", name);
            return write(bench.path("m.safetensors"), bytesOf(std::vector{qint64{header.size()}}) + header + "AB");
        };
        bench.drop({writeWith("b")});
        clickEntry(bench, "a");
        writeWith("later");
        QTRY_COMPARE(bench.find<QTreeView>("entries").model()->index(1, 0).data(), "later");
        clickEntry(bench, "later");
        QCOMPARE(bench.values<char>().front(), 'B');
    }

    void aRewrittenFileKeepsTheSlicingAndAHalfWrittenOneIsWaitedFor()
    {
        Workbench bench;
        const QString file = dropBatch(bench);
        bench.click("roleSlider1");
        bench.type("axisIndex1", "4");
        bench.pane().changeView([](ViewSettings& view) {
            view.autoRange = false;
            view.range = {1, 2};
        });
        std::vector<float> values = counting();
        values[140] = -5;
        write(file, npy("f4", "(3, 6, 5, 7)", values).left(300));
        QTRY_VERIFY(bench.text("message").startsWith("Waiting"));
        QCOMPARE(bench.values<float>().front(), 140);
        std::filesystem::rename(write(file + ".part", npy("f4", "(3, 6, 5, 7)", values)).toStdString(),
                                file.toStdString());
        QTRY_COMPARE(bench.array().state().reloads, 1U);
        QCOMPARE(bench.values<float>().front(), -5);
        QCOMPARE(bench.pane().view().range, (ValueRange{1, 2}));
        QVERIFY(!bench.find<QWidget>("message").isVisible());
    }

    void aRunOfReloadsIsOneStepThatGivesTheEditsBack()
    {
        Workbench bench;
        const QString file = dropBatch(bench);
        bench.submit("fill", {{"part", "The slice"}, {"value", "-1"}});
        for (const float value : {1.0F, 2.0F}) {
            write(file, npy("f4", "(3, 6, 5, 7)", std::vector(630, value)));
            bench.array().send(Reload());
            bench.settle();
            QCOMPARE(bench.values<float>().front(), value);
        }
        QCOMPARE(bench.array().history().steps.size(), 2U);
        bench.trigger("undo");
        QCOMPARE(bench.values<float>().front(), -1);
        bench.trigger("nextIndex");
        QCOMPARE(bench.values<float>().front(), 210);
    }

    void aWatchedFolderShowsItsNewestFile()
    {
        Workbench bench;
        const QTemporaryDir folder;
        write(folder.filePath("z.npy"), npy("f4", "(3, 6, 5, 7)", counting()));
        bench.trigger("watchFolder");
        bench.chooseFile(folder.path());
        bench.trigger("nextIndex");
        write(folder.filePath("a.npy"), npy("f4", "(3, 6, 5, 7)", std::vector(630, 9.0F)));
        QTRY_COMPARE(bench.array().state().reloads, 1U);
        QCOMPARE(bench.values<float>().front(), 9);
        QCOMPARE(bench.array().slice()->slicing.first[0], 1U);
    }

    void complexValuesShowEachPart()
    {
        Workbench bench;
        bench.drop({write(bench.path("z.npy"), npy("c8", "(1, 1)", std::vector{3.0F, -4.0F}))});
        for (const auto& [part, value] : {std::pair("Imaginary", -4.0F), std::pair("Magnitude", 5.0F),
                                          std::pair("Phase", std::atan2(-4.0F, 3.0F))}) {
            bench.choose("complexPart", part);
            QCOMPARE(bench.values<float>().front(), value);
        }
    }

    void labelsAreCounted()
    {
        Workbench bench;
        bench.drop({write(bench.path("l.npy"), npy("i4", "(1, 5)", std::vector{7, 7, 0, 7, 2}))});
        bench.submit("tags", {{"content", "Labels"}});
        QCOMPARE(statistics(bench).mid(1), (QStringList{"Label 0: 1", "Label 2: 1", "Label 7: 3"}));
    }

    void theCopiedCommandDrawsTheSliceThatIsShown()
    {
        Workbench bench;
        dropBatch(bench);
        bench.click("roleChannel1");
        bench.type("axisChannelR1", "4");
        bench.trigger("nextIndex");
        bench.trigger("scale-log");
        runCopiedCommand(bench);
        QCOMPARE(read(bench.path("batch-copy.npy")), read(bench.path("batch.npy")));
        QCOMPARE(QImage(bench.path("batch-view.png")).pixelColor(bench.positionOf(2, 3, 0, 0.12)),
                 bench.colorOf(2, 3, 0));
    }

    void theCopiedCommandEditsTheSliceThatWasEdited()
    {
        Workbench bench;
        dropBatch(bench);
        bench.trigger("nextIndex");
        bench.submit("fill", {{"part", "The slice"}, {"value", "-1"}});
        bench.trigger("nextIndex");
        runCopiedCommand(bench);
        std::vector<float> values = counting();
        std::fill_n(values.begin() + 210, 210, -1);
        QCOMPARE(read(bench.path("batch-copy.npy")), npy("f4", "(3, 6, 5, 7)", values));
        QCOMPARE(QImage(bench.path("batch-view.png")).pixelColor(bench.positionOf(2, 3, 0, 0.12)),
                 bench.colorOf(2, 3, 0));
        bench.submit("fill", {{"part", "The slice"}, {"value", "-2"}});
        bench.trigger("copyAsCommand");
        TB_VERIFY_CONTAINS(bench.text("message"), "Several slices");
    }

    void theCopiedCommandResizesOneSlice()
    {
        Workbench bench;
        dropBatch(bench);
        bench.array().send(ApplyEdit{must(parseStep("resize 7x10"))});
        bench.array().send(ApplyEdit{must(parseStep("flip x"))});
        bench.settle();
        runCopiedCommand(bench);
        const std::vector<float> shown = bench.values<float>();
        QCOMPARE(shown.size(), 420U);
        bench.drop({bench.path(QString("batch-copy") + ui::extensionToKeep(bench.array().state()))});
        QCOMPARE(bench.values<float>(), shown);
        QVERIFY(!bench.array().slice() || bench.array().slice()->isWhole());
    }

    void aCurveOfALongAxisHasTheTensorsIndices()
    {
        Workbench bench;
        bench.drop({write(bench.path("long.npy"), npy("f4", "(1000000,)", std::vector(1'000'000, 1.0F)))});
        bench.type("axisIndex0", "800000");
        QVERIFY2(bench.labels().contains("900000"), qPrintable(bench.labels().join(' ')));
    }
};

TB_SUITE(TensorsTest)
#include "tst_Tensors.moc"
