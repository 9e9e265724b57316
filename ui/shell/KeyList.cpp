#include "ui/shell/Menus.h"
#include "ui/widgets/Controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

void listShortcuts(const QMenu& menu, QTreeWidgetItem* group, QSet<const QAction*>& listed)
{
    for (const QAction* action : menu.actions()) {
        if (const QMenu* inner = action->menu()) {
            listShortcuts(*inner, group, listed);
        } else if (!action->shortcut().isEmpty() && !listed.contains(action)) {
            listed.insert(action);
            new QTreeWidgetItem(group, {action->text().remove('&').remove(u'…'),
                                        action->shortcut().toString(QKeySequence::NativeText)});
        }
    }
}

} // namespace

void showKeyList(QWidget* parent, const QMenuBar& menus)
{
    auto* list = named(new QTreeWidget, "keyList", Commands::tr("Keys"));
    list->setHeaderLabels({Commands::tr("To"), Commands::tr("Press")});
    auto* canvas = new QTreeWidgetItem(list, {Commands::tr("On the canvas")});
    for (const QStringList& row :
         QList<QStringList>{{Commands::tr("Zoom about the cursor"), Commands::tr("Wheel")},
                            {Commands::tr("Pan or turn, with any tool"), Commands::tr("Middle button, Shift+Arrows")},
                            {Commands::tr("Pin a texel"), Commands::tr("Click")},
                            {Commands::tr("Move the pin"), Commands::tr("Arrows")},
                            {Commands::tr("Step through the arrays, without a pin"), Commands::tr("Up, Down")},
                            {Commands::tr("Open an image, or type a value"), Commands::tr("Double-click")},
                            {Commands::tr("Take a value for the brush"), Commands::tr("Ctrl+Click")},
                            {Commands::tr("Clear the pin, selection and line"), Commands::tr("Esc")}})
        new QTreeWidgetItem(canvas, row);
    QSet<const QAction*> listed;
    for (const QAction* menu : menus.actions())
        listShortcuts(*menu->menu(), new QTreeWidgetItem(list, {menu->text().remove('&')}), listed);
    list->expandAll();
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);

    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Commands::tr("Keys"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(list);
    layout->addWidget(buttons);
    dialog->resize(540, 600);
    dialog->show();
}

} // namespace tb::ui
