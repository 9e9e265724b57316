#include "Workbench.h"
#include "edits/Steps.h"

#include <QAbstractButton>
#include <QAction>
#include <QLineEdit>

#include <cmath>

using namespace tb;
using namespace tb::test;

class NanTest : public QObject {
    Q_OBJECT

    /// Ones, but for NaN at these indices.
    static std::vector<float> withNanAt(size_t count, std::initializer_list<size_t> indices)
    {
        std::vector<float> values(count, 1);
        for (const size_t index : indices)
            values[index] = NAN;
        return values;
    }

    static QString afterKey(Workbench& bench, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        bench.press(key, modifiers);
        return bench.text("message");
    }

private Q_SLOTS:
    void stepsThroughFacesCubesAndLevelsAndWraps()
    {
        Workbench bench;
        Descriptor cubes = Descriptor::of(Shape::CubemapLayered, {4, 4}, 2, {Encoding::F32, 1});
        cubes.mipLevels = 2;
        bench.open(cubes, withNanAt(size_t{12} * 16, {16 + 5, 16 + 7, 16 + 12, 8 * 16 + 2}));
        bench.array().apply(must(parseStep("set 1,0 nan level=1 layer=0 face=+z")));
        bench.settle();
        const QStringList places{"x 1, y 1, cube 0, face -X, mip 0", "x 3, y 1, cube 0, face -X, mip 0",
                                 "x 0, y 3, cube 0, face -X, mip 0", "x 2, y 0, cube 1, face +Y, mip 0",
                                 "x 1, y 0, cube 0, face +Z, mip 1"};
        for (const QString& place : places)
            QCOMPARE(afterKey(bench, Qt::Key_F3), "NaN at " + place + '.');
        QCOMPARE(bench.pane().view().level, 1U);
        QVERIFY(bench.colorOf(1, 0, 4).saturation() > 100);
        QCOMPARE(afterKey(bench, Qt::Key_F3), "NaN at " + places[0] + ". The search wrapped around to the start.");
        QCOMPARE(afterKey(bench, Qt::Key_F3, Qt::ShiftModifier),
                 "NaN at " + places[4] + ". The search wrapped around to the end.");
        for (int index = 3; index >= 0; --index)
            QCOMPARE(afterKey(bench, Qt::Key_F3, Qt::ShiftModifier), "NaN at " + places[index] + '.');
        QVERIFY((bench.pane().pin() == PickedTexel{0, {1, 1, 1}}));
    }

    void theStatisticsTabStepsFromThePinThroughSlices()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::ThreeD, {3, 2, 4}, 1, {Encoding::F32, 1}), withNanAt(24, {1, 22}));
        bench.trigger("modeImage");
        bench.trigger("statisticsDockShow");
        bench.drag({bench.positionOf(0, 0, 2)});
        bench.click("statisticsPrevious");
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 1, y 0, slice 0");
        bench.click("statisticsNext");
        QCOMPARE(bench.text("readoutPlace"), "Pinned: x 1, y 1, slice 3");
        bench.screenshot("next-nan");

        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>{1});
        QVERIFY(!bench.find<QAbstractButton>("statisticsNext").isVisible());
        TB_VERIFY_CONTAINS(bench.find<QAction>("nextNan").toolTip(), "Only floating-point formats");
    }

    void findsHiddenChannelsAndSaysWhenThereIsNoOtherOrNone()
    {
        Workbench bench;
        bench.open<float>(Descriptor::of(Shape::TwoD, {3, 1}, 1, {Encoding::F32, 2}),
                          {INFINITY, 1, 1, NAN, -INFINITY, 1});
        bench.trigger("showG");
        QCOMPARE(afterKey(bench, Qt::Key_F3), "NaN at x 1, y 0.");
        QCOMPARE(afterKey(bench, Qt::Key_F3), "NaN at x 1, y 0. No other texel has one.");
        bench.trigger("mark-inf");
        QCOMPARE(afterKey(bench, Qt::Key_J, Qt::ControlModifier), "Marked value at x 2, y 0.");
        QCOMPARE(afterKey(bench, Qt::Key_J, Qt::ControlModifier | Qt::ShiftModifier), "Marked value at x 0, y 0.");
        bench.trigger("showG");
        bench.submit("replaceNan");
        QCOMPARE(afterKey(bench, Qt::Key_F3), "No value of this array is NaN.");
    }

    void replacesFromTheNeighboursInOneStep()
    {
        Workbench bench;
        Descriptor line = Descriptor::of(Shape::OneD, {8, 1}, 1, {Encoding::F32, 1});
        line.mipLevels = 2;
        bench.open<float>(line, {2, NAN, NAN, NAN, 8, 9, INFINITY, 5});
        const std::vector<std::byte> original = bench.bytes();
        bench.trigger("replaceNan");
        QCOMPARE(bench.find<QLineEdit>("value").placeholderText(), "From the neighbors");
        bench.click("infinitiestoo");
        bench.screenshot("replace-nan");
        bench.click("accept");
        QCOMPARE(bench.values<float>(), (std::vector<float>{2, 2, 5, 8, 8, 9, 7, 5}));
        // The third lies under no replaced texel.
        QCOMPARE(bench.values<float>(1), (std::vector<float>{2, 6.5, 0, 6}));
        TB_VERIFY_CONTAINS(bench.text("message"), "Replaced 4 NaN or infinite values");
        bench.trigger("undo");
        QVERIFY(bench.bytes() == original);
        QCOMPARE(bench.values<float>(1), std::vector<float>(4));
    }

    void refusesALayerWithNothingToFillFrom()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoDLayered, {2, 1}, 2, {Encoding::F32, 1}), withNanAt(4, {0, 2, 3}));
        const std::vector<std::byte> original = bench.bytes();
        bench.submit("replaceNan");
        TB_VERIFY_CONTAINS(bench.text("message"), "Layer 1 has no finite value");
        QVERIFY(bench.bytes() == original);
    }
};

TB_SUITE(NanTest)
#include "tst_Nan.moc"
