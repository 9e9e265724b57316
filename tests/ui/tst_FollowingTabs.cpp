// The Texels, Kernel and Sampler tabs follow the array and the image that are shown.

#include "Workbench.h"
#include "ui/widgets/CodeEditor.h"

#include <QLineEdit>
#include <QSettings>
#include <QTableView>
#include <QTreeWidget>

#include <numeric>

using namespace tb;
using namespace tb::test;

class FollowingTabsTest : public QObject {
    Q_OBJECT

    /// Each texel holds its index.
    static void openCounting(Workbench& bench, Shape shape, Extent size, size_t layers = 1, size_t levels = 0)
    {
        Descriptor descriptor = Descriptor::of(shape, size, layers, {Encoding::F32, 1});
        descriptor.mipLevels = levels;
        std::vector<float> values(packedBytes(descriptor.format, descriptor.levelExtent(0)) / sizeof(float));
        std::iota(values.begin(), values.end(), 0.F);
        bench.open(descriptor, values);
    }

    /// The weight, place and value of each texel that the fetch reads.
    static QString fetched(Workbench& bench)
    {
        QStringList rows;
        const auto& tree = bench.find<QTreeWidget>("fetchTexels");
        for (int row = 0; row < tree.topLevelItemCount(); ++row)
            rows << tree.topLevelItem(row)->text(1) + " = " + tree.topLevelItem(row)->text(2);
        return rows.join("; ");
    }

private Q_SLOTS:
    void theTexelsTabKeepsThePinInSight()
    {
        Workbench bench;
        openCounting(bench, Shape::TwoD, {200, 150});
        ui::OpenArray* floats = &bench.array();
        bench.trigger("texelsDockShow");
        bench.drag({bench.positionOf(170, 120, 0)});
        bench.open(Descriptor::of(Shape::TwoD, {190, 8}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>(1520, 7));
        ui::OpenArray* codes = &bench.array();
        bench.drag({bench.positionOf(180, 6, 0)});

        bench.open(Descriptor::of(Shape::TwoD, {200, 150}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>(30000));
        ui::OpenArray* unpinned = &bench.array();

        auto& table = bench.find<QTableView>("texelTable");
        for (const auto& [visited, array, value] :
             {std::tuple(codes, floats, "24170"), {unpinned, floats, "24170"}, {floats, codes, "7"}}) {
            bench.session().setCurrent(visited);
            bench.settle();
            bench.session().setCurrent(array);
            bench.settle();
            const QModelIndex pinned = table.currentIndex();
            QVERIFY(table.viewport()->rect().contains(table.visualRect(pinned).center()));
            QVERIFY(table.selectionModel()->isSelected(pinned));
            QTRY_COMPARE(pinned.data().toString(), value);
        }
        bench.screenshot("texels-pin");
    }

    void theKernelEditorOffersAnExampleUntilTheUserTypes()
    {
        Workbench bench;
        bench.trigger("kernelDockShow");
        auto& editor = bench.find<ui::CodeEditor>("kernelSource");
        TB_VERIFY_CONTAINS(editor.toPlainText(), "texel(Site at)");
        openCounting(bench, Shape::Cubemap, {2, 2});
        TB_VERIFY_CONTAINS(editor.toPlainText(), "texCubemap<float4>(tex0");
        bench.screenshot("kernel-example");
        openCounting(bench, Shape::ThreeD, {2, 2, 2});
        TB_VERIFY_CONTAINS(editor.toPlainText(), "tex3D<float4>(tex0");
        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::I32, 1}), std::vector<int>{1});
        TB_VERIFY_CONTAINS(editor.toPlainText(), "return tex2D<int>(tex0");
        QVERIFY(!QSettings().contains("kernelSource"));

        QTest::keyClicks(&editor, "// Mine. ");
        const QString typed = editor.toPlainText();
        bench.trigger("texelsDockShow");
        openCounting(bench, Shape::Cubemap, {2, 2});
        bench.trigger("kernelDockShow");
        QCOMPARE(editor.toPlainText(), typed);
        QCOMPARE(QSettings().value("kernelSource").toString(), typed);
    }

    void theFetchIsOnTheShownSlice()
    {
        Workbench bench;
        openCounting(bench, Shape::ThreeD, {1, 1, 8});
        bench.trigger("throughSampler");
        bench.choose("samplerFilter", "Linear");
        QCOMPARE(fetched(bench), "0, 0, 4 = 4");

        openCounting(bench, Shape::ThreeD, {1, 1, 8});
        bench.trigger("throughSampler");
        bench.trigger("nextLayer");
        bench.trigger("nextLayer");
        bench.trigger("throughSampler");
        QCOMPARE(fetched(bench), "0, 0, 6 = 6");
        bench.trigger("previousLayer");
        QCOMPARE(fetched(bench), "0, 0, 5 = 5");
        bench.type("fetchAt", "0.5, 0.5, 1.25");
        QCOMPARE(bench.pane().view().layer, 1U);
        bench.trigger("throughSampler");
        bench.trigger("throughSampler");
        QCOMPARE(bench.find<QLineEdit>("fetchAt").text(), "0.5, 0.5, 1.25");
    }

    void theFetchIsOnTheShownCubeFaceAndLevel()
    {
        Workbench bench;
        openCounting(bench, Shape::CubemapLayered, {2, 2}, 2, 2);
        for (const char* action : {"modeImage", "nextLayer", "nextFace", "throughSampler"})
            bench.trigger(action);
        QCOMPARE(fetched(bench), "0, 0 on -X, cube 1, mip 0 = 28");
        bench.type("fetchAt", "0.5, -1, 0.5, 0");
        QCOMPARE(bench.pane().shownRegion().z, 3U);
        for (const char* action : {"throughSampler", "nextLevel", "throughSampler"})
            bench.trigger(action);
        QCOMPARE(fetched(bench), "0, 0 on -Y, cube 0, mip 1 = 0");
    }

    void aZeroDirectionGetsAWarning()
    {
        Workbench bench;
        openCounting(bench, Shape::Cubemap, {2, 2});
        bench.trigger("throughSampler");
        bench.type("fetchAt", "0, 0, 0");
        TB_VERIFY_CONTAINS(bench.text("samplerFindings"), "points at no face");
        TB_VERIFY_CONTAINS(bench.text("samplerFindings"), "The model reads the middle of +Z");
        QCOMPARE(fetched(bench), "1, 1 on +Z = 19");
        bench.screenshot("zero-direction");
        bench.type("fetchAt", "0, 0, 0.001");
        QCOMPARE(bench.text("samplerFindings"), "");
    }
};

TB_SUITE(FollowingTabsTest)
#include "tst_FollowingTabs.moc"
