#include "Workbench.h"

#include <QDoubleSpinBox>
#include <QPushButton>

using namespace tb;
using namespace tb::test;

namespace {

/// "extent.width 16 texels", as a row of the Copy view reads, or nothing where it is hidden.
QString copyRowText(Workbench& bench, const QString& field)
{
    const auto& box = bench.find<QDoubleSpinBox>(field);
    return box.isVisible() ? bench.text(field + "Name") + " " + box.text() + " " + bench.text(field + "Unit")
                           : QString();
}

void openCubesAndCheckCopy(Workbench& bench)
{
    bench.open(Descriptor::of(Shape::CubemapLayered, {16, 16}, 2, {Encoding::F32, 1}, 0, 3),
               std::vector<float>(size_t{16} * 16 * 12));
    bench.trigger("checkCopy");
}

} // namespace

class CopyCheckTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void startsFromTheCurrentArrayInTheCallsOwnUnits()
    {
        Workbench bench;
        openCubesAndCheckCopy(bench);
        QCOMPARE(bench.window().focusWidget()->objectName(), "copyCall");
        QCOMPARE(copyRowText(bench, "copyWidth"), "extent.width 16 texels");
        QCOMPARE(copyRowText(bench, "copyDepth"), "extent.depth 12 faces");
        QCOMPARE(copyRowText(bench, "copySourcePitch"), "srcPtr.pitch 64 bytes");
        QCOMPARE(bench.text("copyVerdict"), "This cudaMemcpy3D is legal.");
        TB_VERIFY_CONTAINS(bench.text("copyCovers"), "Copies 12288 bytes.");
        TB_VERIFY_CONTAINS(bench.text("copyWholeNumbers"), "WidthInBytes=64 Height=16 Depth=12");
        QVERIFY(!bench.find<QPushButton>("copyFix").isEnabled());
        bench.screenshot("copy-legal");

        bench.choose("copyCall", "cuMemcpy3D");
        bench.type("copyTargetLevel", "1");
        QCOMPARE(copyRowText(bench, "copyWidth"), "WidthInBytes 32 bytes");
        bench.choose("copyCall", "cudaMemcpy2D");
        bench.click("copySwap");
        QCOMPARE(copyRowText(bench, "copyTargetPitch"), "dpitch 32 bytes");
        QCOMPARE(copyRowText(bench, "copyDepth"), "");
        TB_VERIFY_CONTAINS(bench.text("copyWarnings"), "cudaMemcpy2DFromArray reaches only the first face");

        bench.open(Descriptor::of(Shape::TwoD, {5, 3}, 1, {Encoding::U8, 2}), std::vector<std::uint8_t>(30));
        bench.trigger("checkCopy");
        QCOMPARE(copyRowText(bench, "copyWidth"), "width 10 bytes");
    }

    void namesMistakesAsTheyAreTypedAndFixesThem()
    {
        Workbench bench;
        openCubesAndCheckCopy(bench);
        bench.type("copyWidth", "64");
        bench.type("copySourcePitch", "16");
        bench.type("copyDepth", "2");
        QCOMPARE(bench.text("copyVerdict"), "This cudaMemcpy3D is wrong.");
        TB_VERIFY_CONTAINS(bench.text("copyProblems"), "count texels, not bytes. Set extent.width to 16.");
        TB_VERIFY_CONTAINS(bench.text("copyProblems"), "Set srcPtr.pitch to 64.");
        TB_VERIFY_CONTAINS(bench.text("copyWarnings"), "the number of cubes");
        bench.screenshot("copy-wrong");
        bench.click("copyFix");
        QCOMPARE(copyRowText(bench, "copyWidth"), "extent.width 16 texels");
        QCOMPARE(copyRowText(bench, "copySourcePitch"), "srcPtr.pitch 64 bytes");
        QCOMPARE(copyRowText(bench, "copyDepth"), "extent.depth 12 faces");
        QCOMPARE(bench.text("copyVerdict"), "This cudaMemcpy3D is legal.");

        bench.type("copySourceBuffer", "5000000000");
        QCOMPARE(bench.text("copyProblems"), "");
        bench.type("copySourceBuffer", "3072");
        TB_VERIFY_CONTAINS(bench.text("copyProblems"), "needs 12288 bytes of host memory, and the buffer has 3072");
    }

    void keepsTypedNumbersThroughAnotherCallOrArray()
    {
        Workbench bench;
        openCubesAndCheckCopy(bench);
        bench.type("copyWidth", "4");
        bench.type("copyTargetX", "3");
        bench.choose("copyCall", "cuMemcpy3D");
        QCOMPARE(copyRowText(bench, "copyTargetX"), "dstXInBytes 12 bytes");
        TB_VERIFY_CONTAINS(bench.text("copyCovers"), "texels 3 to 6 of 16");
        bench.open(Descriptor::of(Shape::TwoD, {5, 3}, 1, {Encoding::U8, 2}), std::vector<std::uint8_t>(30));
        bench.trigger("checkCopy");
        TB_VERIFY_CONTAINS(bench.text("copyTargetArray"), "cubemap-layered");
        bench.click("copyTargetCurrent");
        TB_VERIFY_CONTAINS(bench.text("copyProblems"), "a row of the array has 10 bytes");
        bench.click("copyWhole");
        TB_VERIFY_CONTAINS(bench.text("copyCovers"), "Copies 30 bytes.");
    }

    void judgesArraysThatTheUserDescribes()
    {
        Workbench bench;
        bench.trigger("checkCopy");
        QVERIFY(!bench.find<QPushButton>("copyTargetCurrent").isEnabled());
        bench.click("copyTargetDescribe");
        bench.choose("format", "bc7 ");
        bench.type("width", "64");
        bench.click("accept");
        QCOMPARE(bench.session().arrays().rowCount(), 0);
        QCOMPARE(copyRowText(bench, "copyHeight"), "extent.height 512 texel rows");
        QCOMPARE(copyRowText(bench, "copySourceRows"), "srcPtr.ysize 128 block rows");
        QCOMPARE(copyRowText(bench, "copySourcePitch"), "srcPtr.pitch 256 bytes");
        bench.screenshot("copy-blocks");

        bench.choose("copyTarget", "Device");
        QCOMPARE(bench.find<QComboBox>("copySource").currentText(), "Array");
        bench.choose("copyTarget", "Array");
        bench.click("copyTargetDescribe");
        bench.choose("format", "bc1 ");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("copyProblems"), "The source has 16 bytes to a block, and the destination 8");
        QVERIFY(!bench.find<QPushButton>("copyFix").isEnabled());
        bench.screenshot("copy-arrays");
    }

    void aDescribedArrayMustBeLegalButNeedNotFit()
    {
        Workbench bench;
        bench.trigger("checkCopy");
        bench.click("copyTargetDescribe");
        bench.choose("shape", "3D");
        for (const char* side : {"width", "height", "depth"})
            bench.type(side, "16385");
        QVERIFY(!bench.find<QPushButton>("accept").isEnabled());
        for (const char* side : {"width", "height", "depth"})
            bench.type(side, "16384");
        bench.click("accept");
        TB_VERIFY_CONTAINS(bench.text("copyCovers"), "Copies 17592186044416 bytes.");
    }
};

TB_SUITE(CopyCheckTest)
#include "tst_CopyCheck.moc"
