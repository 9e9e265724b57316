#pragma once

#include "measure/Readout.h"
#include "ui/state/Session.h"

#include <QAbstractTableModel>
#include <QCoreApplication>

namespace tb::ui {

/// The texels of the current array's selection, or else of its chosen image, to read and to type into. It fetches only
/// those that a view asks for.
class TexelTableModel : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(TexelTableModel)

public:
    explicit TexelTableModel(Session& session, QObject* parent = nullptr);

    PickedTexel texelAt(const QModelIndex& index) const;
    /// Invalid for a texel outside the table.
    QModelIndex indexOf(const PickedTexel& texel) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    void refresh();
    void fetchAround(const QModelIndex& index);
    void announceChange();

    Session& m_session;
    std::optional<Region> m_region;
    /// Stale texels are shown until the new ones arrive, so that the table does not flicker.
    std::optional<TexelPatch> m_patch;
    std::pair<ArrayId, size_t> m_array; ///< With the count of its replacements.
    size_t m_writes = 0;
    bool m_isStale = true;
    bool m_isFetching = false;
};

} // namespace tb::ui
