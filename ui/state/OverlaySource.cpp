#include "ui/state/OverlaySource.h"

#include "engine/jobs/MeasureJobs.h"
#include "ui/widgets/QtText.h"
#include "view/Overlaying.h"

namespace tb::ui {

OverlaySource::OverlaySource(Engine& engine, OpenArray& below, OpenArray& above)
    : m_below(below), m_above(above), m_copy(engine)
{
    for (const OpenArray* array : {&below, &above})
        connect(array, &OpenArray::summaryChanged, this, &OverlaySource::refresh);
    connect(&above, &OpenArray::contentsChanged, this, &OverlaySource::changed);
    connect(&above, &OpenArray::redefined, this, &OverlaySource::changed);
    above.followSliders(below);
    refresh();
}

std::optional<ArrayId> OverlaySource::id() const
{
    if (!checkOverlay(m_below.descriptor(), m_above.descriptor()))
        return std::nullopt;
    if (m_below.state().device == m_above.state().device)
        return m_above.id();
    const std::optional<ArrayState>& copy = m_copy.state();
    return copy && copy->device == m_below.state().device && copy->descriptor.size() == m_above.descriptor().size() &&
                   copy->descriptor.format == m_above.descriptor().format
               ? std::optional(copy->id)
               : std::nullopt;
}

QString OverlaySource::problem() const
{
    const Result<void> suits = checkOverlay(m_below.descriptor(), m_above.descriptor());
    return suits ? m_whyNoCopy : toQt(suits.error().message());
}

void OverlaySource::refresh()
{
    const std::string& device = m_below.state().device;
    if (device == m_above.state().device || (m_copy.state() && m_copy.state()->device != device)) {
        m_copy.drop();
        m_copiedWrites.reset();
        m_whyNoCopy.clear();
    }
    if (device == m_above.state().device || !m_above.isIdle() ||
        std::exchange(m_copiedWrites, m_above.state().writes) == m_above.state().writes)
        return;
    m_copy.make(m_above.target(), TakeSnapshot(), device, [this](const Result<void>& made) {
        if (!made && made.error().kind == ErrorKind::Cancelled)
            return m_copiedWrites.reset();
        m_whyNoCopy = made ? QString() : toQt(made.error().message());
        Q_EMIT changed();
    });
}

} // namespace tb::ui
