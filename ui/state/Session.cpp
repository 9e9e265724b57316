#include "ui/state/Session.h"

#include "edits/StructureEdits.h"
#include "import/ArraySource.h"
#include "measure/Verify.h"
#include "ui/state/RecentInputs.h"
#include "ui/state/SourceWatcher.h"
#include "ui/state/SubBuffer.h"
#include "ui/widgets/QtText.h"
#include "view/Tones.h"

#include "import/Recipe.h"
namespace tb::ui {

Session::Session(Backends backends, std::shared_ptr<SpillStore> store, Path recoveryRoot)
    : m_devices(std::move(backends), m_jobs), m_store(std::move(store)), m_comparer(m_store),
      m_clipboard(m_jobs, m_store), m_player(*this), m_recovery(*this, std::move(recoveryRoot))
{
    connect(this, &Session::shownChanged, this, &Session::stateChanged);
    connect(&m_comparer, &Comparer::changed, this, &Session::shownChanged);
    connect(&m_player, &Player::changed, this, &Session::stateChanged);
    connect(&m_devices, &Devices::transferred, &m_transfers, &TransferModel::add);
    connect(&m_devices, &Devices::noted, this, qOverload<const Notes&>(&Session::tell));
    connect(&m_devices, &Devices::lost, this, [this](const QString& id, const QString& cause) {
        tell({Severity::Error, tr("%1 has lost its context, and with it its arrays. %2 Start Texelbench again to get "
                                  "back the changes that were protected.")
                                   .arg(id, cause)});
    });
    connect(&m_jobs, &Jobs::failed, this, [this](const Error& error) {
        if (error.kind == ErrorKind::Cancelled)
            tell({Severity::Note, tr("Cancelled. Nothing was changed.")});
        else
            tell({Severity::Error, toQt(error.message())});
    });
}

void Session::setCurrent(OpenArray* array)
{
    if (std::exchange(m_current, array) == array)
        return;
    Q_EMIT currentChanged();
    Q_EMIT shownChanged();
}

void Session::open(const QString& name, const Recipe& recipe, const Message& suggestion,
                   const std::vector<Path>& inputs)
{
    DeviceWorker* worker = m_devices.current();
    if (worker == nullptr) {
        tell({Severity::Error, tr("No device is ready. Choose one under Resources.")});
        return;
    }
    openOn(*worker, name, recipe, suggestion, inputs);
}

void Session::openOn(DeviceWorker& worker, const QString& name, const Recipe& recipe, const Message& suggestion,
                     const std::vector<Path>& inputs, const Opened& opened)
{
    using Opening = Result<std::tuple<Recipe, LoadedArray, ViewSettings>>;
    const auto make = [recipe](Device& device, Progress& progress) -> Opening {
        const Recipe source = withFingerprint(recipe);
        LoadedArray made = TB_TRY(source(device, progress));
        const ViewSettings view = TB_TRY(openingView(made.texture, device, progress));
        return std::tuple(source, std::move(made), view);
    };
    m_jobs.attempt(worker, tr("Opening %1").arg(name), this, make, [=, this, &worker](Opening outcome) {
        if (!outcome) {
            if (suggestion.action && outcome.error().kind == ErrorKind::UnsupportedFile)
                tell({Severity::Error, toQt(outcome.error().message()), suggestion.actionText, suggestion.action});
            else
                Q_EMIT m_jobs.failed(outcome.error());
            return opened ? opened(nullptr) : void();
        }
        auto& [source, made, view] = *outcome;
        auto array = std::make_unique<OpenArray>(
            name, std::make_unique<EditQueue>(std::move(made.texture), m_store, worker, m_devices, m_jobs), source,
            view, m_jobs);
        OpenArray* added = array.get();
        follow(added);
        if (!inputs.empty())
            watchSource(added, inputs);
        m_arrays.add(std::move(array));
        setCurrent(added);
        Message message = suggestion;
        message.text = (toQt(join(made.notes, " ")) + ' ' + suggestion.text).trimmed();
        if (!message.text.isEmpty())
            tell(message);
        if (opened)
            opened(added);
    });
}

void Session::close(OpenArray& array)
{
    const int row = m_arrays.rowOf(&array);
    if (&array == m_comparer.first() || &array == m_comparer.second())
        m_comparer.stop();
    if (&array == m_current)
        setCurrent(m_arrays.at(row + 1 < m_arrays.rowCount() ? row + 1 : row - 1));
    m_arrays.take(&array);
}

DeviceWorker& Session::background()
{
    if (Notes ignored; !m_background)
        m_background = std::make_unique<DeviceWorker>(openDevice(m_devices.backends(), "cpu", ignored).value());
    return *m_background;
}

void Session::resetDevice()
{
    const QString id = toQt(m_devices.current()->info().id);
    m_jobs.run(
        *m_devices.current(), tr("Resetting %1").arg(id), this,
        [](Device& device, Progress& progress) { return device.reset(progress).map([] { return true; }); },
        [this, id](bool) {
            Q_EMIT m_devices.changed();
            Q_EMIT currentChanged();
            Q_EMIT shownChanged();
            tell({Severity::Success, tr("%1 was reset. Its arrays are as they were.").arg(id)});
        });
}

void Session::adoptSource(OpenArray& array, const Recipe& source, size_t version)
{
    const std::vector<Path> files = inputsOf(source.origin());
    delete array.findChild<SourceWatcher*>();
    array.setSource(files.size() == 1 ? fromPath(files.front().filename()) : array.name(), source, version);
    watchSource(&array, files);
}

void Session::follow(OpenArray* array)
{
    const auto forward = [&](void (OpenArray::*from)(), void (Session::*to)()) {
        connect(array, from, this, [this, array, to] {
            if (array == m_current || (to == &Session::shownChanged && array == m_comparer.second()))
                Q_EMIT(this->*to)();
        });
    };
    forward(&OpenArray::redefined, &Session::currentChanged);
    forward(&OpenArray::viewChanged, &Session::shownChanged);
    forward(&OpenArray::contentsChanged, &Session::shownChanged);
    forward(&OpenArray::markersChanged, &Session::stateChanged);
    forward(&OpenArray::summaryChanged, &Session::stateChanged);
    connect(&array->edits(), &EditQueue::ended, this,
            [this, array](const DocumentState& before, const Regions& written) {
                for (int row = 0; OpenArray* other = m_arrays.at(row); ++row) {
                    if (other != array && SubBuffer::writesThrough(*array, before.texture.array, written, *other))
                        other->noteOutsideWrite();
                }
            });
    connect(&array->edits(), &EditQueue::noted, this, qOverload<const Notes&>(&Session::tell));
    connect(&array->edits(), &EditQueue::refusedForRoom, this,
            [this, array = QPointer(array)](const Edit& edit, const Error& error) {
                Q_EMIT askedToEditForGood(toQt(error.cause), [array, edit] {
                    if (array)
                        array->edits().apply(edit, EditQueue::Manner::ForGood);
                });
            });
}

void Session::watchSource(OpenArray* array, const std::vector<Path>& inputs)
{
    addRecentInputs(inputs);
    connect(new SourceWatcher(inputs, array), &SourceWatcher::changed, this, [this, array = QPointer(array)] {
        const DocumentState& state = array->edits().state();
        if (array->equalsSource() && state.position == state.steps.size() && array->edits().isIdle())
            return reload(*array);
        tell({Severity::Note, tr("%1 has changed on the disk. Your edits are kept.").arg(array->name()), tr("Reload"),
              [this, array] {
                  if (array)
                      reload(*array);
              }});
    });
}

void Session::reload(OpenArray& array)
{
    const auto source = std::make_shared<Recipe>(array.source());
    const auto remake = [source](Change& change) {
        *source = withFingerprint(*source);
        return (*source)(change.device(), change.progress()).map([&](const LoadedArray& made) {
            change.replace(made.texture);
        });
    };
    const bool hasHistory = !array.edits().state().steps.empty() || !array.edits().isIdle() || array.isModified();
    array.edits().apply(
        {tr("Reload").toStdString(), remake}, hasHistory ? EditQueue::Manner::Shown : EditQueue::Manner::ForGood,
        [&array, source, name = array.name()] { array.setSource(name, *source, array.edits().state().version); });
}

void Session::checkSeams(OpenArray& array)
{
    const auto work = std::bind_front(checkEveryCube, array.texture(), array.view().level, array.view().layer);
    m_jobs.run(array.worker(), tr("Checking the seams"), &array, work,
               [this, array = QPointer(&array)](const SeamReport& report) {
                   array->changeView([&](ViewSettings& view) {
                       view.layer = report.cube;
                       view.fit = std::exchange(view.mode, ViewMode::Cross) != ViewMode::Cross || view.fit;
                   });
                   array->setSeams(report);
                   Message message{report.badCount() > 0 ? Severity::Error : Severity::Success,
                                   toQt(report.describe())};
                   if (report.mend) {
                       message.actionText = tr("Mend");
                       message.action = [this, array, report] {
                           if (array && array->seams())
                               array->edits().apply(
                                   rearrangeFacesEdit(report.cube, *report.mend, tr("Mend Seams").toStdString()),
                                   EditQueue::Manner::Shown, [this, array] { checkSeams(*array); });
                           else if (array && isCube(array->descriptor().shape()))
                               checkSeams(*array);
                       };
                   }
                   tell(message);
               });
}

void Session::setTool(Tool tool)
{
    m_tool = tool;
    Q_EMIT stateChanged();
}

void Session::setBrushSize(int size)
{
    m_brushSize = size;
    Q_EMIT stateChanged();
}

void Session::verify(OpenArray& array)
{
    const auto compare = [texture = array.texture(), source = array.source(),
                          backends = m_devices.backends()](Device& device, Progress& progress) -> Result<Verification> {
        Notes ignored;
        const auto reference = TB_TRY(openDevice(backends, "cpu", ignored));
        const Texture expected = TB_TRY(source(*reference, progress)).texture;
        return attempting("verify the array", verifyAgainstSource(texture, device, expected, *reference, progress));
    };
    m_jobs.run(array.worker(), tr("Verifying %1").arg(array.name()), &array, compare,
               [this, &array](const Verification& result) {
                   const QString remark = result.first && !array.equalsSource()
                                              ? tr(" The array has been edited since it was opened.")
                                              : QString();
                   tell({result.first ? Severity::Error : Severity::Success,
                         toQt(result.describe(array.descriptor())) + remark});
               });
}

void Session::tell(const Notes& notes)
{
    if (!notes.empty())
        tell({Severity::Note, toQt(join(notes, " "))});
}

} // namespace tb::ui
