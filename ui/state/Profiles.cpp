#include "ui/state/Profiles.h"

#include "limits/Profiles.h"
#include "ui/widgets/QtText.h"

#include <QSettings>

namespace tb::ui {

Profiles::Profiles() : m_profiles{h100Profile()}, m_files{QString()}
{
    for (const QString& file : QSettings().value("profiles").toStringList())
        std::ignore = open(toPath(file));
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
