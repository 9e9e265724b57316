#include "ui/capture/SnapshotArray.h"

#include "texel/view/Tone.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// What a tensor's slicing and view are good for. It is the same for all arrays.
std::pair<Index, std::string> shapeOfBuffer(const CapturedSnapshot& snapshot)
{
    return snapshot.bytes ? std::pair(snapshot.bytes->layout.shape, snapshot.bytes->layout.axes)
                          : std::pair<Index, std::string>();
}

/// Only what the program has changed, so that the user's own choices hold while it says the same.
void applyChanges(const ShowSettings& now, const ShowSettings& before, ViewSettings& view)
{
    if (now.colorMap != before.colorMap)
        view.colorMap = parseEnum<ColorMap>(now.colorMap, kColorMapNames).value_or(view.colorMap);
    if (now.scale != before.scale)
        view.scale = parseEnum<Scale>(now.scale, kScaleNames).value_or(view.scale);
    if (now.exposure != before.exposure && now.exposure && kExposureLimits.allow(*now.exposure))
        view.exposure = *now.exposure;
    if (now.range != before.range && now.range && now.range->black != now.range->white) {
        view.range = now.range;
        view.autoRange = false;
    }
}

} // namespace

ImportRequest requestForSnapshot(const CapturedSnapshot& snapshot)
{
    if (!snapshot.shown && !snapshot.bytes)
        return {{snapshot.file}};
    ImportRequest request = requestToOpen({snapshot.file});
    const ShowSettings settings = snapshot.shown ? snapshot.shown->settings : ShowSettings();
    request.reading.slice.axes = settings.axes;
    if (const Result<Content> content = parseContent(settings.content))
        request.content = *content;
    return request;
}

bool SnapshotArray::isUsers() const
{
    if (!m_array)
        return false;
    const ArrayState& state = m_array->state();
    const bool hasEdits = state.isModified || !state.history.steps.empty();
    const bool isKept = !shown() && (state.isNamedByUser || m_session.comparisons().reference() == m_array);
    return isKept || (hasEdits && m_deliveredEdits != state.edits) || state.isBeingEdited ||
           state.sourceSwitches != m_sourceSwitches;
}

bool SnapshotArray::isAt(const CapturedSnapshot& snapshot) const
{
    return snapshot.file == m_snapshot.file && snapshot.shown == m_snapshot.shown;
}

void SnapshotArray::noteEditsDelivered()
{
    if (m_array)
        m_deliveredEdits = m_array->state().edits;
}

std::string SnapshotArray::nameWithStep() const
{
    return fmt::format("{} at step {}", shown()->title, shown()->figures.step);
}

void SnapshotArray::setNamesStep(bool namesStep)
{
    if (!m_array || !shown() || isUsers())
        return;
    const std::string name = namesStep ? nameWithStep() : m_name.toStdString();
    if ((std::exchange(m_namesStep, namesStep) || namesStep) && name != m_array->state().name)
        m_session.engine().suggestName(m_array->id(), name);
}

void SnapshotArray::leaveToUser()
{
    if (shown() && m_array->state().name == m_name.toStdString())
        m_session.engine().suggestName(m_array->id(), nameWithStep());
    m_leftView = m_session.arrays().paneOf(m_array)->valueView();
    m_array = nullptr;
}

void SnapshotArray::close()
{
    if (isUsers())
        leaveToUser();
    if (OpenArray* array = std::exchange(m_array, nullptr))
        m_session.close(*array);
    m_snapshot = {};
    m_wasOpened = false;
}

bool SnapshotArray::show(const CapturedSnapshot& snapshot, const QString& name)
{
    if (isUsers())
        leaveToUser();
    if (shapeOfBuffer(snapshot) != shapeOfBuffer(m_snapshot)) {
        m_leftView.reset();
        if (m_array)
            close();
    }
    const bool isSame = isAt(snapshot);
    const bool isSameName = std::exchange(m_name, name) == name;
    if (m_array && !isSameName)
        m_session.engine().suggestName(m_array->id(), name.toStdString());
    // One that did not open is tried again only at another step.
    if (isSame && (m_array || (isSameName && !m_wasOpened)))
        return false;
    m_snapshot = snapshot;
    m_isLoading = true;
    if (!m_array) {
        open(snapshot.file.empty() ? ArrayOrigin(snapshot.shown)
                                   : ArrayOrigin(ArraySource(requestForSnapshot(snapshot))));
        return true;
    }
    // It goes with the array, so the loading ends also where the user closes that meanwhile.
    auto* waiting = new QObject(m_array);
    connect(waiting, &QObject::destroyed, this, &SnapshotArray::endLoading, Qt::QueuedConnection);
    const auto done = [this, waiting, self = QPointer(this)](const Result<Notes>& reply) {
        if (self && m_array)
            m_sourceSwitches = m_array->state().sourceSwitches;
        if (self && !reply)
            m_session.tell(reply.error());
        delete waiting;
    };
    const bool dropsEdits = std::exchange(m_deliveredEdits, std::nullopt).has_value();
    m_session.engine().send(m_array->id(),
                            snapshot.file.empty() ? ShowVersion{snapshot.shown, dropsEdits}
                                                  : ShowVersion{ArraySource(requestForSnapshot(snapshot))},
                            {waiting, done});
    return true;
}

void SnapshotArray::open(const ArrayOrigin& origin)
{
    const auto adopt = [this, self = QPointer(this)](OpenArray* array) {
        if (!self)
            return;
        m_array = array;
        m_wasOpened = array != nullptr;
        m_sourceSwitches = array != nullptr ? array->state().sourceSwitches : 0;
        m_deliveredEdits.reset();
        const std::optional<ViewSettings> view = std::exchange(m_leftView, std::nullopt);
        if (array != nullptr && view && viewModeRow(view->mode).suits(array->descriptor()))
            m_session.arrays().paneOf(array)->setValueView(*view);
        else
            std::tie(m_applied, m_hasMarkedNans) = std::pair(ShowSettings(), false);
        endLoading();
    };
    // The Capture tab tells what there is to say of a buffer.
    m_session.open(m_name, origin,
                   {.opened = adopt, .isUsersFile = false, .isChosen = false, .tellsNotes = !m_snapshot.bytes});
}

void SnapshotArray::endLoading()
{
    m_isLoading = false;
    if (Pane* pane = m_session.arrays().paneOf(m_array)) {
        ViewSettings view = pane->valueView();
        if (shown())
            applyChanges(shown()->settings, std::exchange(m_applied, shown()->settings), view);
        if (m_snapshot.nans > 0 && !std::exchange(m_hasMarkedNans, true))
            view.marks |= texel::mark::kNan;
        if (view != pane->valueView())
            pane->setValueView(view);
    }
    Q_EMIT loaded();
}

} // namespace tb::ui
