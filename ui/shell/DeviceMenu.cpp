#include "ui/import/BufferDialog.h"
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

/// The current array's device or else the current one, if that is OpenCL's.
DeviceWorker* openClWorker(const MenuContext& c)
{
    for (DeviceWorker* worker :
         {c.session.current() != nullptr ? &c.array().worker() : nullptr, c.session.devices().current()}) {
        if (worker != nullptr && worker->info().backend == "opencl")
            return worker;
    }
    return nullptr;
}

QString whyNoOpenCl(const MenuContext& c)
{
    for (const auto& [backend, reason] : c.session.devices().missing()) {
        if (backend == "opencl")
            return toQt(reason);
    }
    return openClWorker(c) != nullptr ? QString() : Commands::tr("Choose an OpenCL device first.");
}

} // namespace

void fillDeviceMenu(QMenu* menu, const MenuContext& c)
{
    Devices& devices = c.session.devices();
    QMenu* use = named(menu->addMenu(Commands::tr("&Use for New Arrays")), "useDevice");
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

    const auto whyNoReset = [&devices, needsDevice = c.commands.needsDevice()] {
        return devices.current() != nullptr && devices.current()->info().emulated
                   ? Commands::tr("The CPU device has no driver to reset.")
                   : needsDevice();
    };
    c.commands.add(menu,
                   {"resetDevice", Commands::tr("&Reset Device"), {}, whyNoReset, [c] { c.session.resetDevice(); }});
    c.commands.add(menu, {"newBuffer",
                          Commands::tr("New &OpenCL Buffer…"),
                          {},
                          [c] { return whyNoOpenCl(c); },
                          [c] { (new BufferDialog(c.window, c.session, *openClWorker(c)))->open(); }});
    menu->addSeparator();
}

} // namespace tb::ui
