#pragma once

#include "ui/state/OpenArray.h"

namespace tb::ui {

/// Copy and paste. Within the window texels travel exactly; other programs get, and give, an 8-bit picture.
class TexelClipboard : public QObject {
    Q_OBJECT

public:
    TexelClipboard(Jobs& jobs, std::shared_ptr<SpillStore> store) : m_jobs(jobs), m_store(std::move(store)) {}

    /// The selection, or else the chosen image.
    void copy(const OpenArray& array);
    /// Fails where the system's clipboard holds neither our texels nor a picture.
    Result<Snapshot> contents() const;
    /// Into the chosen image: at the selection or the pin, unless the texels cover all of it.
    void paste(OpenArray& array) const;

private:
    Jobs& m_jobs;
    std::shared_ptr<SpillStore> m_store;
    Snapshot m_clip;
    QByteArray m_token; ///< On the system's clipboard for as long as that still stands for `m_clip`.
};

} // namespace tb::ui
