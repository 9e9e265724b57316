#include "Workbench.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QImage>
#include <QTabBar>

#include <algorithm>

using namespace tb;
using namespace tb::test;

class LightingTest : public QObject {
    Q_OBJECT

    /// A sky of 0.5, with a sun of 4000 in the middle of -Z.
    static void openSunnySky(Workbench& bench)
    {
        std::vector<float> values(size_t{6} * 32 * 32, 0.5F);
        values[(5 * 32 + 16) * 32 + 16] = 4000;
        bench.open(Descriptor::of(Shape::Cubemap, {32, 32}, 1, {Encoding::F32, 1}), values);
    }

private Q_SLOTS:
    void prefilteringIsUndoneAndFollowsTheBrush()
    {
        Workbench bench;
        openSunnySky(bench);
        bench.submit("prefilter", {{"levels", "4"}});
        QCOMPARE(bench.text("descriptorMips"), "4, prefiltered, roughness 0 to 1");
        const std::vector<float> roughest = bench.values<float>(3);
        // Only a lobe as wide as the hemisphere carries the sun to the far half of +X.
        QVERIFY(roughest[2] > 1);
        QVERIFY(std::abs(roughest[1] - 0.5F) < 0.001F);

        bench.array().setBrushValue("9000");
        bench.trigger("brush");
        bench.drag({bench.positionOf(14, 16, 4), bench.positionOf(18, 16, 4)});
        QVERIFY(bench.values<float>(3)[1] > 1);
        bench.trigger("verify");
        TB_VERIFY_CONTAINS(bench.text("message"), "Verified");
        bench.trigger("undo");
        QVERIFY(bench.values<float>(3) == roughest);
        bench.trigger("undo");
        QCOMPARE(bench.text("descriptorMips"), "not mipmapped");
    }

    void theSpheresSpreadTheSunWithTheirRoughness()
    {
        Workbench bench;
        openSunnySky(bench);
        bench.pane().changeView([](ViewSettings& view) {
            view.autoRange = false;
            view.range = ValueRange{0, 2};
        });
        bench.trigger("modeLitSpheres");
        QVERIFY(bench.labels().contains("Without prefiltered mips, every sphere is a mirror"));
        const texel::LitSpheres spheres = bench.canvas().shown().layer().lighting.value_or(texel::Lighting{}).spheres;
        const QPoint besideHighlight(qRound(spheres.left + 3.7 * spheres.cell),
                                     qRound(spheres.top + 0.5 * spheres.cell));
        const int mirrored = bench.colorAt(besideHighlight).red();
        bench.submit("prefilter");
        QVERIFY(bench.labels().contains("Metal above, dielectric below"));
        QVERIFY(bench.colorAt(besideHighlight).red() > mirrored + 20);
        QVERIFY(!bench.canvas().texelAt(besideHighlight));
        bench.screenshot("lit-spheres");
    }

    void harmonicsAreCopiedAsCode()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::Cubemap, {8, 8}, 1, {Encoding::F32, 1}),
                   std::vector<float>(size_t{6} * 64, 1));
        bench.trigger("harmonics");
        bench.find<QTabBar>("codeApi").setCurrentIndex(1);
        bench.click("codeCopy");
        // The first coefficient of a sky of 1 is the root of 4 pi.
        TB_VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "kRadiance[9] = {\n    float3(3.54490");
    }

    void irradianceAndTurningHaveDialogs()
    {
        Workbench bench;
        openSunnySky(bench);
        bench.submit("turnCube", {{"axis", "y"}, {"degrees", "180"}});
        QCOMPARE(bench.values<float>()[(4 * 32 + 16) * 32 + 16], 4000.F);
        bench.submit("irradiance", {{"facesize", "1"}});
        const std::vector<float> faces = bench.values<float>();
        QCOMPARE(std::ranges::max_element(faces) - faces.begin(), 4);
        QVERIFY(std::abs(faces[5] - 0.5F) < 0.001F);
    }

    void theLampFollowsTheCursor()
    {
        Workbench bench;
        bench.drop({bench.writeImage("leaning right.png", {64, 64}, QColor(218, 128, 218))});
        bench.trigger("modeLitNormals");
        const QRect canvas = bench.canvas().rect();
        bench.hover({canvas.right() - 5, canvas.center().y()});
        const int facing = bench.colorAt(canvas.center()).red();
        bench.hover({canvas.left() + 5, canvas.center().y()});
        QVERIFY(bench.colorAt(canvas.center()).red() < facing - 100);
    }

    void aHeightMapBecomesNormalsThatAreFlippedAndRebuilt()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::TwoD, {1, 2}, 1, {Encoding::F32, 1}), std::vector{0.F, 0.25F});
        bench.submit("normalsFromHeight", {{"height", "3"}});
        bench.submit("flipNormalY");
        bench.submit("rebuildNormalZ");
        // A rise of 3 in 4 down the rows.
        const std::vector<float> normal = bench.values<float>();
        QCOMPARE(normal[1], -0.6F);
        QCOMPARE(normal[2], 0.8F);
    }

    void packingTakesAFileForEachChannel()
    {
        Workbench bench;
        bench.drop({bench.writeImage("ao.png", {4, 4}, QColor(10, 10, 10))});
        bench.submit("pack", {{"green", bench.writeImage("rough.png", {4, 4}, QColor(20, 20, 20))},
                              {"blue", bench.writeImage("other.png", {4, 4}, QColor(30, 40, 50)) + ":g"}});
        const std::vector<std::uint8_t> codes = bench.values<std::uint8_t>();
        QVERIFY((std::vector(codes.begin() + 4, codes.begin() + 8) == std::vector<std::uint8_t>{10, 20, 40, 255}));
        QCOMPARE(bench.array().tags().content, Content::Data);
        bench.trigger("undo");
        bench.trigger("premultiply");
        QCOMPARE(bench.array().tags().alpha, Alpha::Premultiplied);
    }
};

TB_SUITE(LightingTest)
#include "tst_Lighting.moc"
