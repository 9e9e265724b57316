#include "ui/models/OpenArray.h"

#include "ui/widgets/QtText.h"
#include "workflows/view/Composition.h"

namespace tb::ui {

OpenArray::OpenArray(QString name, Texture texture, Recipe source, DeviceWorker& worker, Jobs& jobs)
    : m_name(std::move(name)), m_texture(std::move(texture)), m_source(std::move(source)), m_worker(worker),
      m_jobs(jobs), m_view(defaultView(descriptor()))
{
    refreshThumbnail();
}

OpenArray::~OpenArray()
{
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
    if (std::exchange(m_view, view) != view)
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
    refreshThumbnail();
    Q_EMIT contentsChanged();
    Q_EMIT summaryChanged();
}

void OpenArray::markSaved()
{
    m_modified = false;
    Q_EMIT summaryChanged();
}

void OpenArray::refreshThumbnail()
{
    const Scene scene = compose(descriptor(), m_texture.tags, defaultView(descriptor()), {128, 96}).scene;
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
