#include "ui/canvas/PaneValues.h"

#include "engine/jobs/ViewJobs.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// Drops the codes in brackets, and rounds fractions, until the line fits, since a channel that is cut off tells
/// nothing.
QString fittedValues(const QLabel& label, const QString& prefix, const QStringList& values)
{
    QString text = prefix + values.join(", ");
    for (int digits = 6; digits >= 3 && label.fontMetrics().horizontalAdvance(text) > label.width(); --digits) {
        QStringList rounded = values;
        for (QString& value : rounded) {
            value = value.section(" (", 0, 0);
            bool isNumber = false;
            if (const double number = value.toDouble(&isNumber); isNumber && value.contains('.'))
                value = QString::number(number, 'g', digits);
        }
        text = prefix + rounded.join(", ");
    }
    return text;
}

} // namespace

void readShownValues(Session& session, const Canvas& canvas, const PickedTexel& texel, QObject* receiver,
                     const std::function<void(const QStringList&)>& done)
{
    const JobTarget& sources = canvas.shownSources();
    if (sources.arrays.empty())
        return done({});
    if (const Layer& layer = canvas.shown().layer(); layer.difference) {
        return session.engine().peek(sources, ReadError{layer, texel}, receiver, [done](const Result<float>& error) {
            done(error ? QStringList{QString::number(*error, 'g', 7).replace("nan", "NaN")} : QStringList());
        });
    }
    session.engine().peek({{sources.arrays.front()}}, ReadTexel{texel}, receiver,
                          [done](const Result<TexelReadout>& readout) {
                              QStringList texts;
                              if (readout)
                                  std::ranges::transform(readout->values, std::back_inserter(texts),
                                                         [](const std::string& value) { return toQt(value); });
                              done(texts);
                          });
}

PaneValues::PaneValues(Session& session, CanvasGrid& canvases, QWidget* parent)
    : QWidget(parent), m_session(session), m_canvases(canvases)
{
    for (size_t index = 0; index < kMostPanes; ++index) {
        QLabel* label =
            m_labels.emplace_back(new ElidedLabel(qPrintable(QStringLiteral("paneValue%1").arg(index + 1))));
        label->setParent(this);
        label->setFont(numberFont());
    }
}

int PaneValues::reservedHeight() const
{
    const size_t count = m_session.panes().all().size();
    return count < 2 ? 0 : (count > 3 ? 2 : 1) * (m_labels.front()->fontMetrics().height() + 1) + 3;
}

void PaneValues::arrange()
{
    const int count = static_cast<int>(m_session.panes().all().size());
    const int columns = count > 3 ? (count + 1) / 2 : std::max(count, 1);
    // The tools stand to the left of the panes.
    const int left = std::max(width() - m_canvases.width(), 0) + 6;
    const QSize cell((width() - left + 6) / columns, m_labels.front()->fontMetrics().height() + 1);
    for (int index = 0; index < static_cast<int>(m_labels.size()); ++index) {
        m_labels[index]->setVisible(count > 1 && index < count);
        m_labels[index]->setGeometry(left + index % columns * cell.width(), 3 + index / columns * cell.height(),
                                     cell.width() - 12, cell.height());
    }
}

void PaneValues::showAt(const Canvas& leader, const std::optional<PickedTexel>& texel)
{
    const PaneLayout& layout = m_session.panes();
    m_showsValues = texel.has_value();
    for (size_t index = 0; index < layout.all().size() && layout.all().size() > 1; ++index) {
        const Canvas& canvas = *m_canvases.all()[index];
        QLabel* label = m_labels[index];
        const QString prefix = QStringLiteral("%1: ").arg(index + 1);
        if (!texel || canvas.pane() == nullptr) {
            label->setText({});
            continue;
        }
        const PickedTexel own = &canvas == &leader ? *texel
                                                   : sameTexel(leader.pane()->viewed(), *texel, canvas.pane()->viewed(),
                                                               layout.links().slice);
        readShownValues(m_session, canvas, own, label, [this, label, prefix](const QStringList& values) {
            if (!m_showsValues)
                return;
            label->setText(fittedValues(*label, prefix, values));
            label->setToolTip(values.join(", "));
        });
    }
}

} // namespace tb::ui
