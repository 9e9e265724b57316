#include "ui/import/FileOptions.h"

#include "import/RawGuess.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "ui/widgets/QtText.h"

#include <QFormLayout>
#include <QLineEdit>

namespace tb::ui {
namespace {

/// Leaves `target` alone where the field is empty.
template <class Target, class Parse>
Result<void> readField(const QLineEdit* field, Target& target, const Parse& parse)
{
    if (!field->text().trimmed().isEmpty())
        target = TB_TRY(parse(field->text().toStdString()));
    return {};
}

} // namespace

FileOptions::FileOptions(const Path& firstFile, bool isRaw) : m_isRaw(isRaw), m_form(new QFormLayout(this))
{
    for (const Format format : legalFormats())
        m_rawFormat->addItem(toQt(format.name()));
    m_rawFormat->addItems({"rgb8", "bgr8", "bgra8", "u16x3", "f32x3", "f64x1", "yuv420p", "yuv422p", "yuv444p", "yv12",
                           "nv21", "uyvy", "yuv420p10le"});
    m_rawFormat->setEditable(true);
    m_byteOrder->addItems({tr("Little-endian"), tr("Big-endian")});
    m_axes->addItems({"", "hw", "hwc", "chw", "dhw", "nhw", "dhwc", "cdhw", "nhwc", "nchw", "inhw", "fhwc", "nfhwc"});
    m_axes->setEditable(true);
    m_axes->lineEdit()->setPlaceholderText(tr("Guess"));
    m_axes->setToolTip(
        tr("A letter for each axis: n for layers, f for faces, d, h, w, c for channels, and i for a slider"));
    m_entry->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_yuvMatrix->addItems({"BT.601", "BT.709", "BT.2020"});
    m_yuvMatrix->setCurrentIndex(static_cast<int>(YuvMatrix::Bt709));
    m_yuvRange->addItems({tr("Limited range"), tr("Full range")});
    m_yuvRow = row({m_yuvMatrix, m_yuvRange});

    m_form->addRow(tr("Data format"), m_rawFormat);
    m_rawSize = addLine("rawSize", tr("Data size"), tr("Width x height x slices or frames"));
    m_rawOffset = addLine("rawOffset", tr("Offset"), tr("0 bytes"));
    m_rawPitch = addLine("rawPitch", tr("Pitch"), tr("No padding"));
    m_chromaOffset = addLine("chromaOffset", tr("Chroma offset"), tr("Right after the luma"));
    m_form->addRow(tr("Byte order"), m_byteOrder);
    m_form->addRow(QString(), m_ignoresRest);
    connect(m_ignoresRest, &QCheckBox::toggled, this, &FileOptions::changed);
    m_form->addRow(tr("Axes"), m_axes);
    m_form->addRow(tr("Entry"), m_entry);
    m_page = addLine("page", tr("TIFF page"), tr("All"));
    m_form->addRow(tr("YUV"), m_yuvRow);
    m_crop = addLine("crop", tr("Crop"), tr("X, Y, width, height"));
    m_slices = addLine("slices", tr("Slices"), tr("All, or A:B"));
    m_step = addLine("step", tr("Step"), tr("1, or X, Y, Z"));
    m_step->setToolTip(tr("Load every Nth slice or, of a lone image, every Nth row and column"));
    if (isRaw)
        guessRawLayout(firstFile);
    for (QComboBox* box : {m_rawFormat, m_byteOrder, m_axes, m_entry, m_yuvMatrix, m_yuvRange})
        connect(box, &QComboBox::currentTextChanged, this, &FileOptions::changed);

    const std::string_view kind = isRaw ? "" : kindOfFile(firstFile);
    for (QWidget* field :
         std::initializer_list<QWidget*>{m_rawFormat, m_rawSize, m_rawOffset, m_rawPitch, m_ignoresRest})
        m_form->setRowVisible(field, isRaw);
    m_form->setRowVisible(m_axes, kind == "NumPy");
    m_form->setRowVisible(m_page, kind == "TIFF");
    showFor(nullptr);
}

QLineEdit* FileOptions::addLine(const char* name, const QString& caption, const QString& hint)
{
    auto* line = named(new QLineEdit, name);
    line->setPlaceholderText(hint);
    m_form->addRow(caption, line);
    connect(line, &QLineEdit::textChanged, this, &FileOptions::changed);
    return line;
}

void FileOptions::guessRawLayout(const Path& file)
{
    std::error_code ignored;
    const RawLayout guess = tb::guessRawLayout(file.filename().string(), std::filesystem::file_size(file, ignored));
    QStringList size;
    for (const size_t length : guess.size)
        size << QString::number(length);
    m_rawFormat->setCurrentText(toQt(guess.format));
    m_rawSize->setText(size.join('x'));
}

Result<void> FileOptions::applyTo(ImportRequest& request) const
{
    ReadOptions& reading = request.reading;
    if (m_isRaw) {
        RawLayout& raw = reading.raw.emplace();
        raw.format = m_rawFormat->currentText().toStdString();
        raw.bigEndian = m_byteOrder->currentIndex() == 1 && !m_byteOrder->isHidden();
        raw.ignoresRest = m_ignoresRest->isChecked();
        TB_TRY(readField(m_rawSize, raw.size, parseDimensions));
        TB_TRY(readField(m_rawOffset, raw.offset, parseCount));
        TB_TRY(readField(m_rawPitch, raw.pitch, parseCount));
        if (!m_chromaOffset->isHidden())
            TB_TRY(readField(m_chromaOffset, raw.chromaOffset, parseCount));
    }
    reading.slice.axes = m_axes->currentText().trimmed().toStdString();
    reading.entry = m_entry->currentData().toString().toStdString();
    if (!m_yuvRow->isHidden()) {
        request.yuvMatrix = static_cast<YuvMatrix>(m_yuvMatrix->currentIndex());
        request.yuvRange = static_cast<YuvRange>(m_yuvRange->currentIndex());
    }
    TB_TRY(readField(m_page, reading.tiffPage, parseCount));
    TB_TRY(readField(m_crop, request.selection.crop, parseCrop));
    TB_TRY(readField(m_slices, request.selection.slices, parseSliceRange));
    return readField(m_step, request.selection.step, parseDimensions);
}

void FileOptions::offerEntries(const std::vector<EntryInfo>& entries)
{
    for (const EntryInfo& entry : entries) {
        if (entry.skipped.empty())
            m_entry->addItem(toQt(entry.name), toQt(entry.name));
    }
    m_form->setRowVisible(m_entry, m_entry->count() > 1);
}

void FileOptions::showFor(const ImportPlan* plan)
{
    const QSignalBlocker quiet(this);
    const Decoder* first = plan != nullptr ? &plan->parts.front().file.decoder : nullptr;
    const Format raw = m_isRaw ? parseFormat(m_rawFormat->currentText().toStdString()).value_or(Format()) : Format();
    const bool involvesYuv =
        raw.isYuv() || (plan != nullptr && (first->descriptor.format.isYuv() || plan->descriptor.format.isYuv()));
    if (plan != nullptr && m_yuvRow->isHidden()) {
        m_yuvMatrix->setCurrentIndex(static_cast<int>(plan->tags.yuvMatrix));
        m_yuvRange->setCurrentIndex(static_cast<int>(plan->tags.yuvRange));
    }
    if (first != nullptr && m_entry->count() == 0 && first->entries.size() > 1)
        offerEntries(first->entries);
    if (first != nullptr && first->slice)
        m_form->setRowVisible(m_axes, true);
    m_form->setRowVisible(m_chromaOffset, raw.planeCount() > 1);
    m_form->setRowVisible(m_byteOrder, m_isRaw && raw.isPlain());
    m_form->setRowVisible(m_entry, m_entry->count() > 1);
    m_form->setRowVisible(m_yuvRow, involvesYuv);
}

} // namespace tb::ui
