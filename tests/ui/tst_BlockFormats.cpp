#include "Workbench.h"

#include "model/FormatNames.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QTableWidget>
#include <cmath>
#include <numeric>
#include <random>

using namespace tb;
using namespace tb::test;

namespace {

QStringList blockColumn(Workbench& bench, int column)
{
    const auto& table = bench.find<QTableWidget>("blockFormats");
    QStringList cells;
    for (int row = 0; row < table.rowCount(); ++row)
        cells << table.item(row, column)->text();
    return cells;
}

double decibelsIn(const QString& text)
{
    return text.section(' ', -2, -2).toDouble();
}

void clickBlockRow(Workbench& bench, int row)
{
    auto& table = bench.find<QTableWidget>("blockFormats");
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(row, 1)).center());
    bench.settle();
}

/// Black, with `alpha(x, y)`. BC2 has only the multiples of 17 for alpha, so its error follows from the format alone.
template <class Alpha>
void openBlackWithAlpha(Workbench& bench, size_t side, const Alpha& alpha)
{
    std::vector<std::uint32_t> texels(side * side);
    for (size_t index = 0; index < texels.size(); ++index)
        texels[index] = static_cast<std::uint32_t>(alpha(index % side, index / side)) << 24;
    bench.open(Descriptor::of(Shape::TwoD, {side, side}, 1, {Encoding::Unorm8, 4}), texels);
}

/// The side of a square array that is too large for the device to measure whole.
size_t sampledSide(Workbench& bench)
{
    return bench.session().device()->info.computesOnHost() ? 2048 : 8192;
}

/// Every text of the readout is whole, and none lies over another.
bool readoutIsLegible(Workbench& bench)
{
    QRegion taken;
    for (const char* name : {"readoutPlace", "readoutValues", "readoutBlockMode", "readoutEndpoints", "readoutBits"}) {
        const auto& label = bench.find<QLabel>(name);
        QRect text = label.geometry();
        const int width = label.fontMetrics().horizontalAdvance(label.text());
        if ((label.alignment() & Qt::AlignRight) != 0)
            text.setLeft(text.right() - width);
        else
            text.setWidth(width);
        if (label.isVisible() && (width > label.width() || taken.intersects(text)))
            return false;
        taken += label.isVisible() ? text : QRect();
    }
    return true;
}

} // namespace

class BlockFormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void candidatesShowSizeAndPsnrAndChangeNothing()
    {
        Workbench bench;
        openBlackWithAlpha(bench, 56, [](size_t x, size_t) { return x < 28 ? 255 : 251; });
        const std::vector<std::byte> before = bench.bytes();
        bench.trigger("compress");
        QCOMPARE(blockColumn(bench, 0), QStringList({"bc7", "bc3", "bc2", "bc1"}));
        QCOMPARE(blockColumn(bench, 1), QStringList({"3.06 KiB", "3.06 KiB", "3.06 KiB", "1.53 KiB"}));
        // One value in eight is off by 4: 10 log10(255² / 2).
        QCOMPARE(blockColumn(bench, 2).mid(1), QStringList({"No loss", "45.12 dB", "45.12 dB"}));
        QCOMPARE(blockColumn(bench, 3)[2], "No loss");
        TB_VERIFY_CONTAINS(bench.text("blockRemark"), "every texel");

        const QRect place = bench.dialog()->geometry();
        clickBlockRow(bench, 2);
        QCOMPARE(bench.find<QComboBox>("format").currentText(), "bc2");
        const QImage errors = bench.find<QLabel>("blockErrors").pixmap().toImage();
        const int gain = bench.text("blockErrorsCaption").section("×", 1).section('.', 0, 0).toInt();
        QVERIFY(gain > 1);
        QCOMPARE(errors.size(), QSize(224, 224));
        QCOMPARE(qGray(errors.pixel(100, 100)), 0);
        QCOMPARE(qGray(errors.pixel(120, 100)), std::min(4 * gain, 255));

        bench.choose("format", "bc4");
        QCOMPARE(blockColumn(bench, 0).back(), "bc4");
        QCOMPARE(bench.find<QTableWidget>("blockFormats").currentRow(), 4);
        QCOMPARE(bench.dialog()->geometry(), place);
        bench.screenshot("block-formats");
        bench.dialog()->reject();
        QVERIFY(bench.bytes() == before && !bench.find<QAction>("undo").isEnabled());
    }

    void candidatesFollowTheArray()
    {
        Workbench bench;
        const auto candidatesOf = [&](Format format) {
            bench.open(Descriptor::of(Shape::TwoD, {4, 4}, 1, format),
                       std::vector<std::byte>(16 * format.plane(0).bytes));
            bench.trigger("compress");
            const QStringList names = blockColumn(bench, 0);
            bench.dialog()->reject();
            return names.join(' ');
        };
        QCOMPARE(candidatesOf({Encoding::Unorm8, 1}), "bc4 bc7 bc1");
        QCOMPARE(candidatesOf({Encoding::Snorm8, 2}), "bc5-snorm bc6h-signed");
        QVERIFY(candidatesOf({Encoding::F16, 4}).startsWith("bc6h bc6h-signed"));
        bench.drop({bench.writeImage("wall.png", {8, 8}, Qt::red)});
        bench.trigger("compress");
        QCOMPARE(blockColumn(bench, 0).front(), "bc7-srgb");
    }

    void theFormatDialogMeasuresOnceABlockFormatIsChosen()
    {
        Workbench bench;
        openBlackWithAlpha(bench, 16, [](size_t, size_t) { return 251; });
        bench.trigger("redefine");
        const QRect place = bench.dialog()->geometry();
        QCOMPARE(blockColumn(bench, 2), QStringList(4, "–"));
        clickBlockRow(bench, 3);
        // One value in four is off by 4: 10 log10(255² / 4).
        QCOMPARE(blockColumn(bench, 2)[3], "42.11 dB");
        QCOMPARE(bench.dialog()->geometry(), place);
        bench.screenshot("block-formats-redefine");
        bench.click("accept");
        QCOMPARE(bench.array().descriptor().format.name(), "bc1");
    }

    void videoAndPitchedMemoryAreMeasuredToo()
    {
        Workbench bench;
        // Black in limited range: Y is 16, and U and V are 128.
        std::vector<std::uint8_t> frame(512 * 512, 16);
        frame.resize(512 * 768, 128);
        bench.open(Descriptor::of(Shape::TwoD, {512, 512}, 1, must(parseFormat("nv12"))), frame);
        bench.trigger("compress");
        QCOMPARE(blockColumn(bench, 2).back(), "No loss");
        TB_VERIFY_CONTAINS(bench.text("blockErrorsCaption"), "gain");
        bench.dialog()->reject();

        bench.open(Descriptor::of(Shape::Pitch2D, {8, 8}, 1, {Encoding::U8, 1}), std::vector<std::uint8_t>(64, 7));
        bench.trigger("redefine");
        clickBlockRow(bench, 0);
        QCOMPARE(bench.text("blockErrors"), "No preview");
        bench.choose("shape", "2D");
        QCOMPARE(blockColumn(bench, 2).front(), "No loss");
    }

    void normalizedIntegersAreComparedAsShares()
    {
        Workbench bench;
        // 100/65535 above the code 128, which is 32896/65535.
        bench.open(Descriptor::of(Shape::TwoD, {4, 4}, 1, {Encoding::U16, 1}), std::vector<std::uint16_t>(16, 32996));
        bench.trigger("compress");
        QCOMPARE(blockColumn(bench, 2).front(), "56.33 dB");
    }

    void aLargeArrayIsEstimatedFromASpreadSample()
    {
        Workbench bench;
        const size_t side = sampledSide(bench);
        openBlackWithAlpha(bench, side, [&](size_t x, size_t y) { return y >= side / 2 && x % 8 < 4 ? 251 : 255; });
        bench.trigger("compress");
        TB_VERIFY_CONTAINS(bench.text("blockRemark"), "sample");
        TB_VERIFY_CONTAINS(bench.text("blockErrorsCaption"), "spaced blocks");
        // One value in sixteen is off by 4: 10 log10(255²).
        QVERIFY(blockColumn(bench, 2)[2].startsWith("≈"));
        QVERIFY(std::abs(decibelsIn(blockColumn(bench, 2)[2]) - 48.13) < 0.2);
    }

    void aSampleDoesNotMissTheSun()
    {
        Workbench bench;
        const size_t side = sampledSide(bench);
        std::vector<float> sky(side * side, 1);
        sky[700 * side + 1234] = 50'001;
        bench.open(Descriptor::of(Shape::TwoD, {side, side}, 1, {Encoding::F32, 1}), sky);
        bench.trigger("compress");
        // BC4 clamps the sun to 1, and is exact elsewhere.
        QCOMPARE(blockColumn(bench, 0).front(), "bc4");
        const double expected = 20 * std::log10(static_cast<double>(side) / 50'000);
        QVERIFY(std::abs(decibelsIn(blockColumn(bench, 2).front()) - expected) < 0.1);
        TB_VERIFY_CONTAINS(bench.text("blockRemark"), "clamped");
    }

    void theFiguresFollowAChangeOfTheArray()
    {
        Workbench bench;
        // BC4 has at most eight values in a block, and these are sixteen.
        std::vector<std::uint8_t> ramp(16);
        std::iota(ramp.begin(), ramp.end(), std::uint8_t{0});
        bench.open(Descriptor::of(Shape::TwoD, {4, 4}, 1, {Encoding::Unorm8, 1}), ramp);
        bench.submit("fill", {{"value", "1"}});
        bench.trigger("compress");
        QCOMPARE(blockColumn(bench, 2).front(), "No loss");
        bench.trigger("undo");
        QTRY_VERIFY(blockColumn(bench, 2).front().endsWith("dB"));
    }

    void theArrayMayCloseWhileItIsMeasured()
    {
        Workbench bench;
        std::minstd_rand random;
        openBlackWithAlpha(bench, 512, [&](size_t, size_t) { return random() % 256; });
        bench.find<QAction>("compress").trigger();
        QCOMPARE(blockColumn(bench, 2), QStringList(4, "…"));
        const QPointer<QDialog> dialog = bench.dialog();
        bench.session().close(bench.array());
        QTRY_VERIFY(dialog.isNull() && bench.session().engine().isIdle());
    }

    void theReadoutGivesModeAndEndpoints()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {4, 4}, 1, {Encoding::F32, 1}), std::vector<float>(16));
        const QSize canvas = bench.canvas().size();
        // BC7 mode 7 and partition 13, which is the upper half and the lower, with every other bit set.
        const std::vector<std::uint32_t> block{0xffffc000U | 13U << 8 | 0x80U, ~0U, ~0U, ~0U};
        bench.open(Descriptor::of(Shape::TwoD, {4, 4}, 1, {Encoding::Bc7, 4}), block);
        bench.hover(bench.positionOf(1, 3, 0));
        QCOMPARE(bench.text("readoutBlockMode"), "BC7 mode 7, partition 13. Endpoints of subset 1:");
        QCOMPARE(bench.text("readoutEndpoints"), "255 255 255 255 to 255 255 255 255");
        QCOMPARE(bench.canvas().size(), canvas);
        QVERIFY(readoutIsLegible(bench));
        bench.screenshot("block-readout");

        bench.trigger("layers");
        bench.hover(bench.positionOf(1, 3, 0));
        QCOMPARE(bench.text("readoutBlockMode") + bench.text("readoutEndpoints"), "");
        QVERIFY(bench.find<QLabel>("readoutBits").isVisible());
    }
};

TB_SUITE(BlockFormatsTest)
#include "tst_BlockFormats.moc"
