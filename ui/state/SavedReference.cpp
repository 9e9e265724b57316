#include "ui/state/SavedReference.h"

#include "edits/Size.h"
#include "measure/Compare.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// What the crops since the array equalled its source have left of that, unless it was also resized.
std::optional<Region> cropSinceSource(const ArrayState& array)
{
    std::optional<Region> kept;
    for (size_t index = array.sourcePosition.value_or(SIZE_MAX); index < array.history.position; ++index) {
        for (const Edit& edit : *array.history.steps[index].edits) {
            if (edit.as<ResizeEdit>() != nullptr)
                return std::nullopt;
            if (const auto* crop = edit.as<CropEdit>()) {
                const Region before = kept.value_or(Region());
                const TexelRect rect = crop->rect.value_or(TexelRect());
                kept = {0, before.x + rect.x, before.y + rect.y, before.z + crop->slices.value_or(SliceRange()).first,
                        array.descriptor.size()};
            }
        }
    }
    return kept;
}

} // namespace

SavedReference::SavedReference(Session& session, OpenArray& edited)
    : m_session(session), m_edited(edited), m_sourceSwitches(edited.state().sourceSwitches),
      m_fileChanges(edited.state().fileChanges)
{
    connect(&edited, &OpenArray::summaryChanged, this, &SavedReference::follow);
    connect(&edited, &OpenArray::redefined, this, [this] {
        if (!m_array || m_fit->isAltered || m_array->state().device != m_edited.state().device ||
            !checkComparable(m_edited.descriptor(), m_array->descriptor()))
            drop();
    });
    // The session tells only the arrays of its list.
    connect(&session.engine(), &Engine::arrayChanged, this, [this](const ArrayState& state) {
        if (m_array && state.id == m_array->id())
            m_array->adopt(state);
    });
    follow();
}

SavedReference::~SavedReference()
{
    release();
}

QString SavedReference::whyNoneFor(const OpenArray& array)
{
    const std::optional<ArraySource>& source = array.state().source;
    if (source && !std::holds_alternative<ArrayDescription>(*source))
        return {};
    return tr("There is nothing to compare with: %1 did not come from a file, and has not been saved to one that keeps "
              "all its texels.")
        .arg(array.name());
}

QString SavedReference::name() const
{
    const std::vector<Path> inputs = inputsOf(m_edited.state().source);
    if (inputs.size() != 1)
        return inputs.empty() ? tr("Sample as opened") : tr("%1 files on disk").arg(inputs.size());
    const Path& input = inputs.front();
    return tr("%1 on disk").arg(fromPath((input.has_filename() ? input : input.parent_path()).filename()));
}

void SavedReference::follow()
{
    const ArrayState& state = m_edited.state();
    const bool isSwitched = std::exchange(m_sourceSwitches, state.sourceSwitches) != state.sourceSwitches;
    const bool hasChanged = std::exchange(m_fileChanges, state.fileChanges) != state.fileChanges;
    if (isSwitched || hasChanged) {
        m_isReloading = !isSwitched;
        drop();
    }
    if (isSwitched)
        Q_EMIT superseded();
    if (!m_array && !m_error && !m_loading && state.isIdle && state.source)
        load();
}

void SavedReference::load()
{
    m_loading = std::make_unique<QObject>();
    const ArrayState& state = m_edited.state();
    const std::optional<LayerMoves> moves =
        state.sourcePosition ? state.history.layerMovesSince(*state.sourcePosition) : std::nullopt;
    // Without a title, it leaves the message about the save or the changed file on show.
    m_job = m_session.engine().open({.name = name().toStdString(),
                                     .origin = ReferenceFor{state.id, *state.source, cropSinceSource(state), moves},
                                     .watchesSource = false,
                                     .isVerifiable = false},
                                    {m_loading.get(), std::bind_front(&SavedReference::adopt, this)});
}

void SavedReference::adopt(const Result<OpenedArray>& opened)
{
    m_loading.reset();
    // A command has cancelled it, and follow() is called when that has ended.
    if (!opened && opened.error().kind == ErrorKind::Cancelled)
        return;
    if (opened) {
        m_array = std::make_unique<OpenArray>(m_session, opened->state, opened->view);
        m_fit = opened->fit;
    } else {
        m_error = opened.error();
        m_fit.reset();
    }
    if (opened && std::exchange(m_isReloading, false))
        Q_EMIT reloaded();
    Q_EMIT changed();
}

void SavedReference::release()
{
    m_session.engine().cancel(m_job);
    m_loading.reset();
    m_error.reset();
    if (const std::unique_ptr<OpenArray> array = std::move(m_array))
        m_session.engine().close(array->id());
}

void SavedReference::drop()
{
    release();
    Q_EMIT changed();
}

} // namespace tb::ui
