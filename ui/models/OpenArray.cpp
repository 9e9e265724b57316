#include "ui/models/OpenArray.h"

#include "ui/widgets/QtText.h"
#include "workflows/Statistics.h"
#include "workflows/view/Composition.h"

namespace tb::ui {

OpenArray::OpenArray(QString name, Texture texture, Recipe source, DeviceWorker& worker, Jobs& jobs)
    : m_name(std::move(name)), m_texture(std::move(texture)), m_source(std::move(source)), m_worker(worker),
      m_jobs(jobs), m_view(defaultView(descriptor(), m_texture.tags))
{
    refreshThumbnail();
    refreshAutoRange();
}

OpenArray::~OpenArray()
{
    if (m_measuring)
        m_measuring->cancel();
    m_jobs.attempt(
        m_worker, {}, nullptr,
        [held = std::make_shared<Texture>(std::move(m_texture))](Device&, Progress&) {
            *held = {};
            return Result<void>();
        },
        [](const Result<void>&) {});
}

void OpenArray::setView(const ViewSettings& view)
{
    const ViewSettings before = std::exchange(m_view, view);
    if (view.autoRange && !before.autoRange)
        refreshAutoRange();
    if (before != view)
        Q_EMIT viewChanged();
}

void OpenArray::changeView(const std::function<void(ViewSettings&)>& change)
{
    ViewSettings view = m_view;
    change(view);
    setView(view);
}

void OpenArray::markEdited()
{
    m_modified = true;
    ++m_revision;
    refreshThumbnail();
    refreshAutoRange();
    Q_EMIT contentsChanged();
    Q_EMIT summaryChanged();
}

void OpenArray::markSaved()
{
    m_modified = false;
    Q_EMIT summaryChanged();
}

void OpenArray::refreshAutoRange()
{
    if (!m_view.autoRange)
        return;
    if (m_measuring)
        m_measuring->cancel();
    m_measuring = m_jobs.attempt(m_worker, {}, this, std::bind_front(findAutoRange, m_texture),
                                 [this](const Result<std::optional<ValueRange>>& range) {
                                     if (!range || !m_view.autoRange)
                                         return;
                                     m_autoRange = *range;
                                     changeView([&](ViewSettings& view) { view.range = *range; });
                                     refreshThumbnail();
                                 });
}

void OpenArray::refreshThumbnail()
{
    ViewSettings view = defaultView(descriptor(), m_texture.tags);
    view.range = view.autoRange ? m_autoRange : std::nullopt;
    const Scene scene = compose(descriptor(), m_texture.tags, view, {128, 96}).scene;
    m_jobs.request(
        m_worker, this, this,
        [texture = m_texture, scene](Device& device) {
            return device.draw(*texture.array, scene).map([](const Frame& frame) { return toImage(frame).copy(); });
        },
        [this](const Result<QImage>& image) {
            m_thumbnail = image.value_or(QImage());
            Q_EMIT summaryChanged();
        });
}

} // namespace tb::ui
