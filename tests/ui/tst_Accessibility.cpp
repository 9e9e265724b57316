#include "Workbench.h"
#include "edits/EditKind.h"
#include "ui/shell/Commands.h"

#include <QAccessible>
#include <QAction>
#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>

using namespace tb;
using namespace tb::test;

namespace {

/// The controls that a screen reader could not name.
QStringList namelessIn(const QWidget& parent)
{
    QStringList nameless;
    for (QWidget* widget : parent.findChildren<QWidget*>()) {
        const bool isControl = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr &&
                               widget->window() == &parent && !widget->inherits("QLabel") &&
                               !widget->objectName().startsWith("qt_");
        const QList<QLabel*> labels = parent.findChildren<QLabel*>();
        // Qt gives a combo box's text as its name.
        const bool isNamed = !widget->accessibleName().isEmpty() ||
                             std::ranges::count(labels, widget, &QLabel::buddy) > 0 ||
                             (!widget->inherits("QComboBox") &&
                              !QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty());
        if (isControl && !isNamed && widget->isVisibleTo(widget->parentWidget()))
            nameless << QStringLiteral("%1 %2 in %3")
                            .arg(widget->metaObject()->className(), widget->objectName(),
                                 widget->parentWidget()->metaObject()->className());
    }
    return nameless;
}

/// The letters that two entries of a menu both underline.
QStringList sharedMnemonicsIn(const QWidget& menu)
{
    QStringList shared;
    QMap<QKeySequence, QString> taken;
    for (const QAction* action : menu.actions()) {
        if (const QKeySequence key = QKeySequence::mnemonic(action->text()); !key.isEmpty() && taken.contains(key))
            shared << taken[key] + " and " + action->text();
        else
            taken[key] = action->text();
        if (const auto* inner = action->menu<QMenu*>())
            shared << sharedMnemonicsIn(*inner);
    }
    return shared;
}

} // namespace

class AccessibilityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyControlHasAName()
    {
        Workbench bench;
        bench.open(Descriptor::of(Shape::CubemapLayered, {1, 1}, 2, {Encoding::F32, 1}), std::vector<float>(12));
        QStringList nameless = namelessIn(bench.window());
        const auto checkDialog = [&] {
            QVERIFY(bench.dialog() != nullptr);
            nameless << namelessIn(*bench.dialog());
            const QSize size = bench.dialog()->size();
            QVERIFY2(size.width() <= 1366 && size.height() <= 720, qPrintable(bench.dialog()->windowTitle()));
            bench.dialog()->reject();
        };
        QStringList commands{"new",      "save",       "orient",         "crop", "resize",  "redefine",
                             "compress", "copyAsCode", "captureProgram", "keys", "palette", "batch"};
        for (const EditKind& kind : editKinds()) {
            if (kind.info.action != nullptr && kind.info.topic != EditInfo::Topic::Material)
                commands << kind.info.action;
        }
        const auto checkDialogsOf = [&](const QStringList& actions) {
            for (const QString& action : actions) {
                bench.trigger(action);
                checkDialog();
            }
        };
        checkDialogsOf(commands << "harmonics");
        bench.open(Descriptor::of(Shape::TwoD, {1, 1}, 1, {Encoding::F32, 4}), std::vector<float>(4));
        checkDialogsOf({"pack", "flipNormalY", "rebuildNormalZ", "normalsFromHeight", "bleed"});
        bench.drop({bench.writeImage("strip.png", {48, 8}, Qt::red)});
        checkDialog();
        bench.trigger("benchmarkPage");
        bench.click("benchmarkSetup");
        checkDialog();
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join('\n')));
    }

    void spaceWorksTheControlThatHasTheFocus()
    {
        Workbench bench;
        bench.trigger("layers");
        bench.trigger("samplerDockShow");
        QVERIFY(bench.find<QWidget>("samplerDock").isAncestorOf(bench.window().focusWidget()));
        auto* box = &bench.find<QCheckBox>("samplerNormalized");
        const bool wasChecked = box->isChecked();
        bench.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&bench.window()));
        box->setFocus();
        QTest::keyClick(bench.window().windowHandle(), Qt::Key_Space);
        QVERIFY(box->isChecked() != wasChecked && !bench.session().player().isPlaying());
        bench.canvas().setFocus();
        QTest::keyClick(bench.window().windowHandle(), Qt::Key_Space);
        QVERIFY(bench.session().player().isPlaying());
    }

    void noKeyMeansTwoThings()
    {
        Workbench bench;
        QStringList shared = sharedMnemonicsIn(*bench.window().menuBar());
        QMap<QKeySequence, QString> taken;
        for (const QAction* action : bench.window().findChild<ui::Commands*>()->findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                if (taken.contains(key))
                    shared << taken[key] + " and " + action->text();
                taken[key] = action->text();
            }
        }
        QVERIFY(taken.size() > 40);
        QVERIFY2(shared.isEmpty(), qPrintable(shared.join('\n')));
    }
};

TB_SUITE(AccessibilityTest)
#include "tst_Accessibility.moc"
