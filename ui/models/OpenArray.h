#pragma once

#include "ui/models/Jobs.h"
#include "workflows/Recipe.h"
#include "workflows/view/ViewSettings.h"

#include <QImage>

namespace tb::ui {

/// An array that is open in the window, with how it is looked at. It lives on the UI thread; jobs get a copy of its
/// Texture, so closing it while one runs is safe.
class OpenArray : public QObject {
    Q_OBJECT

public:
    OpenArray(QString name, Texture texture, Recipe source, DeviceWorker& worker, Jobs& jobs);
    /// Hands the array to its device's thread to be freed, which can take a while.
    ~OpenArray() override;

    const QString& name() const { return m_name; }
    const Texture& texture() const { return m_texture; }
    const Descriptor& descriptor() const { return m_texture.descriptor(); }
    const Recipe& source() const { return m_source; }
    DeviceWorker& worker() const { return m_worker; }
    const QImage& thumbnail() const { return m_thumbnail; }

    const ViewSettings& view() const { return m_view; }
    void setView(const ViewSettings& view);
    void changeView(const std::function<void(ViewSettings&)>& change);

    /// Goes up with each edit.
    int revision() const { return m_revision; }
    /// True from an edit until the next save.
    bool isModified() const { return m_modified; }
    void markEdited();
    void markSaved();

Q_SIGNALS:
    void viewChanged();
    void contentsChanged();
    /// Its thumbnail, or whether it is modified.
    void summaryChanged();

private:
    void refreshThumbnail();
    void refreshAutoRange();

    QString m_name;
    Texture m_texture;
    Recipe m_source;
    DeviceWorker& m_worker;
    Jobs& m_jobs;
    ViewSettings m_view;
    QImage m_thumbnail;
    std::optional<ValueRange> m_autoRange;
    std::shared_ptr<Progress> m_measuring;
    int m_revision = 0;
    bool m_modified = false;
};

} // namespace tb::ui
