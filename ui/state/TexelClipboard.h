#pragma once

#include "ui/state/Pane.h"

#include <QCoreApplication>

namespace tb::ui {

/// Copy and paste. Within the window texels travel exactly; other programs get, and give, an 8-bit picture.
class TexelClipboard {
    Q_DECLARE_TR_FUNCTIONS(TexelClipboard)

public:
    TexelClipboard(Session& session, std::shared_ptr<SpillStore> store) : m_session(session), m_store(std::move(store))
    {
    }

    /// The selection, or else the chosen image.
    void copy(const Pane& pane);
    /// Fails where the system's clipboard holds neither our texels nor a picture.
    Result<Snapshot> contents() const;
    /// Into the chosen image: at the selection or the pin, unless the texels cover all of it.
    void paste(const Pane& pane) const;

private:
    Session& m_session;
    std::shared_ptr<SpillStore> m_store;
    Snapshot m_clip;
    QByteArray m_token; ///< On the system's clipboard for as long as that still stands for `m_clip`.
};

} // namespace tb::ui
