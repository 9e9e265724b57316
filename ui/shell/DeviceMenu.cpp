#include "ui/shell/Menus.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// Lists the devices as they are when the menu opens, with a check mark at `chosen`.
void listDevices(QMenu* menu, const Devices& devices, const DeviceWorker* chosen,
                 const std::function<void(const std::string&)>& choose)
{
    menu->clear();
    for (const DeviceInfo& info : devices.available()) {
        const bool isChosen = chosen != nullptr && chosen->info().id == info.id;
        QAction* action = menu->addAction(asMenuText(toQt(info.id + "  " + info.name)), [=] {
            if (!isChosen)
                choose(info.id);
        });
        action->setCheckable(true);
        action->setChecked(isChosen);
    }
}

} // namespace

void fillDeviceMenu(QMenu* menu, const MenuContext& c)
{
    Devices& devices = c.session.devices();
    QMenu* use = menu->addMenu(Commands::tr("&Use for New Arrays"));
    QObject::connect(use, &QMenu::aboutToShow, use, [use, &devices] {
        listDevices(use, devices, devices.current(), [&devices](const std::string& id) { devices.select(id); });
    });
    QMenu* move = named(menu->addMenu(Commands::tr("&Move Array To")), "moveTo");
    QObject::connect(move, &QMenu::aboutToShow, move, [move, c] {
        listDevices(move, c.session.devices(), &c.array().worker(),
                    [c](const std::string& id) { c.array().edits().moveTo(id); });
    });
    const auto refresh = [move, whyNot = c.commands.needsArray()] { enableUnless(move->menuAction(), whyNot()); };
    QObject::connect(&c.session, &Session::currentChanged, move, refresh);
    refresh();
    menu->addSeparator();
}

} // namespace tb::ui
