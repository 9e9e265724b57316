#include "Workbench.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QScrollBar>
#include <QTreeView>

using namespace tb;
using namespace tb::test;

namespace {

QRect placeInWindow(const QWidget& widget)
{
    return {widget.mapTo(widget.window(), QPoint()), widget.size()};
}

/// Of the rows that pass the filter.
QStringList listedNames(Workbench& bench)
{
    const auto& list = bench.find<QListView>("arrayList");
    QStringList names;
    for (int row = 0; row < list.model()->rowCount(); ++row) {
        if (!list.isRowHidden(row))
            names << list.model()->index(row, 0).data().toString();
    }
    return names;
}

void clickListedRow(Workbench& bench, int row, Qt::KeyboardModifiers modifiers = {})
{
    auto& list = bench.find<QListView>("arrayList");
    const QModelIndex index = list.model()->index(row, 0);
    list.scrollTo(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers, list.visualRect(index).center());
    bench.settle();
}

void openSmallArrays(Workbench& bench, const QStringList& names)
{
    for (const QString& name : names)
        bench.open(Descriptor::of(Shape::TwoD, {2, 1}, 1, {Encoding::F32, 1}), std::vector<float>{1, 2}, name);
}

void renameCurrentArray(Workbench& bench, const QString& name)
{
    bench.press(Qt::Key_F2);
    auto* editor = bench.find<QListView>("arrayList").findChild<QLineEdit*>();
    QVERIFY(editor != nullptr);
    editor->clear();
    QTest::keyClicks(editor, name);
    QTest::keyClick(editor, Qt::Key_Return);
    QTRY_VERIFY(bench.find<QListView>("arrayList").findChild<QLineEdit*>() == nullptr);
    bench.settle();
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFirstStartGivesThePictureMostOfTheWindow()
    {
        Workbench bench;
        bench.screenshot("welcome");
        bench.click("cubeButton");
        QCOMPARE(bench.window().size(), QSize(1366, 768));
        QVERIFY(bench.canvas().width() * bench.canvas().height() > 1366 * 768 * 0.55);
        QVERIFY(!bench.find<QDockWidget>("transfersDock").isVisible());
        const auto& list = bench.find<QListView>("arrayList");
        QTRY_VERIFY(std::abs(list.viewport()->height() - list.visualRect(list.currentIndex()).height()) <= 2);
        bench.screenshot("first-start");
    }

    void theListGrowsAndWrapsWithoutMovingThePicture()
    {
        Workbench bench;
        openSmallArrays(bench, {"a"});
        const QRect before = placeInWindow(bench.canvas());
        openSmallArrays(bench,
                        {"b", "a_long_name_that_differs_from_others_only_in_its_middle_part_and_not_at_its_ends"});
        const auto& list = bench.find<QListView>("arrayList");
        const auto rowRect = [&](int row) { return list.visualRect(list.model()->index(row, 0)); };
        QTRY_VERIFY(rowRect(0).top() == 0 && rowRect(2).bottom() < list.viewport()->height());
        QVERIFY(rowRect(2).height() > rowRect(1).height());
        QCOMPARE(placeInWindow(bench.canvas()), before);
        bench.screenshot("resources");
    }

    void aMessageLiesOverThePicture()
    {
        Workbench bench;
        bench.trigger("layers");
        const QRect before = placeInWindow(bench.canvas());
        const auto& text = bench.find<QWidget>("message");
        for (const QString& message : {QString("Short."), QString("A long one. ").repeated(50)}) {
            bench.session().tell({ui::Severity::Error, message, "Mend", [] {}});
            QTRY_VERIFY(before.contains(placeInWindow(text)) && text.height() >= text.heightForWidth(text.width()));
            QCOMPARE(placeInWindow(bench.canvas()), before);
        }
        bench.screenshot("message");
        bench.trigger("limitsPage");
        QVERIFY(text.isVisible());
        bench.trigger("arrayPage");
        bench.click("messageDismiss");
        QCOMPARE(placeInWindow(bench.canvas()), before);
        QCOMPARE(bench.window().childAt(before.center().x(), before.bottom() - 16), &bench.canvas());
    }

    void aMessageGoesWhenAnotherArrayIsChosen()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.trigger("volume");
        auto& list = bench.find<QListView>("arrayList");
        for (const bool closes : {false, true}) {
            bench.trigger("verify");
            QVERIFY(bench.find<QWidget>("message").isVisible());
            if (closes)
                bench.trigger("close");
            else
                QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                                  list.visualRect(list.model()->index(0, 0)).center());
            QVERIFY(!bench.find<QWidget>("message").isVisible());
        }
    }

    void typingOnAnotherPageLeavesThePictureAlone()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.trigger("limitsPage");
        bench.find<QWidget>("limitsView").setFocus();
        bench.press(Qt::Key_B);
        QCOMPARE(bench.session().tool(), ui::Tool::Pan);
        bench.press(Qt::Key_F, Qt::ControlModifier);
        QVERIFY(bench.find<QWidget>("limitsSearch").hasFocus());
        bench.trigger("arrayPage");
        bench.canvas().setFocus();
        bench.press(Qt::Key_B);
        QCOMPARE(bench.session().tool(), ui::Tool::Brush);
    }

    void transfersOpenAtTheLatest()
    {
        Workbench bench;
        bench.trigger("layers");
        for (int round = 0; round < 20; ++round)
            bench.trigger("verify");
        bench.trigger("transfersDockShow");
        const QScrollBar& bar = *bench.find<QTreeView>("transfers").verticalScrollBar();
        QTRY_VERIFY(bar.maximum() > 0 && bar.value() == bar.maximum());
    }

    void theStatusBarOpensOneDrawerAtATime()
    {
        Workbench bench;
        bench.trigger("layers");
        const QRect before = placeInWindow(bench.canvas());
        bench.click("transfersDockButton");
        QTRY_VERIFY(bench.find<QDockWidget>("transfersDock").height() >= 200);
        bench.screenshot("drawer");
        bench.click("texelsDockButton");
        QVERIFY(bench.find<QDockWidget>("texelsDock").isVisible());
        QVERIFY(!bench.find<QDockWidget>("transfersDock").isVisible());
        QVERIFY(!bench.find<QAbstractButton>("transfersDockButton").isChecked());
        bench.click("texelsDockButton");
        QTRY_COMPARE(placeInWindow(bench.canvas()), before);
        bench.trigger("kernelDockShow");
        QVERIFY(bench.find<QAbstractButton>("kernelDockButton").isChecked());
        bench.trigger("resetLayout");
        QTRY_COMPARE(placeInWindow(bench.canvas()), before);
    }

    void noTwoArraysLookAlike()
    {
        Workbench bench;
        for (const QString folder : {"day/hdr", "night/hdr", "dusk"}) {
            QDir().mkpath(bench.path(folder));
            bench.drop({bench.writeImage(folder + "/sky.png", {4, 4}, Qt::red)});
        }
        bench.drop({bench.path("dusk/sky.png")});
        QCOMPARE(listedNames(bench),
                 QStringList({"sky.png (day/hdr)", "sky.png (night/hdr)", "sky.png (dusk)", "sky.png (dusk) (2)"}));
        TB_VERIFY_CONTAINS(bench.window().windowTitle(), "sky.png (dusk) (2)");
        bench.trigger("save");
        QCOMPARE(bench.find<QLineEdit>("path").text(), bench.path("dusk/sky.ktx2"));
        bench.dialog()->reject();
        bench.trigger("closeOthers");
        QCOMPARE(listedNames(bench), QStringList{"sky.png"});
    }

    void aNewNameOutlastsASave()
    {
        Workbench bench;
        bench.drop({bench.writeImage("a.png", {4, 4}, Qt::red)});
        renameCurrentArray(bench, "<b>day/night</b>");
        QCOMPARE(listedNames(bench), QStringList{"<b>day/night</b>"});
        renameCurrentArray(bench, " ");
        bench.submit("save");
        QVERIFY(QFile::exists(bench.path("<b>day-night<-b>.ktx2")));
        QCOMPARE(listedNames(bench), QStringList{"<b>day/night</b>"});
    }

    void theFilterHidesArraysFromClosingToo()
    {
        Workbench bench;
        openSmallArrays(bench, {"Sky one", "Wall", "Sky two"});
        QVERIFY(!bench.find<QWidget>("arrayFilter").isVisible());
        bench.trigger("layers");
        clickListedRow(bench, 0);
        clickListedRow(bench, 3, Qt::ShiftModifier);
        bench.type("arrayFilter", "256x256 UNORM");
        QCOMPARE(listedNames(bench), QStringList{"Layered Ramp"});
        bench.type("arrayFilter", "floor");
        QVERIFY(bench.find<QWidget>("noArrays").isVisible());
        bench.type("arrayFilter", "sky");
        bench.trigger("close");
        QCOMPARE(bench.session().arrays().rowCount(), 2);
        openSmallArrays(bench, {"Door"});
        QCOMPARE(listedNames(bench), QStringList({"Wall", "Layered Ramp", "Door"}));
    }

    void closingSeveralAsksOnceAboutUnsavedChanges()
    {
        Workbench bench;
        openSmallArrays(bench, {"a", "b", "c", "d"});
        for (const int row : {1, 0}) {
            clickListedRow(bench, row);
            bench.submit("fill", {{"value", "7"}});
        }
        clickListedRow(bench, 1, Qt::ControlModifier);
        clickListedRow(bench, 3, Qt::ControlModifier);
        bench.trigger("close");
        TB_VERIFY_CONTAINS(qobject_cast<QMessageBox*>(bench.dialog())->text(), "2 arrays have unsaved changes");
        bench.dialog()->reject();
        QCOMPARE(bench.session().arrays().rowCount(), 4);

        bench.trigger("close");
        bench.click("saveFirst");
        QTRY_VERIFY(bench.dialog() != nullptr);
        bench.type("path", bench.path("a.ktx2"));
        bench.click("accept");
        QVERIFY(QFile::exists(bench.path("a.ktx2")));
        TB_VERIFY_CONTAINS(qobject_cast<QMessageBox*>(bench.dialog())->text(), "b has unsaved changes");
        bench.click("agree");
        QCOMPARE(listedNames(bench), QStringList{"c"});
        bench.trigger("closeAll");
        QCOMPARE(bench.session().arrays().rowCount(), 0);
    }
};

TB_SUITE(LayoutTest)
#include "tst_Layout.moc"
