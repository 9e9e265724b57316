#include "ui/sampler/FetchReport.h"

#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"
#include "view/FetchMarks.h"

#include <QHeaderView>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

QTreeWidget* fetchTable(const char* name, const QString& title, const QStringList& columns)
{
    auto* table = named(new QTreeWidget, name, title);
    table->setHeaderLabels(columns);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setIconSize({8, 8});
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->header()->setMinimumSectionSize(16);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    return table;
}

QTreeWidgetItem* addFetchRow(QTreeWidget* table, const QStringList& cells)
{
    auto* item = new QTreeWidgetItem(table, cells);
    for (int column = 0; column < cells.size(); ++column)
        item->setToolTip(column, cells[column]);
    return item;
}

void fitToRows(QTreeWidget* table)
{
    constexpr int kMostRows = 8;
    table->setFixedHeight(table->header()->sizeHint().height() + 2 * table->frameWidth() +
                          table->sizeHintForRow(0) * std::min(table->topLevelItemCount(), kMostRows));
}

QString channelsText(const texel::Double4& value, int channels, int digits)
{
    QStringList numbers;
    for (int c = 0; c < channels; ++c)
        numbers << QString::number(value[c], 'g', digits);
    // Four would not fit beside each other.
    return channels > 2 ? numbers.mid(0, 2).join(' ') + '\n' + numbers.mid(2).join(' ') : numbers.join(' ');
}

/// "3, 4 on +Z" above "cube 0, mip 0".
QString onTwoLines(QString place)
{
    static const QRegularExpression kBreak(", (?=[a-z])");
    const qsizetype at = place.indexOf(kBreak);
    return at < 0 ? place : place.replace(at, 2, '\n');
}

} // namespace

FetchReport::FetchReport()
    : m_values(fetchTable("fetchValues", tr("Returned values"), {"", tr("Returned"), tr("Exact"), tr("Error")})),
      m_texels(fetchTable("fetchTexels", tr("Touched texels"), {tr("Weight"), tr("Texel"), tr("Value")}))
{
    m_values->headerItem()->setToolTip(2, tr("The same fetch with no rounding of coordinates, weights or values"));
    m_texels->header()->setStretchLastSection(false);
    m_texels->header()->setSectionResizeMode(2, QHeaderView::Stretch);
    m_call->setFont(numberFont());
    m_call->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_summary->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_values, m_texels, m_call, m_caveat, m_summary})
        layout->addWidget(widget);
}

void FetchReport::showFetch(const FetchExplanation& fetch, bool emulated)
{
    const bool gathers = fetch.sampling.method.call == FetchCall::Gather;
    m_values->clear();
    for (int c = 0; c < fetch.channels; ++c) {
        const double error = fetch.value[c] == fetch.exact[c] ? 0 : fetch.value[c] - fetch.exact[c];
        const auto text = [&](double number) { return QString::number(number, 'g', fetch.integers ? 10 : 6); };
        QTreeWidgetItem* item = addFetchRow(m_values, {QString(QChar("xyzw"[c])), text(fetch.value[c]),
                                                       text(fetch.exact[c]), QString::number(error, 'g', 2)});
        item->setToolTip(1, toQt(fetch.numberText(fetch.value[c])));
        item->setToolTip(2, QString::number(fetch.exact[c], 'g', 15));
    }

    m_texels->clear();
    m_texels->headerItem()->setText(0, gathers ? tr("Part") : tr("Weight"));
    const int channels = fetch.viewed.format.channels();
    for (const auto& [tap, place, value, block] : fetch.texels) {
        const QString part = QStringLiteral(".%1").arg(QChar("xyzw"[m_texels->topLevelItemCount() % 4]));
        QTreeWidgetItem* item =
            addFetchRow(m_texels, {gathers ? part : toQt(weightText(tap.weight)),
                                   channels > 2 ? onTwoLines(toQt(place)) : toQt(place),
                                   channelsText(value, channels, fetch.integers ? 10 : (channels > 1 ? 4 : 6))});
        item->setToolTip(2, channelsText(value, channels, 9));
        item->setData(0, Qt::DecorationRole,
                      QColor::fromRgba(kTapColors[tap.level == fetch.texels.front().tap.level ? 0 : 1]));
    }
    fitToRows(m_values);
    fitToRows(m_texels);

    QStringList summary;
    if (fetch.viewed.levelCount() > 1)
        summary << tr("LOD %1.").arg(fetch.lod, 0, 'g', 4);
    if (fetch.probes > 1)
        summary << tr("%1 anisotropic probes.").arg(fetch.probes);
    summary << (emulated ? tr("From the model of an H100.") : tr("Returned by the GPU; weights from the model."));
    m_summary->setText(summary.join(' '));
    showInColor(m_caveat, toQt(fetch.caveat), Severity::Warning);
    m_call->setText(toQt(fetch.call));
}

} // namespace tb::ui
