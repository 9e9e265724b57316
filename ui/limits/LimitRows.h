#pragma once

#include "model/Limits.h"

#include <QString>

#include <optional>

namespace tb::ui {

/// One line of the Device Limits page.
struct LimitRow {
    QString group;
    QString title;
    QString value;
    QString attribute;
    /// Where the limit applies to the array in question: how much of it the array takes, from 0 to 1, and in words.
    std::optional<double> used;
    QString usedText;
    QStringList otherValues; ///< One for each compared device; empty where that lacks the limit.
    bool differs = false;    ///< Among the values that are known.
};

/// Stands for what a published profile does not say.
QString notKnownValue();

/// Every attribute, grouped and titled for people. With an array, a first group repeats the limits that apply to it.
std::vector<LimitRow> limitRows(const Limits& limits, const Descriptor* array,
                                const std::vector<Limits>& compared = {});

} // namespace tb::ui
