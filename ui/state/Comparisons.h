#pragma once

#include "ui/state/Comparer.h"

#include <map>

namespace tb::ui {

/// The part of the arrays that the figures of comparisons are about.
enum class CompareScope : std::uint8_t { Whole, Image, Selection };

/// What each array is compared with: the partner that it has been given, or else the reference.
class Comparisons : public QObject {
    Q_OBJECT

public:
    explicit Comparisons(Session& session);
    ~Comparisons() override;

    OpenArray* reference() const { return m_reference; }
    /// Ends every other comparison. Null ends them all.
    void setReference(OpenArray* reference);
    void start(OpenArray& first, OpenArray& second);
    /// For an array that SavedReference::whyNoneFor() has nothing against.
    void startWithSaved(OpenArray& first);
    /// Takes the array's own partner away, or else the reference.
    void stop(const OpenArray& first);
    /// Ends the comparisons that an array is in.
    void forget(const OpenArray& array);

    /// Null where the array is compared with nothing. A comparison with the reference begins with the first call, and
    /// lasts until partnersChanged().
    Comparer* of(OpenArray* array);
    bool involves(const OpenArray* array) const;
    /// The same, except for an array that is merely one of all those compared with the reference.
    bool isSingledOut(const OpenArray* array) const;

    CompareScope scope() const { return m_scope; }
    void setScope(CompareScope scope);
    /// The active pane's image or selection. Empty for the whole, which also stands in for a missing selection.
    const std::optional<Region>& region() const { return m_region; }

Q_SIGNALS:
    /// Some array is compared with another than before, or with none.
    void partnersChanged();
    /// Any of the above, or the findings of any comparison.
    void changed();

private:
    Comparer& adopt(OpenArray& first, OpenArray* second);
    void tellOfPartners();
    void followScope();

    Session& m_session;
    OpenArray* m_reference = nullptr;
    std::map<const OpenArray*, std::unique_ptr<Comparer>> m_comparers;
    CompareScope m_scope = CompareScope::Whole;
    std::optional<Region> m_region;
};

} // namespace tb::ui
