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

    /// The selection. Without one it is the cube in a view of a whole cube, and else the chosen image. Cubes, faces and
    /// layers take their mip levels along.
    void copy(const Pane& pane);
    /// Fails where the system's clipboard holds neither our texels nor a picture.
    Result<Snapshot> contents() const;
    /// A cube replaces the one that is shown whole. Anything else goes into the chosen image: at the selection or the
    /// pin, unless the texels cover all of it. Returns false, and does nothing, where the user has to say how a cube,
    /// a layer or a picture of a cube is to fit.
    [[nodiscard]] bool paste(const Pane& pane) const;

private:
    bool holdsOurTexels() const;

    Session& m_session;
    std::shared_ptr<SpillStore> m_store;
    Snapshot m_clip;
    bool m_isWholeLayer = false;
    QByteArray m_token; ///< On the system's clipboard for as long as that still stands for `m_clip`.
};

} // namespace tb::ui
