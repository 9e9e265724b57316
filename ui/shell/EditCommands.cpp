#include "ui/shell/EditCommands.h"

#include "ui/edit/ParameterDialog.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

namespace {

void addEditsThat(QMenu* menu, const MenuContext& c, const std::function<bool(const EditInfo&)>& belongs)
{
    const QHash<QString, QKeySequence> keys{{"fill", Commands::tr("Shift+F5")},
                                            {"generateMips", Commands::tr("Ctrl+Shift+M")}};
    for (const EditKind& kind : editKinds()) {
        if (kind.info.action == nullptr || !belongs(kind.info))
            continue;
        const bool asks = !kind.draft(kind.defaults).parameters.empty();
        c.commands.add(
            menu,
            {kind.info.action, toQt(kind.info.title) + (asks ? QStringLiteral("…") : QString()), keys[kind.info.action],
             c.commands.needsIdleArray([c, &kind] { return toQt(kind.whyNot(c.array().descriptor())); }),
             [c, &kind, asks] { asks ? askForParameters(c.window, c.pane(), kind) : c.array().apply(kind.defaults); }});
    }
}

} // namespace

void addDeclaredEdits(QMenu* menu, const MenuContext& c, EditInfo::Group group)
{
    addEditsThat(menu, c,
                 [=](const EditInfo& info) { return info.group == group && info.topic == EditInfo::Topic::General; });
}

void addDeclaredEdits(QMenu* menu, const MenuContext& c, EditInfo::Topic topic)
{
    addEditsThat(menu, c, [=](const EditInfo& info) { return info.topic == topic; });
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
