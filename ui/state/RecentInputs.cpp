#include "ui/state/RecentInputs.h"

#include "ui/widgets/QtText.h"

#include <QSettings>

namespace tb::ui {

std::vector<std::vector<Path>> recentInputs()
{
    std::vector<std::vector<Path>> entries;
    for (const QVariant& entry : QSettings().value("recent").toMap()) {
        if (const QStringList names = entry.toStringList(); !names.isEmpty())
            std::ranges::transform(names, std::back_inserter(entries.emplace_back()), toPath);
    }
    return entries;
}

void addRecentInputs(const std::vector<Path>& inputs)
{
    std::vector<Path> added;
    std::ranges::transform(inputs, std::back_inserter(added), absolutePath);
    std::vector<std::vector<Path>> entries = recentInputs();
    std::erase(entries, added);
    entries.insert(entries.begin(), added);
    // Keyed by one digit each, because QSettings flattens a list that holds one list.
    QVariantMap stored;
    for (size_t index = 0; index < std::min<size_t>(entries.size(), 10); ++index) {
        QStringList names;
        std::ranges::transform(entries[index], std::back_inserter(names), fromPath);
        stored[QString::number(index)] = names;
    }
    QSettings().setValue("recent", stored);
}

void clearRecentInputs()
{
    QSettings().remove("recent");
}

} // namespace tb::ui
