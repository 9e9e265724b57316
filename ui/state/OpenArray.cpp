#include "ui/state/OpenArray.h"

#include "import/ArraySource.h"
#include "ui/widgets/QtText.h"
#include "view/Tones.h"

#include "import/Recipe.h"
#include <algorithm>

namespace tb::ui {
namespace {

QString whiteValueOf(Format format)
{
    return QString::number(typeRange(format).white, 'f', 0);
}

} // namespace

OpenArray::OpenArray(QString name, std::unique_ptr<EditQueue> edits, Recipe source, const ViewSettings& view,
                     Jobs& jobs)
    : m_name(std::move(name)), m_edits(std::move(edits)), m_source(std::move(source)), m_jobs(jobs), m_view(view),
      m_thumbnailView(view), m_brushValue(whiteValueOf(descriptor().format)), m_savedFiles(inputsOf(m_source.origin()))
{
    connect(m_edits.get(), &EditQueue::queued, this, [this] {
        cancelMeasuring();
        Q_EMIT summaryChanged();
    });
    connect(m_edits.get(), &EditQueue::ended, this, &OpenArray::adoptEdit);
    refreshThumbnail();
}

OpenArray::~OpenArray()
{
    cancelMeasuring();
}

void OpenArray::cancelMeasuring()
{
    for (const std::weak_ptr<Progress>& job : std::exchange(m_measuring, {})) {
        if (const auto progress = job.lock())
            progress->cancel();
    }
}

void OpenArray::setView(ViewSettings view)
{
    // Through the sampler it is the call that chooses a level, so choosing one changes the call.
    if (FetchCall& call = view.sampling.method.call; view.throughSampler && view.level != m_view.level) {
        call = call == FetchCall::Surface ? call : FetchCall::Lod;
        view.point.lod = static_cast<float>(view.level);
    }
    const ViewSettings before = std::exchange(m_view, fittedTo(descriptor(), view));
    if (m_view.autoRange && !before.autoRange)
        refreshAutoRange();
    if (before != m_view) {
        keepMarkersInView(before);
        Q_EMIT viewChanged();
    }
}

void OpenArray::changeView(const std::function<void(ViewSettings&)>& change)
{
    ViewSettings view = m_view;
    change(view);
    setView(view);
}

Region OpenArray::shownRegion() const
{
    return wholeImages(descriptor(), m_view.level, shownImage(descriptor(), m_view));
}

void OpenArray::keepMarkersInView(const ViewSettings& before)
{
    const Region image = shownRegion();
    if (image.level == before.level && image.z == shownImage(descriptor(), before))
        return;
    if (m_pin) {
        const auto scaled = [&](int place, size_t length) {
            return std::min((static_cast<size_t>(place) << m_pin->level) >> image.level, length - 1);
        };
        m_pin = {image.level, forKernels({scaled(m_pin->place.x, image.size.width),
                                          scaled(m_pin->place.y, image.size.height), image.z})};
    }
    if (m_selection && m_selection->level != image.level)
        m_selection.reset();
    else if (m_selection && m_selection->size.depth == 1)
        m_selection->z = image.z;
    Q_EMIT markersChanged();
}

void OpenArray::setPin(const std::optional<PickedTexel>& pin)
{
    if (pin)
        changeView([&](ViewSettings& view) { chooseImageOf(descriptor(), *pin, view); });
    if (std::exchange(m_pin, pin) != pin)
        Q_EMIT markersChanged();
}

void OpenArray::setSelection(const std::optional<Region>& selection)
{
    if (selection && m_view.mode != ViewMode::Slices)
        changeView([&](ViewSettings& view) {
            chooseImageOf(descriptor(), {selection->level, forKernels({selection->x, selection->y, selection->z})},
                          view);
        });
    if (std::exchange(m_selection, selection) != selection)
        Q_EMIT markersChanged();
}

void OpenArray::setSeams(std::optional<SeamReport> seams)
{
    m_seams = std::move(seams);
    Q_EMIT markersChanged();
}

void OpenArray::setFetch(std::optional<FetchExplanation> fetch)
{
    m_fetch = std::move(fetch);
    Q_EMIT markersChanged();
}

void OpenArray::setBrushValue(const QString& value)
{
    m_brushValue = value;
    Q_EMIT markersChanged();
}

void OpenArray::setStroking(bool stroking)
{
    if (std::exchange(m_stroking, stroking) && !stroking)
        settle();
}

void OpenArray::markSaved(size_t version, std::vector<Path> files)
{
    m_savedVersion = version;
    m_savedFiles = std::move(files);
    Q_EMIT summaryChanged();
}

void OpenArray::noteOverwritten(const std::vector<Path>& files)
{
    const auto isSame = [](const Path& a, const Path& b) {
        std::error_code ignored;
        return absolute(a, ignored).lexically_normal() == absolute(b, ignored).lexically_normal();
    };
    if (std::ranges::find_first_of(files, m_savedFiles, isSame) == files.end())
        return;
    markSaved(kNoVersion, {});
    Q_EMIT changedFromOutside();
}

void OpenArray::setSource(QString name, Recipe source, size_t version)
{
    m_name = std::move(name);
    m_source = std::move(source);
    m_sourceVersion = version;
    Q_EMIT sourceChanged();
    markSaved(version, inputsOf(m_source.origin()));
}

void OpenArray::adoptEdit(const DocumentState& before)
{
    m_seams.reset();
    if (before.texture.array != texture().array) {
        const Descriptor& old = before.texture.descriptor();
        if (old.levelExtent(0) != descriptor().levelExtent(0) || old.levelCount() != descriptor().levelCount()) {
            m_pin.reset();
            m_selection.reset();
        }
        m_view.fit = m_view.fit || old.size() != descriptor().size();
        if (old.shape() != descriptor().shape())
            m_view.mode = defaultView(descriptor()).mode;
        if (typeRange(old.format) != typeRange(descriptor().format)) {
            m_view.autoRange = m_view.autoRange || texel::isInteger(old.format.encoding()) ||
                               texel::isInteger(descriptor().format.encoding());
            m_view.range.reset();
        }
        if (old.format.decoded() != descriptor().format.decoded())
            m_brushValue = whiteValueOf(descriptor().format);
        m_fetch.reset();
        m_view = fittedTo(descriptor(), withSamplingFor(descriptor(), old, m_view));
        Q_EMIT redefined();
        Q_EMIT markersChanged();
    }
    Q_EMIT contentsChanged();
    settle();
}

void OpenArray::noteOutsideWrite()
{
    m_savedVersion = m_sourceVersion = kNoVersion;
    Q_EMIT changedFromOutside();
    Q_EMIT contentsChanged();
    settle();
}

void OpenArray::settle()
{
    if (m_stroking || !m_edits->isIdle())
        return;
    ++m_revision;
    refreshThumbnail();
    refreshAutoRange();
    Q_EMIT settled();
    Q_EMIT summaryChanged();
}

void OpenArray::refreshAutoRange()
{
    if (!m_view.autoRange)
        return;
    measure(this, std::bind_front(findAutoRange, texture()), [this](const Result<std::optional<ValueRange>>& range) {
        if (!range || !m_view.autoRange)
            return;
        changeView([&](ViewSettings& view) { view.range = *range; });
        m_thumbnailView.range = *range;
        refreshThumbnail();
    });
}

void OpenArray::refreshThumbnail()
{
    ViewSettings view = defaultView(descriptor());
    view.mode = view.mode == ViewMode::Curve ? ViewMode::Image : view.mode;
    view.range = m_view.range ? m_thumbnailView.range : std::nullopt;
    view.channels = m_thumbnailView.channels;
    const Scene scene = compose(descriptor(), texture().tags, view, {128, 96}).scene;
    m_jobs.request(
        worker(), this, this,
        [texture = texture(), scene](Device& device) {
            return device.draw(*texture.array, scene).map([](const Frame& frame) { return toImage(frame).copy(); });
        },
        [this](const Result<QImage>& image) {
            m_thumbnail = image.value_or(QImage());
            Q_EMIT summaryChanged();
        });
}

} // namespace tb::ui
