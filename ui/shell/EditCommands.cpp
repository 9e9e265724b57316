#include "ui/shell/EditCommands.h"

#include "ui/edit/ParameterDialog.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void addDeclaredEdits(QMenu* menu, const MenuContext& c, EditInfo::Group group)
{
    const QHash<QString, QKeySequence> keys{{"fill", Commands::tr("Shift+F5")},
                                            {"generateMips", Commands::tr("Ctrl+Shift+M")}};
    for (const EditKind& kind : editKinds()) {
        if (kind.info.action == nullptr || kind.info.group != group)
            continue;
        c.commands.add(menu,
                       {kind.info.action, toQt(kind.info.title) + QStringLiteral("…"), keys[kind.info.action],
                        c.commands.needsIdleArray([c, &kind] { return toQt(kind.whyNot(c.array().descriptor())); }),
                        [c, &kind] { askForParameters(c.window, c.pane(), kind); }});
    }
}

void completeMnemonics(QMenu* menu)
{
    QString taken;
    for (const QAction* action : menu->actions())
        taken += action->text().section('&', 1).left(1).toLower();
    for (QAction* action : menu->actions()) {
        if (!action->text().contains('&'))
            action->setText(withMnemonic(action->text(), taken));
    }
}

} // namespace tb::ui
