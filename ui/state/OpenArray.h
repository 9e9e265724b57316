#pragma once

#include "engine/Engine.h"
#include "export/ExportPlan.h"

#include <QImage>
#include <QTimer>

namespace tb::ui {

class Session;

/// Of the kind of file that keeps all of the array, or of its tensor.
const char* extensionToKeep(const ArrayState& array);

/// The window's side of one of the engine's arrays: its state as last told, and the way to send it commands.
class OpenArray : public QObject {
    Q_OBJECT

public:
    /// The thumbnail takes its tone from `view`.
    OpenArray(Session& session, ArrayState state, ViewSettings view);

    const ArrayState& state() const { return m_state; }
    void adopt(const ArrayState& state);

    ArrayId id() const { return m_state.id; }
    JobTarget target() const { return {{id()}}; }
    /// As the window shows it: that of its state, with something added where another array has the same.
    const QString& name() const { return m_name; }
    void setName(const QString& name);
    const Descriptor& descriptor() const { return m_state.descriptor; }
    const Tags& tags() const { return m_state.tags; }
    /// Where the array shows a slice of a tensor.
    const std::optional<SliceInfo>& slice() const { return m_state.tensor; }
    /// The same with the slicing that was last asked for, which the array may not show yet.
    std::optional<SliceInfo> wantedSlice() const;
    const History& history() const { return m_state.history; }
    const DeviceState& device() const;
    const Limits& limits() const { return device().limits; }
    bool isIdle() const { return m_state.isIdle; }
    bool isBeingEdited() const { return m_state.isBeingEdited; }
    bool isModified() const { return m_state.isModified; }

    /// The user is told of its notes or its error. `done` is called only if it succeeds.
    void send(const Command& command, const std::function<void()>& done = {});
    void apply(const Edit& edit) { send(ApplyEdit{edit}); }
    /// Shows another slice, and then calls `done`. Of those that are asked for meanwhile, only the last follows.
    void reslice(const Slicing& slicing, const std::function<void()>& done = {});
    /// Moves its sliders to those of another tensor, as far as both have them in the same lengths.
    void followSliders(const OpenArray& leader);
    bool isReslicing() const { return m_wanted.has_value(); }

    const QImage& thumbnail() const { return m_thumbnail; }
    void setThumbnailRange(std::optional<ValueRange> range);

    /// What the brush paints, as parseTexel() takes it.
    const QString& brushValue() const { return m_brushValue; }
    void setBrushValue(const QString& value);
    /// While a stroke lasts, the work that waits for settled() is put off.
    void setStroking(bool stroking);
    /// Goes up before each settled().
    int revision() const { return m_revision; }

    /// How the whole array was last saved.
    const std::optional<ExportRequest>& lastSave() const { return m_lastSave; }
    void setLastSave(const ExportRequest& request) { m_lastSave = request; }

Q_SIGNALS:
    /// It was idle, and has got a command. That cancels the jobs without a title that read it.
    void busy();
    /// It has another descriptor, other tags or another device.
    void redefined(const tb::Descriptor& before);
    void contentsChanged();
    /// The contents have changed, and no more edits are under way.
    void settled();
    /// Its name or brush value, or whether it is modified or being edited.
    void summaryChanged();
    void thumbnailChanged();

private:
    void sendWantedSlicing();
    void settle();
    void refreshThumbnail();

    Session& m_session;
    ArrayState m_state;
    QString m_name;
    ViewSettings m_thumbnailView;
    QImage m_thumbnail;
    QTimer m_thumbnailDelay;
    QString m_brushValue;
    std::optional<ExportRequest> m_lastSave;
    std::optional<Slicing> m_wanted;
    std::function<void()> m_whenResliced;
    int m_revision = 0;
    bool m_stroking = false;
};

} // namespace tb::ui
