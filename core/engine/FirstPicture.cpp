#include "engine/FirstPicture.h"

#include "view/AutoRange.h"
#include "view/Drawing.h"

#include <algorithm>

namespace tb {

void FirstPicture::noteLoaded(const Texture& texture, const Region& region)
{
    if (!m_toned || region.z < m_toned->z) {
        m_toned = region;
        m_toned->size.depth = 1;
    }
    m_isDrawn = m_isDrawn && region.z != m_toned->z;
    if (m_isDrawn || m_sinceDrawn.seconds() < 0.2 || isOneDimensional(texture.descriptor().shape()))
        return;
    // The load goes on without its picture, and meets a lasting failure by itself.
    std::ignore = draw(texture);
    m_isDrawn = true;
    m_sinceDrawn = {};
}

Result<void> FirstPicture::draw(const Texture& texture)
{
    // Apart from the job's, whose fraction is that of the load.
    Progress unwatched;
    const Descriptor& descriptor = texture.descriptor();
    ViewSettings view = TB_TRY(openingView(texture, *m_toned, m_context.device, unwatched));
    view.mode = ViewMode::Image;
    chooseImageOf(descriptor, {0, {0, 0, static_cast<int>(m_toned->z)}}, view);

    constexpr size_t kLongestSide = 1280;
    const Extent size = descriptor.size();
    const auto scaled = [&](size_t side) {
        return static_cast<int>(std::max<size_t>(side * kLongestSide / std::max(size.width, size.height), 1));
    };
    const Composition composition = compose(descriptor, texture.tags, view, {scaled(size.width), scaled(size.height)});
    const Frame frame = TB_TRY(m_context.device.draw(*texture.array, composition.scene));
    m_context.report(PartlyLoaded{m_name, frame});
    return {};
}

} // namespace tb
