#pragma once

#include "ui/state/Session.h"

#include <QAbstractTableModel>

namespace tb::ui {

/// A row for each open array but the reference, with its figures against that. The rows keep their places until the
/// figures of all are known. Those that have none come last in either order.
class RankingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, MaxError, Rmse, Psnr, Ssim, RelativeMse, NonFinite, Worst, Remark, ColumnCount };

    RankingModel(Session& session, QObject* parent) : QAbstractTableModel(parent), m_session(session) {}

    /// Takes the arrays and figures as they are now, and begins the comparisons that are missing.
    void refresh();
    bool isComplete() const;
    /// Null for one that has been closed since.
    OpenArray* arrayAt(int row) const;
    /// -1 for one that is not listed.
    int rowOf(const OpenArray* array) const;
    /// A row without them says why in the place of the first.
    bool hasFigures(int row) const;
    std::optional<WorstValue> worstAt(int row) const;
    /// In the order shown, with every digit.
    std::string asCsv() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Row {
        ArrayId id{};
        QString name;
        std::array<std::optional<double>, ColumnCount> numbers;
        std::optional<WorstValue> worst;
        QString worstPlace;
        QString remark;
        bool isPending = false;
    };

    Row rowFor(OpenArray& array) const;
    static QString textOf(const Row& row, int column);
    /// True where no other row has a better figure, and some other has a worse one.
    bool isBest(const Row& row, int column) const;
    void reorder();

    Session& m_session;
    std::vector<Row> m_rows;
    QString m_referenceName;
    int m_sortColumn = Rmse;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace tb::ui
