#pragma once

#include "ui/state/OpenArray.h"

namespace tb::ui {

/// What an array's source holds, as a second array to compare it with. No list shows it, and it is freed with this
/// object. It is loaded again after a save, when the files change, and when the array gets other extents.
class SavedReference : public QObject {
    Q_OBJECT

public:
    /// `edited` must outlive it.
    SavedReference(Session& session, OpenArray& edited);
    ~SavedReference() override;

    /// Empty where the array has a file or a sample to be compared with; else sentences.
    static QString whyNoneFor(const OpenArray& array);

    /// "sky.ktx2 on disk".
    QString name() const;
    /// Null while it is being loaded, and where that has failed.
    OpenArray* array() const { return m_array.get(); }
    const std::optional<Error>& error() const { return m_error; }
    /// Of the array that was loaded last.
    const std::optional<ReferenceFit>& fit() const { return m_fit; }

Q_SIGNALS:
    /// array() is another one.
    void changed();
    /// It has been loaded again because its files had changed.
    void reloaded();
    /// The array has been saved, so that earlier changes of its files no longer matter.
    void superseded();

private:
    void follow();
    void load();
    void adopt(const Result<OpenedArray>& opened);
    void release();
    void drop();

    Session& m_session;
    OpenArray& m_edited;
    std::unique_ptr<OpenArray> m_array;
    std::optional<ReferenceFit> m_fit;
    std::optional<Error> m_error;
    std::unique_ptr<QObject> m_loading; ///< The receiver of the job's reply, while that is awaited.
    JobId m_job = JobId::None;
    size_t m_sourceSwitches;
    size_t m_fileChanges;
    bool m_isReloading = false;
};

} // namespace tb::ui
