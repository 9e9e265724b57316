#include "engine/jobs/DeviceJobs.h"
#include "ui/import/BufferDialog.h"
#include "ui/limits/LimitsPage.h"
#include "ui/shell/Menus.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// Lists the devices as they are when the menu opens, with a check mark at `chosen`.
void listDevices(QMenu* menu, const DeviceList& devices, const DeviceState* chosen,
                 const std::function<void(const std::string&)>& choose)
{
    menu->clear();
    for (const DeviceInfo& info : devices.available) {
        const bool isChosen = chosen != nullptr && chosen->info.id == info.id;
        QAction* action = menu->addAction(asMenuText(toQt(info.id + "  " + info.name)), [=] {
            if (!isChosen)
                choose(info.id);
        });
        action->setCheckable(true);
        action->setChecked(isChosen);
    }
}

/// The current array's device or else the current one, if that is OpenCL's.
const DeviceState* openClDevice(const MenuContext& c)
{
    for (const DeviceState* device :
         {c.session.current() != nullptr ? &c.array().device() : nullptr, c.session.device()}) {
        if (device != nullptr && device->info.backend == "opencl")
            return device;
    }
    return nullptr;
}

void resetDevice(Session& session)
{
    const std::string id = session.device()->info.id;
    session.engine().run(
        {.device = id}, ResetDevice(), Commands::tr("Resetting %1").arg(toQt(id)).toStdString(), &session,
        [&session, id](const Result<void>& reset) {
            if (!reset)
                return session.tell(reset.error());
            Q_EMIT session.devicesChanged();
            Q_EMIT session.currentChanged();
            Q_EMIT session.shownChanged();
            session.tell({Severity::Success, Commands::tr("%1 was reset. Its arrays are as they were.").arg(toQt(id))});
        });
}

QString whyNoOpenCl(const MenuContext& c)
{
    for (const auto& [backend, reason] : c.session.devices().missing) {
        if (backend == "opencl")
            return toQt(reason);
    }
    return openClDevice(c) != nullptr ? QString() : Commands::tr("Choose an OpenCL device first.");
}

} // namespace

void fillDeviceMenu(QMenu* menu, const MenuContext& c)
{
    Session& session = c.session;
    QMenu* use = named(menu->addMenu(Commands::tr("&Use for New Arrays")), "useDevice");
    QObject::connect(use, &QMenu::aboutToShow, use, [use, &session] {
        listDevices(use, session.devices(), session.device(),
                    [&session](const std::string& id) { session.selectDevice(id); });
    });
    QMenu* move = named(menu->addMenu(Commands::tr("&Move Array To")), "moveTo");
    QObject::connect(move, &QMenu::aboutToShow, move, [move, c] {
        listDevices(move, c.session.devices(), &c.array().device(),
                    [c](const std::string& id) { c.array().send(MoveToDevice{id}); });
    });
    const auto refresh = [move, whyNot = c.commands.needsArray()] { enableUnless(move->menuAction(), whyNot()); };
    QObject::connect(&c.session, &Session::currentChanged, move, refresh);
    refresh();

    const auto whyNoReset = [&session, needsDevice = c.commands.needsDevice()] {
        return session.device() != nullptr && session.device()->info.emulated
                   ? Commands::tr("The CPU device has no driver to reset.")
                   : needsDevice();
    };
    c.commands.add(menu,
                   {"resetDevice", Commands::tr("&Reset Device"), {}, whyNoReset, [c] { resetDevice(c.session); }});
    c.commands.add(menu, {"newBuffer",
                          Commands::tr("New &OpenCL Buffer…"),
                          {},
                          [c] { return whyNoOpenCl(c); },
                          [c] { (new BufferDialog(c.window, c.session, *openClDevice(c)))->open(); }});
    menu->addSeparator();
    c.commands.add(menu, {"howManyFit", Commands::tr("How Many Layers or Cubes &Fit"), {}, {}, [c] {
                              c.commands["limitsPage"]->trigger();
                              c.window->findChild<LimitsPage*>()->showLargestView();
                          }});
    c.commands.add(menu, {"checkCopy", Commands::tr("&Check a Copy"), {}, {}, [c] {
                              c.commands["limitsPage"]->trigger();
                              c.window->findChild<LimitsPage*>()->showCopyView();
                          }});
}

} // namespace tb::ui
