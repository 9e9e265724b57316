#pragma once

#include "import/ImportPlan.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>

class QFormLayout;
class QLineEdit;

namespace tb::ui {

/// How to read the files of an import: what raw data holds, a NumPy array's axes, an EXR's layer, and which part to
/// load. It shows only what applies to the kind of file.
class FileOptions : public QWidget {
    Q_OBJECT

public:
    /// For raw data it starts from a guess at the layout, going by the name and size of `firstFile`.
    FileOptions(const Path& firstFile, bool isRaw);

    /// Fails for text that does not parse.
    Result<void> applyTo(ImportRequest& request) const;
    /// Null where no plan could be made.
    void showFor(const ImportPlan* plan);
    /// Lists those that can be loaded, and chooses the first.
    void offerEntries(const std::vector<EntryInfo>& entries);
    bool offersEntries() const { return m_entry->count() > 0; }

Q_SIGNALS:
    void changed();

private:
    QLineEdit* addLine(const char* name, const QString& caption, const QString& hint);
    void guessRawLayout(const Path& file);

    bool m_isRaw;
    QFormLayout* m_form;
    QComboBox* m_rawFormat = named(new QComboBox, "rawFormat");
    QLineEdit* m_rawSize = nullptr;
    QLineEdit* m_rawOffset = nullptr;
    QLineEdit* m_rawPitch = nullptr;
    QLineEdit* m_chromaOffset = nullptr;
    QComboBox* m_byteOrder = named(new QComboBox, "byteOrder");
    QCheckBox* m_ignoresRest = named(new QCheckBox(tr("Ignore the bytes after the data")), "rawIgnoreRest");
    QComboBox* m_axes = named(new QComboBox, "axes");
    QComboBox* m_entry = named(new QComboBox, "entry");
    QLineEdit* m_page = nullptr;
    QComboBox* m_yuvMatrix = named(new QComboBox, "yuvMatrix", tr("YUV matrix"));
    QComboBox* m_yuvRange = named(new QComboBox, "yuvRange", tr("YUV range"));
    QWidget* m_yuvRow = nullptr;
    QLineEdit* m_crop = nullptr;
    QLineEdit* m_slices = nullptr;
    QLineEdit* m_step = nullptr;
};

} // namespace tb::ui
