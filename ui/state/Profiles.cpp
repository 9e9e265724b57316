#include "ui/state/Profiles.h"

#include "base/Text.h"
#include "limits/Profiles.h"
#include "model/Profile.h"
#include "model/PublishedProfiles.h"
#include "ui/widgets/QtText.h"

#include <QSettings>

#include <algorithm>

namespace tb::ui {

Profiles::Profiles() : m_profiles{h100Profile()}
{
    m_profiles.insert(m_profiles.end(), publishedProfiles().begin(), publishedProfiles().end());
    m_files.resize(std::ssize(m_profiles));
    for (const QString& file : QSettings().value("profiles").toStringList())
        std::ignore = open(toPath(file));
}

std::vector<size_t> Profiles::placesOf(Group group) const
{
    std::vector<size_t> places;
    for (size_t place = 0; place < m_profiles.size(); ++place) {
        const Limits& profile = m_profiles[place];
        const bool isOwn = !profile.isPublished || !m_files[static_cast<qsizetype>(place)].isEmpty();
        if (group == (isOwn ? Group::Own : (isCard(profile) ? Group::Cards : Group::Capabilities)))
            places.push_back(place);
    }
    if (group == Group::Cards)
        std::ranges::sort(places, naturalLess,
                          [this](size_t place) { return std::string_view(m_profiles[place].name); });
    return places;
}

Result<size_t> Profiles::open(const Path& path)
{
    const QString file = fromPath(absolutePath(path));
    const Limits limits = TB_TRY(readProfile(toPath(file).string()));
    if (!m_files.contains(file)) {
        m_files << file;
        m_profiles.emplace_back();
    }
    const auto place = static_cast<size_t>(m_files.indexOf(file));
    m_profiles[place] = limits;
    QSettings settings;
    if (const QStringList remembered = settings.value("profiles").toStringList(); !remembered.contains(file))
        settings.setValue("profiles", remembered + QStringList{file});
    Q_EMIT changed();
    return place;
}

} // namespace tb::ui
