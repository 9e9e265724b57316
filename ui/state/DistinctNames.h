#pragma once

#include <QStringList>
#include <filesystem>
#include <vector>

namespace tb::ui {

struct NameAndFolder {
    QString name;
    std::filesystem::path folder; ///< Empty for what comes from no file.

    bool operator==(const NameAndFolder&) const = default;
};

/// The names, with something added to those that are equal: as much of the folder as tells them apart, as in
/// "sky.png (day)", or else a number.
QStringList distinctNames(const std::vector<NameAndFolder>& named);

} // namespace tb::ui
