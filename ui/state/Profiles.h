#pragma once

#include "io/InputFile.h"
#include "model/Limits.h"

#include <QObject>

namespace tb::ui {

/// The built-in device profile, and the files that the user has opened or saved, in this start or an earlier one.
class Profiles : public QObject {
    Q_OBJECT

public:
    /// A remembered file that cannot be read now is left out, but not forgotten.
    Profiles();

    /// Entries keep their place.
    const std::vector<Limits>& all() const { return m_profiles; }
    /// Returns its place.
    Result<size_t> open(const Path& path);

Q_SIGNALS:
    void changed();

private:
    std::vector<Limits> m_profiles;
    QStringList m_files; ///< For each profile.
};

} // namespace tb::ui
