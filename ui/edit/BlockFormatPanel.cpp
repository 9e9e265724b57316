#include "ui/edit/BlockFormatPanel.h"

#include "model/DescriptorText.h"
#include "ui/edit/BlockFormats.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/QtText.h"

#include <QGridLayout>
#include <QHeaderView>
#include <algorithm>
#include <cmath>

namespace tb::ui {
namespace {

constexpr Extent kErrorPictureBox{384, 256, 1};
/// The suited formats, and one more that the user chooses.
constexpr int kCandidateRows = 5;

/// The power of two that makes about one in two hundred errors white. 0 where there is none to show.
double gainToShow(std::vector<float> errors)
{
    std::erase_if(errors, [](float error) { return !std::isfinite(error) || error == 0; });
    if (errors.empty())
        return 0;
    const auto high = errors.end() - 1 - std::ssize(errors) / 200;
    std::ranges::nth_element(errors, high);
    return std::exp2(std::clamp(std::round(-std::log2(static_cast<double>(*high))), -16.0, 16.0));
}

/// A small image is enlarged by a whole factor.
QImage errorPicture(const CompressionErrors& map, double gain)
{
    QImage picture(static_cast<int>(map.size.width), static_cast<int>(map.size.height), QImage::Format_Grayscale8);
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const double shown = map.errors[y * map.size.width + x] * gain;
            picture.scanLine(y)[x] = static_cast<uchar>(shown < 1 ? shown * 255 + 0.5 : 255);
        }
    }
    const size_t factor = std::min(kErrorPictureBox.width / map.size.width, kErrorPictureBox.height / map.size.height);
    return picture.scaled(picture.size() * static_cast<int>(factor));
}

QString psnrText(double psnr, bool isEstimate)
{
    if (std::isinf(psnr) && psnr > 0)
        return isEstimate ? BlockFormatPanel::tr("No loss seen") : BlockFormatPanel::tr("No loss");
    if (!std::isfinite(psnr))
        return BlockFormatPanel::tr("−∞ dB");
    return isEstimate ? BlockFormatPanel::tr("≈ %1 dB").arg(psnr, 0, 'f', 1)
                      : BlockFormatPanel::tr("%1 dB").arg(psnr, 0, 'f', 2);
}

} // namespace

BlockFormatPanel::BlockFormatPanel(const Pane& pane, Previewer preview, std::function<void(Format)> choose)
    : m_descriptor(pane.descriptor()), m_suited(suitedBlockFormats(m_descriptor.format, pane.tags())),
      m_preview(std::move(preview)), m_trials(pane, kErrorPictureBox),
      m_table(new Grid("blockFormats", tr("Block formats"))), m_remark(plainLabel("blockRemark")),
      m_picture(plainLabel("blockErrors")), m_caption(plainLabel("blockErrorsCaption"))
{
    const Format plain = m_descriptor.format.decoded();
    setUpTable(pane.tags().colorChannels(plain) < plain.channels());
    m_picture->setAccessibleName(tr("The chosen format's error"));
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setFrameShape(QFrame::StyledPanel);
    const int frame = 2 * m_picture->frameWidth();
    m_picture->setFixedSize(kErrorPictureBox.width + frame, kErrorPictureBox.height + frame);
    for (QLabel* label : {m_remark, m_caption}) {
        label->setAlignment(Qt::AlignTop);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        label->setForegroundRole(QPalette::PlaceholderText);
    }

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->setHorizontalSpacing(12);
    layout->addWidget(m_table, 0, 0);
    layout->addWidget(m_remark, 1, 0, 2, 1);
    layout->addWidget(m_picture, 0, 1, 2, 1);
    layout->addWidget(m_caption, 2, 1);
    layout->setRowStretch(1, 1);
    layout->setColumnStretch(0, 1);
    m_caption->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    setFixedHeight(
        6 + std::max(m_picture->height() + m_caption->height(), m_table->height() + 6 * fontMetrics().lineSpacing()) +
        8);

    connect(&m_trials, &CompressionTrials::progressed, this, &BlockFormatPanel::showAnswers);
    connect(m_table, &QTableWidget::itemSelectionChanged, this, [this, choose = std::move(choose)] {
        if (const QList<QTableWidgetItem*> cells = m_table->selectedItems(); !cells.isEmpty())
            choose(m_candidates[cells.front()->row()].format);
    });
}

void BlockFormatPanel::setUpTable(bool hasAlpha)
{
    QStringList titles{tr("Format"), tr("Size"), tr("PSNR")};
    if (hasAlpha)
        titles << tr("Without alpha");
    m_table->start(titles);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setShowGrid(false);
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QHeaderView* header = m_table->horizontalHeader();
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setSectionsClickable(false);
    header->setHighlightSections(false);
    m_table->setMinimumWidth(4 * (fontMetrics().horizontalAdvance(tr("Without alpha")) + 16));
    m_table->setFixedHeight(header->sizeHint().height() + 2 * m_table->frameWidth() +
                            kCandidateRows * m_table->verticalHeader()->defaultSectionSize());
}

void BlockFormatPanel::showFor(const Redefinition& wanted)
{
    const Format chosen = wanted.format.value_or(m_descriptor.format);
    m_chosen = chosen.isBlockCompressed() ? std::optional(chosen) : std::nullopt;
    if (m_chosen && std::ranges::count(m_suited, chosen) == 0)
        m_extra = chosen;
    std::vector<Format> formats = m_suited;
    if (m_extra)
        formats.push_back(*m_extra);

    m_candidates.clear();
    m_remakesImages = false;
    std::vector<Format> measured;
    for (const Format format : formats) {
        Redefinition other = wanted;
        other.format = format;
        if (other.flags)
            *other.flags &= ~flag::kSurface;
        const Result<Descriptor> after = m_preview(redefineEdit(other)).map([this](const EditPreview& preview) {
            return preview.descriptor.value_or(m_descriptor);
        });
        m_candidates.push_back({format, after.map(arrayBytes)});
        if (!after)
            continue;
        measured.insert(format == chosen ? measured.begin() : measured.end(), format);
        m_remakesImages =
            after->levelExtent(0) != m_descriptor.levelExtent(0) || after->levelCount() != m_descriptor.levelCount();
    }
    m_isMeasuring = !measured.empty() && measured.front() == chosen;
    m_trials.ask(m_isMeasuring ? measured : std::vector<Format>(), wanted.normalize);
    showAnswers();
}

void BlockFormatPanel::showAnswers()
{
    const QSignalBlocker blocker(m_table);
    for (int row = 0; row < std::ssize(m_candidates); ++row) {
        showRow(row, m_candidates[row]);
        if (m_candidates[row].format == m_chosen)
            m_table->setCurrentCell(row, 0, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    if (!m_chosen)
        m_table->clearSelection();
    m_remark->setText(remark());
    showErrors();
}

void BlockFormatPanel::showRow(int row, const Candidate& candidate)
{
    const auto& quality = m_trials.answersFor(candidate.format).quality;
    const QString unknown = m_isMeasuring && candidate.bytes && !quality ? tr("…") : tr("–");
    QStringList cells{toQt(candidate.format.name()), tr("–"), unknown, unknown};
    QString toolTip = blockFormatPurpose(candidate.format);
    if (candidate.bytes)
        cells[1] = toQt(formatBytes(*candidate.bytes));
    if (!candidate.bytes || (quality && !*quality)) {
        toolTip = toQt((candidate.bytes ? quality->error() : candidate.bytes.error()).message());
    } else if (quality) {
        cells[2] = psnrText((*quality)->psnr, (*quality)->sampledShare.has_value());
        cells[3] = psnrText((*quality)->colorPsnr, (*quality)->sampledShare.has_value());
    }
    for (int column = 0; column < m_table->columnCount(); ++column) {
        // A cell that is replaced during a click would take the click with it.
        QTableWidgetItem* cell = m_table->item(row, column);
        cell = cell != nullptr ? cell : m_table->put(row, column, {});
        cell->setText(cells[column]);
        cell->setToolTip(asPlainTooltip(toolTip));
    }
}

QString BlockFormatPanel::remark()
{
    QStringList sentences{tr("As %1, the array takes %2 now.")
                              .arg(toQt(m_descriptor.format.name()), toQt(formatBytes(arrayBytes(m_descriptor))))};
    if (!m_isMeasuring)
        return sentences.front();
    const auto& quality = m_trials.answersFor(*m_chosen).quality;
    if (quality && !*quality)
        return toQt(quality->error().message());
    if (quality && (*quality)->sampledShare)
        sentences << tr("The PSNR is estimated from a sample: %1% of the blocks, from all over the array.")
                         .arg(*(*quality)->sampledShare * 100, 0, 'g', 2);
    else if (quality)
        sentences << (m_descriptor.levelCount() > 1 ? tr("The PSNR is over every texel of every mip level.")
                                                    : tr("The PSNR is over every texel."));
    if (quality && m_remakesImages)
        sentences << tr("It is measured in the present shape and mip levels.");
    if (quality && (*quality)->psnr == -INFINITY)
        sentences << tr("The format cannot hold the array's NaNs or infinities.");
    else if (quality && (*quality)->clamps)
        sentences << tr("Values outside the range of %1 are clamped.").arg(toQt(m_chosen->name()));
    return sentences.join(' ');
}

void BlockFormatPanel::showErrors()
{
    m_caption->clear();
    if (!m_isMeasuring)
        return m_picture->setText(m_chosen ? tr("No preview") : tr("Choose a block format to see its error."));
    const auto& answer = m_trials.answersFor(*m_chosen).errors;
    if (!answer || !*answer)
        return m_picture->setText(answer ? toQt(answer->error().message()) : tr("Compressing a copy…"));

    // The gain stays from format to format while the picture can be read, so that a brighter one is a worse one.
    const CompressionErrors& map = **answer;
    if (const double own = gainToShow(map.errors); own > 0 && (own > 8 * m_gain || own < m_gain / 4))
        m_gain = own;
    const double gain = m_gain > 0 ? m_gain : 1;
    m_picture->setPixmap(QPixmap::fromImage(errorPicture(map, gain)));
    const QString image = toQt(imageName(m_descriptor, m_trials.image()));
    const QString subject =
        image.isEmpty() ? toQt(m_chosen->name()) : tr("%1 in %2").arg(toQt(m_chosen->name()), image);
    m_caption->setText(tr("Error of %1, gain ×%2.\n%3")
                           .arg(subject, gain < 1 ? tr("1/%1").arg(1 / gain) : QString::number(gain),
                                map.isThinned ? tr("Evenly spaced blocks; black is exact.") : tr("Black is exact.")));
}

} // namespace tb::ui
