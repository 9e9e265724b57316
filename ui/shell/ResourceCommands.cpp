#include "ui/shell/ResourceCommands.h"

#include "ui/resources/ResourcesPanel.h"
#include "ui/save/SaveDialog.h"

namespace tb::ui {
namespace {

using ArrayGuards = QList<QPointer<OpenArray>>;

QString closingQuestion(const ArrayGuards& unsaved)
{
    if (unsaved.size() == 1)
        return Commands::tr("%1 has unsaved changes. Close it anyway?").arg(unsaved.front()->name());
    constexpr qsizetype kMostNamed = 10;
    QStringList names;
    for (const auto& array : unsaved.first(std::min(unsaved.size(), kMostNamed)))
        names << array->name();
    if (unsaved.size() > kMostNamed)
        names << Commands::tr("and %1 more").arg(unsaved.size() - kMostNamed);
    return Commands::tr("%1 arrays have unsaved changes. Close them anyway?\n\n%2")
        .arg(QString::number(unsaved.size()), names.join('\n'));
}

/// Closes all of them or, if the user does not agree to lose changes, none.
void closeArrays(const MenuContext& c, ArrayGuards arrays)
{
    arrays.removeAll(nullptr);
    const auto closeThem = [c, arrays] {
        for (const auto& array : arrays) {
            if (array)
                c.session.close(*array);
        }
    };
    ArrayGuards unsaved = arrays;
    unsaved.removeIf([](const auto& array) { return !array->isModified() && array->isIdle(); });
    if (unsaved.isEmpty())
        return closeThem();
    QMessageBox* question = confirm(c.window, closingQuestion(unsaved), Commands::tr("Discard Changes"), closeThem);
    offerToSave(*question, c.session, *unsaved.front(), [c, arrays, saved = unsaved.front()] {
        if (saved)
            c.session.close(*saved);
        closeArrays(c, arrays);
    });
}

void closeAllBut(const MenuContext& c, const std::vector<OpenArray*>& kept)
{
    ArrayGuards arrays;
    for (int row = 0; OpenArray* array = c.session.arrays().at(row); ++row) {
        if (std::ranges::count(kept, array) == 0)
            arrays << array;
    }
    closeArrays(c, arrays);
}

} // namespace

void addResourceCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const auto chosen = [c] { return c.window->findChild<ResourcesPanel*>()->chosenArrays(); };
    const auto shownPanel = [c] {
        c.commands["resourcesDockShow"]->trigger();
        return c.window->findChild<ResourcesPanel*>();
    };
    commands.add(menu, {"rename", Commands::tr("Rename"), Qt::Key_F2, commands.needsArray(),
                        [shownPanel] { shownPanel()->renameCurrent(); }});
    commands.add(menu, {"filterArrays", Commands::tr("Filter Resources"), Commands::tr("Ctrl+Shift+F"),
                        commands.needsArray(), [shownPanel] { shownPanel()->focusFilter(); }});
    commands.add(menu, {"close", Commands::tr("&Close"), Commands::tr("Ctrl+W"), commands.needsArray(), [c, chosen] {
                            const std::vector<OpenArray*> arrays = chosen();
                            closeArrays(c, {arrays.begin(), arrays.end()});
                        }});
    const auto hasOthers = [c](const Pane&) { return c.session.arrays().rowCount() > 1; };
    commands.add(menu, {"closeOthers",
                        Commands::tr("Close Ot&hers"),
                        {},
                        commands.needsArray(hasOthers, Commands::tr("No other array is open.")),
                        [c, chosen] { closeAllBut(c, chosen()); }});
    commands.add(menu, {"closeAll", Commands::tr("Close All"), Commands::tr("Ctrl+Shift+W"), commands.needsArray(),
                        [c] { closeAllBut(c, {}); }});
}

} // namespace tb::ui
