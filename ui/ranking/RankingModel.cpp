#include "ui/ranking/RankingModel.h"

#include "base/Csv.h"
#include "measure/Readout.h"
#include "ui/widgets/QtText.h"

#include <QFont>

#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

struct RankingColumn {
    const char* title;
    const char* csvTitle;
    const char* help;
    bool moreIsBetter = false;
};

constexpr std::array<RankingColumn, RankingModel::ColumnCount> kRankingColumns{{
    {"Array", "array", "Click an array to show it"},
    {"Max error", "max_abs", "The largest difference of any value"},
    {"RMSE", "rmse", "The root of the mean squared error"},
    {"PSNR (dB)", "psnr", "The peak signal-to-noise ratio. More is better", true},
    {"SSIM", "ssim", "The structural similarity, over windows of 11x11 texels. 1 is best", true},
    {"Relative MSE", "rel_mse", "The mean of the squared error over the squared reference plus 0.01"},
    {"Not finite", "nonfinite", "The pairs of values with a NaN or an infinity, which SSIM and relative MSE leave out"},
    {"Worst texel", "worst", "Click a place to go there"},
    {"Remark", "remark", "Why there are no figures, or what else sets the arrays apart"},
}};

bool isRankedFigure(int column)
{
    return column >= RankingModel::MaxError && column <= RankingModel::NonFinite;
}

QString rankingRemark(const Comparison& figures)
{
    std::vector<std::string> sentences = figures.mismatches;
    if (figures.isIdentical() && figures.coversEveryLevel)
        sentences.emplace_back("Identical.");
    for (const UncomparedValues& omission : figures.uncompared)
        sentences.push_back(omission.what + '.');
    sentences.push_back(notesText(figures.notes));
    return toQt(join(sentences, " ")).trimmed();
}

} // namespace

RankingModel::Row RankingModel::rowFor(OpenArray& array) const
{
    Row row{array.id(), array.name()};
    Comparisons& comparisons = m_session.comparisons();
    const Comparer* comparer = comparisons.of(&array);
    if (comparer == nullptr)
        return row;
    if (comparer->second() != comparisons.reference()) {
        row.remark = tr("It is being compared with %1 instead.").arg(comparer->secondName());
    } else if (const std::optional<Result<Comparison>>& found = comparer->figures(); !found) {
        row.isPending = true;
    } else if (!*found) {
        row.remark = toQt(found->error().cause);
    } else {
        const Comparison& figures = **found;
        const Similarity similarity = figures.similarity.value_or(Similarity());
        row.numbers[MaxError] = figures.maxAbs;
        row.numbers[Rmse] = figures.rmse;
        row.numbers[Psnr] = figures.psnr();
        row.numbers[Ssim] = similarity.ssim;
        row.numbers[RelativeMse] = similarity.pairs > 0 ? std::optional(similarity.relativeMse) : std::nullopt;
        row.numbers[NonFinite] = static_cast<double>(similarity.nonFinite);
        row.worst = figures.worst;
        if (const std::optional<WorstValue>& worst = figures.worst)
            row.worstPlace = toQt(worst->index ? indexText(*worst->index)
                                               : placeText(array.descriptor(), worst->level, worst->place));
        row.remark = rankingRemark(figures);
    }
    return row;
}

void RankingModel::refresh()
{
    const OpenArray* reference = m_session.comparisons().reference();
    m_referenceName = reference != nullptr ? reference->name() : QString();
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (reference == nullptr || arrayAt(row) == nullptr || arrayAt(row) == reference) {
            beginRemoveRows({}, row, row);
            m_rows.erase(m_rows.begin() + row);
            endRemoveRows();
        }
    }
    for (int listed = 0; reference != nullptr && listed < m_session.arrays().rowCount(); ++listed) {
        OpenArray* array = m_session.arrays().at(listed);
        if (array == reference)
            continue;
        Row fresh = rowFor(*array);
        if (const int row = rowOf(array); row >= 0) {
            m_rows[row] = std::move(fresh);
        } else {
            beginInsertRows({}, rowCount(), rowCount());
            m_rows.push_back(std::move(fresh));
            endInsertRows();
        }
    }
    if (!m_rows.empty())
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    if (isComplete())
        reorder();
}

bool RankingModel::isComplete() const
{
    return std::ranges::none_of(m_rows, &Row::isPending);
}

OpenArray* RankingModel::arrayAt(int row) const
{
    return row >= 0 && row < rowCount() ? m_session.arrays().find(m_rows[row].id) : nullptr;
}

int RankingModel::rowOf(const OpenArray* array) const
{
    const auto found = array != nullptr ? std::ranges::find(m_rows, array->id(), &Row::id) : m_rows.end();
    return found != m_rows.end() ? static_cast<int>(found - m_rows.begin()) : -1;
}

bool RankingModel::hasFigures(int row) const
{
    return m_rows[row].numbers[MaxError].has_value();
}

std::optional<WorstValue> RankingModel::worstAt(int row) const
{
    return row >= 0 && row < rowCount() ? m_rows[row].worst : std::nullopt;
}

std::string RankingModel::asCsv() const
{
    std::vector<std::string> cells;
    std::ranges::transform(kRankingColumns, std::back_inserter(cells), &RankingColumn::csvTitle);
    cells.insert(cells.begin() + 1, "reference");
    std::string text = join(cells, ",") + '\n';
    for (const Row& row : m_rows) {
        cells = {csvText(row.name.toStdString()), csvText(m_referenceName.toStdString())};
        for (int column = MaxError; column <= NonFinite; ++column) {
            const std::optional<double>& number = row.numbers[column];
            cells.push_back(number ? csvNumber(*number) : "");
        }
        cells.push_back(csvText(row.worstPlace.toStdString()));
        cells.push_back(csvText(row.remark.toStdString()));
        text += join(cells, ",") + '\n';
    }
    return text;
}

int RankingModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RankingModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QString RankingModel::textOf(const Row& row, int column)
{
    if (column == Name)
        return row.name;
    if (column == Worst)
        return row.worstPlace;
    if (column == (row.numbers[MaxError] ? Remark : MaxError))
        return row.isPending ? tr("Comparing…") : row.remark;
    const std::optional<double>& number = row.numbers[column];
    if (!number)
        return row.numbers[MaxError] ? tr("none") : QString();
    if (std::isinf(*number))
        return *number > 0 ? QStringLiteral("∞") : QStringLiteral("-∞");
    switch (column) {
    case Psnr: return QString::number(*number, 'f', 2);
    // Only equal arrays get a plain 1.
    case Ssim: return QString::number(*number < 1 ? std::min(*number, 0.9999) : 1, 'f', 4);
    case NonFinite: return QString::number(*number, 'f', 0);
    default: return QString::number(*number, 'g', 4);
    }
}

bool RankingModel::isBest(const Row& row, int column) const
{
    const std::optional<double>& own = row.numbers[column];
    if (!own || column == NonFinite || !isComplete())
        return false;
    const double sign = kRankingColumns[column].moreIsBetter ? 1 : -1;
    bool beatsAnother = false;
    for (const Row& other : m_rows) {
        const double lead = sign * (*own - other.numbers[column].value_or(*own));
        if (lead < 0)
            return false;
        beatsAnother = beatsAnother || lead > 0;
    }
    return beatsAnother;
}

QVariant RankingModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = m_rows[index.row()];
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole: return textOf(row, column);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (isRankedFigure(column) && row.numbers[MaxError] ? Qt::AlignRight : Qt::AlignLeft))
            .toInt();
    case Qt::FontRole: {
        QFont font;
        font.setBold(isBest(row, column));
        font.setUnderline(column == Worst);
        return font;
    }
    case Qt::ForegroundRole:
        if (column == NonFinite && row.numbers[column].value_or(0) > 0)
            return severityColor(Severity::Warning);
        return column == Worst ? severityColor(Severity::Note) : QVariant();
    case Qt::ToolTipRole:
        if (const std::optional<double>& number = row.numbers[column])
            return toQt(csvNumber(*number));
        if (column == Worst && row.worst)
            return tr("Go to the worst texel");
        if (column == Ssim && row.numbers[MaxError])
            return tr("SSIM needs a window of 11x11 finite values");
        return textOf(row, column).isEmpty() ? QVariant() : asPlainTooltip(textOf(row, column));
    default: return {};
    }
}

QVariant RankingModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount)
        return QAbstractTableModel::headerData(section, orientation, role);
    const RankingColumn& column = kRankingColumns[section];
    switch (role) {
    case Qt::DisplayRole: return tr(column.title);
    case Qt::ToolTipRole: return tr(column.help);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (isRankedFigure(section) ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case Qt::InitialSortOrderRole:
        return static_cast<int>(column.moreIsBetter ? Qt::DescendingOrder : Qt::AscendingOrder);
    default: return {};
    }
}

void RankingModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= ColumnCount)
        return;
    m_sortColumn = column;
    m_sortOrder = order;
    reorder();
}

void RankingModel::reorder()
{
    const bool rises = m_sortOrder == Qt::AscendingOrder;
    const auto comesFirst = [&](const Row& a, const Row& b) {
        if (!isRankedFigure(m_sortColumn))
            return naturalLess(textOf(rises ? a : b, m_sortColumn).toStdString(),
                               textOf(rises ? b : a, m_sortColumn).toStdString());
        const double x = a.numbers[m_sortColumn].value_or(NAN);
        const double y = b.numbers[m_sortColumn].value_or(NAN);
        if (std::isnan(x) || std::isnan(y))
            return !std::isnan(x);
        if (x != y || std::isfinite(x))
            return rises ? x < y : x > y;
        // One NaN in the reference puts every array infinitely far from it.
        const double ofA = a.numbers[RelativeMse].value_or(INFINITY);
        const double ofB = b.numbers[RelativeMse].value_or(INFINITY);
        return rises != kRankingColumns[m_sortColumn].moreIsBetter ? ofA < ofB : ofA > ofB;
    };
    if (std::ranges::is_sorted(m_rows, comesFirst))
        return;
    Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<Row> before = m_rows;
    std::ranges::stable_sort(m_rows, comesFirst);
    for (const QModelIndex& held : persistentIndexList()) {
        const auto row = std::ranges::find(m_rows, before[held.row()].id, &Row::id) - m_rows.begin();
        changePersistentIndex(held, index(static_cast<int>(row), held.column()));
    }
    Q_EMIT layoutChanged({}, VerticalSortHint);
}

} // namespace tb::ui
