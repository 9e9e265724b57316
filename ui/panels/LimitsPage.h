#pragma once

#include "ui/models/Session.h"
#include "ui/widgets/Controls.h"

#include <filesystem>

class QLineEdit;
class QTreeWidget;

namespace tb::ui {

/// The limits of the current device or of a profile, and how near the current array comes to them.
class LimitsPage : public QWidget {
    Q_OBJECT

public:
    explicit LimitsPage(Session& session);

    void openProfile(const std::filesystem::path& path);
    void saveProfile(const std::filesystem::path& path);

private:
    const Limits* shownLimits() const;
    void refresh();
    void applySearch();

    Session& m_session;
    std::vector<Limits> m_profiles; ///< The entries of the source box after its first.
    QComboBox* m_source = named(new QComboBox, "limitsSource", tr("Device or profile"));
    QLineEdit* m_search;
    QTreeWidget* m_tree;
};

} // namespace tb::ui
