#pragma once

#include "io/InputFile.h"
#include "model/Limits.h"

#include <QObject>

namespace tb::ui {

/// The built-in device profiles, and the files that the user has opened or saved, in this start or an earlier one.
class Profiles : public QObject {
    Q_OBJECT

public:
    /// Own are the recorded H100 and the files. The others are published.
    enum class Group : std::uint8_t { Own, Cards, Capabilities };

    /// A remembered file that cannot be read now is left out, but not forgotten.
    Profiles();

    /// Entries keep their place.
    const std::vector<Limits>& all() const { return m_profiles; }
    /// In the order in which to offer them.
    std::vector<size_t> placesOf(Group group) const;
    /// Returns its place.
    Result<size_t> open(const Path& path);

Q_SIGNALS:
    void changed();

private:
    std::vector<Limits> m_profiles;
    QStringList m_files; ///< For each profile; empty for a built-in one.
};

} // namespace tb::ui
