#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

class QTreeView;

namespace tb::ui {

/// The entries of one file, as a tree that can be searched. Choosing one loads it, in place of the last that was only
/// looked at.
class EntriesPanel : public QWidget {
    Q_OBJECT

public:
    explicit EntriesPanel(Session& session);

    void showFile(const Path& file, const std::vector<EntryInfo>& entries);
    bool hasFile() const { return !m_file.empty(); }
    QSize sizeHint() const override { return {350, 400}; }

Q_SIGNALS:
    void filled();

private:
    void list(const std::vector<EntryInfo>& entries);
    /// Lists the entries again where the file of one that is open has been written.
    void followChange(const ArrayState& array);
    void applyFilter();
    void choose(const QModelIndex& index, bool keeps);
    void loadWanted();
    OpenArray* arrayOf(const std::string& entry) const;
    void replaceGlanced(OpenArray* array, bool isNew);

    Session& m_session;
    Path m_file;
    std::vector<EntryInfo> m_listed;
    std::map<ArrayId, size_t> m_fileChanges; ///< That each array of the file had when it was last heard of.
    QStandardItemModel m_entries;
    QSortFilterProxyModel m_matches;
    QLabel* m_summary = plainLabel("entriesSummary");
    QLineEdit* m_filter = named(new QLineEdit, "entryFilter", tr("Search the entries"));
    QTreeView* m_tree;
    std::optional<std::string> m_wanted; ///< Waits for the one that is loading.
    bool m_keepsWanted = false;
    bool m_isLoading = false;
    QPointer<OpenArray> m_glanced; ///< Closed when the next one is shown.
};

} // namespace tb::ui
