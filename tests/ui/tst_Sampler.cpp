#include "Workbench.h"
#include "ui/widgets/CodeEditor.h"
#include "userkernel/UserKernel.h"

#include <QAbstractButton>
#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTest>
#include <QTreeWidget>

#include <numeric>
#include <set>

using namespace tb;
using namespace tb::test;

class SamplerTest : public QObject {
    Q_OBJECT

    static std::vector<float> ramp()
    {
        std::vector<float> values(16);
        std::iota(values.begin(), values.end(), 0.F);
        return values;
    }

    /// 4x4 floats from 0 to 15, shown from black to white, in the Sampler tab.
    static void openRamp(Workbench& bench)
    {
        bench.open(Descriptor::of(Shape::TwoD, {4, 4, 1}, 1, {Encoding::F32, 1}), ramp());
        bench.trigger("throughSampler");
    }

    static QStringList rowsOf(Workbench& bench, const QString& table)
    {
        QStringList rows;
        const auto& tree = bench.find<QTreeWidget>(table);
        for (int row = 0; row < tree.topLevelItemCount(); ++row)
            rows << QStringList{tree.topLevelItem(row)->text(0), tree.topLevelItem(row)->text(1),
                                tree.topLevelItem(row)->text(2)}
                        .join('|');
        return rows;
    }

    static QPoint pointAtTexels(Workbench& bench, float x, float y)
    {
        const ScreenPoint point = pointAt(bench.canvas().shown().layer().panels.front(), {x, y, 0});
        return (QPointF(point.x, point.y) / bench.canvas().shown().pixelRatio).toPoint();
    }

    static void setKernel(Workbench& bench, const QString& body)
    {
        bench.find<ui::CodeEditor>("kernelSource")
            .setPlainText("__device__ float texel(Site at)\n{\n" + body + "\n}\n");
    }

private Q_SLOTS:
    void addressModesShowBeyondTheEdges()
    {
        Workbench bench;
        openRamp(bench);
        const auto gray = [&](float x, float y) { return bench.colorAt(pointAtTexels(bench, x, y)).red(); };
        QCOMPARE(gray(4.15F, 1.15F), 7 * 17);
        bench.choose("samplerAddress0", "Wrap");
        TB_VERIFY_CONTAINS(bench.text("samplerFindings"), "act as clamp");
        QCOMPARE(gray(4.15F, 1.15F), 7 * 17);
        bench.type("fetchAt", "5.5, 1.5");
        bench.screenshot("wrap");
        bench.click("samplerNormalized");
        QCOMPARE(bench.text("samplerFindings"), "");
        QCOMPARE(gray(4.15F, 1.15F), 4 * 17);
        bench.choose("samplerAddress0", "Border");
        bench.type("samplerBorder", "15");
        QCOMPARE(gray(4.15F, 1.15F), 255);
        bench.trigger("throughSampler");
        QVERIFY(!bench.canvas().shown().layer().sampled);
    }

    void aTypedOrClickedFetchIsExplained()
    {
        Workbench bench;
        openRamp(bench);
        bench.choose("samplerFilter", "Linear");
        bench.type("fetchAt", "1.8, 2");
        QCOMPARE(rowsOf(bench, "fetchTexels"),
                 (QStringList{"90/256|1, 1|5", "38/256|2, 1|6", "89/256|1, 2|9", "39/256|2, 2|10"}));
        QCOMPARE(rowsOf(bench, "fetchValues"), QStringList{"x|7.30078|7.3"});
        QCOMPARE(bench.text("fetchCode"), "tex2D<float>(tex, 1.8f, 2.0f)");
        const QColor outline = bench.colorAt(pointAtTexels(bench, 1, 1.6F));
        QVERIFY(outline.red() > outline.blue() + 64);
        bench.type("fetchAt", "2, 2");
        bench.screenshot("half-texel");
        bench.type("fetchAt", "1.8, 2");
        bench.click("samplerNormalized");
        QCOMPARE(bench.find<QLineEdit>("fetchAt").text(), "0.45, 0.5");
        bench.type("fetchAt", "1, 2, 3");
        TB_VERIFY_CONTAINS(bench.find<QWidget>("fetchForm").findChild<QLabel*>("samplerTypingError")->text(),
                           "2 numbers");

        bench.choose("samplerFilter", "Point");
        bench.drag({pointAtTexels(bench, 3.5F, 0.5F)});
        QCOMPARE(rowsOf(bench, "fetchTexels"), QStringList{"256/256|3, 0|3"});
        bench.choose("fetchCall", "tex2Dgather");
        QCOMPARE(rowsOf(bench, "fetchValues").size(), 4);
        bench.choose("fetchCall", "surf2Dread");
        TB_VERIFY_CONTAINS(bench.text("samplerFindings"), "CUDA_ARRAY3D_SURFACE_LDST");
    }

    void theCurveShowsTheStepsOfEightBitWeights()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::OneD, {2, 1, 1}, 1, {Encoding::F32, 1}), std::vector<float>{0, 1000});
        bench.trigger("throughSampler");
        bench.choose("samplerFilter", "Linear");
        bench.type("fetchAt", "1.0015");
        QCOMPARE(rowsOf(bench, "fetchValues"), QStringList{"x|500|501.5"});
        bench.trigger("zoomToFetch");
        for (int step = 0; step < 14; ++step)
            bench.trigger("zoomIn");
        std::set<double> heights;
        for (const Annotations::Line& line : bench.canvas().shown().annotations.lines) {
            for (size_t i = 0; line.points.size() > 100 && i < line.points.size(); ++i)
                heights.insert(line.points[i].y);
        }
        const ScreenRect plot = bench.canvas().shown().plot.value_or(ScreenRect{});
        QVERIFY(std::abs(static_cast<double>(heights.size()) -
                         256 * (plot.right - plot.left) / bench.pane().view().zoom) < 2);
        bench.screenshot("steps");
    }

    void aSeamlessFetchCrossesFacesAndLevels()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("throughSampler");
        bench.choose("samplerFilter", "Linear");
        bench.choose("samplerMipFilter", "Linear");
        TB_VERIFY_CONTAINS(bench.text("samplerFindings"), "seamless");
        bench.click("samplerSeamless");
        bench.choose("fetchCall", "texCubemapLod");
        bench.type("fetchLod", "6.25");
        bench.type("fetchAt", "0.95, 0.1, 1");
        const QString rows = rowsOf(bench, "fetchTexels").join('\n');
        for (const char* part : {"on +Z\nmip 6", "on +X\nmip 6", "on +X\nmip 7"})
            TB_VERIFY_CONTAINS(rows, part);
        bench.trigger("zoomToFetch");
        bench.screenshot("seamless");
        bench.click("samplerMore");
        bench.type("samplerAnisotropy", "8");
        bench.choose("fetchCall", "texCubemapGrad");
        TB_VERIFY_CONTAINS(bench.text("fetchCaveat"), "approximates");
    }

    void aViewReinterpretsTheBits()
    {
        Workbench bench;
        // One BC1 block whose first endpoint is pure red.
        bench.open(Descriptor::of(Shape::TwoD, {1, 1, 1}, 1, {Encoding::U32, 2}),
                   std::vector<std::uint32_t>{0xf800, 0});
        bench.trigger("throughSampler");
        bench.click("samplerMore");
        bench.choose("samplerViewFormat", "As bc1");
        QCOMPARE(bench.colorAt(pointAtTexels(bench, 3.2F, 3.2F)), QColor(Qt::red));
        QCOMPARE(rowsOf(bench, "fetchValues").first(), "x|1|1");
    }

    void pitchedMemoryIsCreatedAndExplained()
    {
        Workbench bench;
        bench.trigger("new");
        bench.choose("shape", "Pitched");
        bench.type("width", "250");
        bench.type("pitch", "1000");
        TB_VERIFY_CONTAINS(bench.text("feedback"), "multiple of 32");
        bench.click("fix");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("descriptorPitch"), "1024 bytes: 1000 of texels and 24 of padding");
        bench.submit("fill", {{"value", "7"}});
        QCOMPARE(bench.values<std::uint8_t>().back(), 7);
    }

    void codeIsCopiedForEachApi()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("copyAsCode");
        bench.find<QTabBar>("codeApi").setCurrentIndex(1);
        bench.click("codeCopy");
        TB_VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "cuMipmappedArrayCreate(&mipmapped, &descriptor, 10)");
        bench.find<QTabBar>("codeApi").setCurrentIndex(2);
        TB_VERIFY_CONTAINS(bench.find<ui::CodeEditor>("code").placeholderText(), "no mipmapped arrays");
        QVERIFY(!bench.find<QAbstractButton>("codeCopy").isEnabled());
    }

    void aKernelsErrorsMarkItsLines()
    {
        Workbench bench;
        openRamp(bench);
        if (bench.array().device().info.computesOnHost())
            TB_VERIFY_CONTAINS(bench.find<QAction>("runKernel").toolTip(), "needs a CUDA GPU");
        if (!whyNoUserKernels({.backend = "cuda"}).empty())
            QSKIP("Built without NVRTC");
        bench.trigger("kernelDockShow");
        setKernel(bench, "return nothing;");
        bench.click("kernelCheck");
        TB_VERIFY_CONTAINS(bench.find<QListWidget>("kernelMessages").item(0)->text(), "Line 3");
        QCOMPARE(bench.find<ui::CodeEditor>("kernelSource").extraSelections().at(0).cursor.blockNumber(), 2);
    }

    void aKernelIsOneStepAndCannotHarmTheArray()
    {
        Workbench bench;
        openRamp(bench);
        if (bench.array().device().info.computesOnHost())
            QSKIP("Needs a GPU");
        bench.trigger("runKernel");
        setKernel(bench, "return 15 - tex2D<float>(tex0, at.coord.x, at.coord.y);");
        bench.click("kernelRun");
        QCOMPARE(bench.values<float>()[1], 14);
        TB_VERIFY_CONTAINS(bench.find<QListWidget>("kernelMessages").item(0)->text(), "The kernel took");
        bench.screenshot("kernel");
        bench.trigger("undo");

        setKernel(bench, "return *(float*)(size_t)(at.x * 4 + 16);");
        bench.click("kernelRun");
        TB_VERIFY_CONTAINS(bench.text("message"), "ILLEGAL_ADDRESS");
        setKernel(bench, "while (clock64() >= 0) {} return 0;");
        bench.find<QAbstractButton>("kernelRun").click();
        QTest::qWait(4000);
        bench.click("kernelCancel");
        QCOMPARE(bench.values<float>(), ramp());
        QCOMPARE(bench.array().history().position, 0U);

        setKernel(bench, "return tex2D<float>(tex0, at.coord.x, at.coord.y);");
        bench.choose("kernelTarget", "Into a New");
        bench.click("kernelRun");
        bench.type("width", "8");
        bench.click("accept");
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        QCOMPARE(bench.values<float>()[3], 1);
    }
};

TB_SUITE(SamplerTest)
#include "tst_Sampler.moc"
