#include "ui/state/DistinctNames.h"

#include "ui/widgets/QtText.h"

#include <QHash>
#include <QSet>

namespace tb::ui {
namespace {

/// The shortest end of `folder` that none of the other `folders` has.
QString distinctEnd(const QString& folder, const QSet<QString>& folders)
{
    for (int parts = 1; parts <= folder.count('/'); ++parts) {
        QString end = folder.section('/', -parts);
        if (std::ranges::none_of(folders,
                                 [&](const QString& other) { return other != folder && other.endsWith('/' + end); }))
            return end;
    }
    return folder;
}

} // namespace

QStringList distinctNames(const std::vector<NameAndFolder>& named)
{
    QHash<QString, QSet<QString>> foldersByName;
    for (const NameAndFolder& each : named)
        foldersByName[each.name].insert(fromPath(each.folder));

    QStringList names;
    QSet<QString> taken;
    for (const NameAndFolder& each : named) {
        const QSet<QString>& folders = foldersByName[each.name];
        const QString stem = folders.size() > 1 && !each.folder.empty()
                                 ? each.name + " (" + distinctEnd(fromPath(each.folder), folders) + ')'
                                 : each.name;
        QString name = stem;
        for (int number = 2; taken.contains(name); ++number)
            name = stem + " (" + QString::number(number) + ')';
        taken.insert(name);
        names << name;
    }
    return names;
}

} // namespace tb::ui
