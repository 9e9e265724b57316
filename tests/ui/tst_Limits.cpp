// Searching the limits, the largest arrays, and what New Array remembers and offers.
#include "Workbench.h"

#include "base/Checked.h"
#include "cpu/CpuBackend.h"
#include "edits/Steps.h"
#include "model/Profile.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QSettings>
#include <QTableWidget>
#include <QTreeWidget>

#include <random>

using namespace tb;
using namespace tb::test;

class LimitsTest : public QObject {
    Q_OBJECT

    static Backends withMemory(size_t bytes)
    {
        const auto open = [bytes](size_t /*index*/) -> Result<std::unique_ptr<Device>> {
            return makeCpuDevice(h100Profile(), bytes);
        };
        return {{"cpu", [open] { return Enumeration{{(*open(0))->info()}}; }, open}};
    }

    /// "name=value" of each row that the search shows.
    static QStringList search(Workbench& bench, const QString& text)
    {
        bench.type("limitsSearch", text);
        auto& tree = bench.find<QTreeWidget>("limitsTree");
        QStringList rows;
        for (QTreeWidgetItemIterator item(&tree, QTreeWidgetItemIterator::NotHidden); *item != nullptr; ++item) {
            if ((*item)->parent() != nullptr)
                rows << (*item)->text(tree.columnCount() - 1) + '=' + (*item)->text(1);
        }
        return rows;
    }

    static QString answer(Workbench& bench, const QString& title, int column = 0)
    {
        const auto& grid = bench.find<QTableWidget>("largestArrays");
        for (int row = 0; row < grid.rowCount(); ++row) {
            if (grid.verticalHeaderItem(row)->text() == title)
                return grid.item(row, column)->text();
        }
        return "no such row";
    }

    static bool hasSurface(Workbench& bench) { return bench.find<QCheckBox>("surface").isChecked(); }

private Q_SLOTS:
    void searchFindsAndShowsTheRuntimesNames()
    {
        Workbench bench;
        bench.trigger("limitsPage");
        bench.choose("limitsSource", "Profile: NVIDIA H100");
        QCOMPARE(search(bench, "maxTextureCubemapLayered"),
                 (QStringList{"maxTextureCubemapLayered[0]=32,768", "maxTextureCubemapLayered[1]=2,046"}));
        bench.screenshot("limits-search");
        QCOMPARE(search(bench, "CUDADEVATTRMAXTEXTURE3DWIDTH"), QStringList{"cudaDevAttrMaxTexture3DWidth=16,384"});
        QCOMPARE(search(bench, "prop.totalGlobalMem"), QStringList{"totalGlobalMem=79.2 GiB"});
        QCOMPARE(search(bench, "surfaces 2d layered height"), QStringList{"MAXIMUM_SURFACE2D_LAYERED_HEIGHT=32,768"});
        QCOMPARE(search(bench, "prop.maxTexture2D[1]"), QStringList{"maxTexture2D[1]=65,536"});
        QCOMPARE(bench.text("limitsNames"), "Driver: CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT\n"
                                            "cudaDeviceAttr: cudaDevAttrMaxTexture2DHeight\n"
                                            "cudaDeviceProp: maxTexture2D[1]");
        QVERIFY(!bench.find<QWidget>("limitsNothing").isVisible());

        QCOMPARE(search(bench, "<b>maxTexture4D"), QStringList{});
        QVERIFY(bench.find<QWidget>("limitsNothing").isVisible());
        TB_VERIFY_CONTAINS(bench.text("limitsNothing"), "No limit matches \"<b>maxTexture4D\"");
        QCOMPARE(bench.text("limitsNames"), "");
        bench.screenshot("limits-nothing");
    }

    void theLimitsNeedNoSidewaysScrolling()
    {
        Workbench bench;
        bench.trigger("cube");
        bench.trigger("limitsPage");
        const QScrollBar* sideways = bench.find<QTreeWidget>("limitsTree").horizontalScrollBar();
        QCOMPARE(sideways->maximum(), 0);
        bench.screenshot("limits-all");
        bench.chooseFromMenu("limitsCompareMenu", "Profile: NVIDIA H100");
        QCOMPARE(sideways->maximum(), 0);
        bench.screenshot("limits-compared");
        QCOMPARE(bench.window().size(), QSize(1366, 768));
    }

    void asManyCubesCanBeAddedAsIsSaid()
    {
        // A cube takes 96 KiB, so 20 fill the device: 3 old ones and 17 new ones.
        Workbench bench(withMemory(20 * 96 * kKiB + 50 * kKiB), "cpu");
        bench.open(Descriptor::of(Shape::CubemapLayered, {64, 64, 1}, 3, {Encoding::U8, 4}),
                   std::vector<std::uint32_t>(size_t{64} * 64 * 18), "Skies");
        bench.trigger("howManyFit");
        QCOMPARE(bench.text("largestMore"), "14 more cubes fit, which makes 17.");
        TB_VERIFY_CONTAINS(bench.text("largestMoreDetails"), "17 while this one stays, and 20 cubes in its place");
        bench.screenshot("largest-skies");
        QCOMPARE(answer(bench, "Most texels"), "267 × 267, 1 cube");
        bench.click("largestFixWidth");
        QCOMPARE(answer(bench, "Most cubes"), "64 × 64, 17 cubes");
        TB_VERIFY_CONTAINS(answer(bench, "Most cubes", 2), "that are free");

        bench.array().apply(must(parseStep("insert-layers 3 15")));
        bench.settle();
        QCOMPARE(bench.array().descriptor().layers(), 3U);
        bench.array().apply(must(parseStep("insert-layers 3 14")));
        bench.settle();
        QCOMPARE(bench.array().descriptor().layers(), 17U);
        QCOMPARE(bench.text("largestMore"), "No more cubes fit.");

        bench.choose("limitsSource", "Profile: NVIDIA H100");
        TB_VERIFY_CONTAINS(bench.text("largestCurrent"), "if it were on NVIDIA H100");
        QCOMPARE(bench.text("largestMore"), "324 more cubes fit, which makes 341.");
        TB_VERIFY_CONTAINS(bench.text("largestMoreDetails"), "MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS");
    }

    void anySizeIsFixedAndTheRestSolved()
    {
        Workbench bench;
        bench.trigger("howManyFit");
        bench.choose("limitsSource", "Profile: NVIDIA H100");
        QCOMPARE(answer(bench, "Cubemap"), "32768 × 32768");
        bench.screenshot("largest-every");
        bench.open(Descriptor::of(Shape::TwoD, {32, 18, 1}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>(576));
        bench.trigger("howManyFit");
        QCOMPARE(bench.text("largestMore"), "2047 more layers fit, which makes 2048.");
        QCOMPARE(answer(bench, "These proportions"), "116496 × 65529");
        QCOMPARE(answer(bench, "Most texels"), "131072 × 65536");
        bench.type("largestProportions", "16:0");
        TB_VERIFY_CONTAINS(bench.text("largestProblem"), "whole numbers above 0");
        bench.choose("largestShape", "3D");
        bench.type("largestProportions", "2:2:1");
        bench.screenshot("largest-volume");
        bench.click("largestFixWidth");
        bench.click("largestFixHeight");
        QCOMPARE(answer(bench, "Deepest"), "32 × 18 × 32768");
        TB_VERIFY_CONTAINS(answer(bench, "Deepest", 2), "MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE");
        bench.type("largestWidth", "8193");
        QCOMPARE(answer(bench, "Deepest"), "8193 × 18 × 16384");
        bench.type("largestWidth", "16385");
        QCOMPARE(answer(bench, "3D"), "none");
        bench.click("largestRestart");
        QCOMPARE(answer(bench, "These proportions"), "116496 × 65529");
    }

    void newArrayStartsFromTheLastOne()
    {
        QVariant stored;
        Descriptor made;
        {
            Workbench first;
            first.submit("new", {{"shape", "Cubemap layered"},
                                 {"width", "12"},
                                 {"layers", "3"},
                                 {"format", "u8"},
                                 {"channels", "2"},
                                 {"mips", "2"},
                                 {"color", "sRGB"}});
            made = first.array().descriptor();
            stored = QSettings().value("newArray");
        }
        Workbench bench;
        QSettings().setValue("newArray", stored);
        bench.submit("new");
        QCOMPARE(bench.array().descriptor(), made);
        QCOMPARE(made, (Descriptor{12, 12, 18, {Encoding::U8, 2}, 7, 2}));
        QVERIFY(bench.array().tags().isSrgb());

        for (const QVariant& bad :
             QVariantList{"{", 7, QStringList{"a", "b"}, stored.toString().replace("u8x2", "u9x2"),
                          R"({"texelbench_array":99,"width":4,"format":"u8x4"})"}) {
            QSettings().setValue("newArray", bad);
            bench.trigger("new");
            TB_VERIFY_CONTAINS(bench.text("driver"), "Width        512");
            QVERIFY(bench.find<QWidget>("accept").isEnabled());
            bench.dialog()->reject();
        }
    }

    void theFixOffersTheLargestThatFits()
    {
        Workbench bench(withMemory(4 * kMiB), "cpu");
        bench.trigger("new");
        bench.choose("shape", "3D");
        for (const char* field : {"width", "height", "depth"})
            bench.type(field, "99999");
        bench.choose("judge", "Profile: NVIDIA H100");
        // The cube roots of (79.2 GiB - 256 MiB) / 4 and of 3.75 MiB / 4.
        QCOMPARE(bench.find<QAbstractButton>("fix").text(), "Use the Largest That Fits\n2767 × 2767 × 2767");
        bench.screenshot("new-fix");
        bench.click("fix");
        QCOMPARE(bench.find<QAbstractButton>("fix").text(), "Use the Largest That Fits Here\n99 × 99 × 99");
        bench.click("fix");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().size(), (Extent{99, 99, 99}));
    }

    void oneFixAlwaysEndsAtAnArray()
    {
        Workbench bench(withMemory(256 * kKiB), "cpu");
        std::mt19937 random(15);
        for (int round = 0; round < 60; ++round) {
            bench.trigger("new");
            for (const char* name : {"shape", "format"}) {
                auto& box = bench.find<QComboBox>(name);
                box.setCurrentIndex(static_cast<int>(random() % box.count()));
            }
            for (const char* name : {"width", "height", "depth", "layers", "channels", "mips", "pitch"})
                bench.find<QSpinBox>(name).setValue(static_cast<int>(random() % (1U << (random() % 20))));
            for (const char* name : {"surface", "gather", "video", "sparse", "deferred"})
                bench.find<QCheckBox>(name).setChecked(random() % 3 == 0);
            bench.settle();
            if (!bench.find<QWidget>("accept").isEnabled())
                bench.click("fix");
            const QString asked = bench.text("driver");
            bench.click("accept");
            QVERIFY2(bench.session().current() != nullptr, qPrintable(bench.text("message") + '\n' + asked));
            bench.session().close(bench.array());
            bench.settle();
        }
    }

    void surfaceAndChannelsComeBackAfterABlockFormat()
    {
        Workbench bench;
        bench.trigger("new");
        bench.type("width", "8");
        bench.type("height", "8");
        bench.choose("format", "u8");
        bench.type("channels", "2");
        for (const char* format : {"bc7", "bc6h"}) {
            bench.choose("format", format);
            QVERIFY(!hasSurface(bench) && bench.find<QWidget>("accept").isEnabled());
        }
        bench.choose("format", "f32");
        QVERIFY(hasSurface(bench));
        QCOMPARE(bench.find<QSpinBox>("channels").value(), 2);
        bench.click("surface");
        bench.choose("format", "bc7");
        bench.choose("format", "f32");
        QVERIFY(!hasSurface(bench));
        bench.choose("format", "bc7");
        bench.click("accept");

        bench.submit("new", {{"format", "u8"}});
        QVERIFY(bench.array().descriptor().has(flag::kSurface));
    }

    void changingTheFormatKeepsTheChoiceOfSurface()
    {
        Workbench bench;
        bench.submit("new", {{"width", "8"}, {"height", "8"}});
        bench.trigger("redefine");
        bench.choose("format", "bc1");
        bench.choose("format", "f32x4");
        bench.click("accept");
        QVERIFY(bench.array().descriptor().has(flag::kSurface));
        for (const bool wantsSurface : {true, false}) {
            bench.submit("redefine", {{"format", "bc1"}});
            bench.trigger("redefine");
            bench.choose("format", "u8x4");
            if (!wantsSurface)
                bench.click("surface");
            bench.click("accept");
            QCOMPARE(bench.array().descriptor().has(flag::kSurface), wantsSurface);
        }
    }
};

TB_SUITE(LimitsTest)
#include "tst_Limits.moc"
