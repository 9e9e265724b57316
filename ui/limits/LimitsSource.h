#pragma once

#include "ui/state/Jobs.h"

namespace tb::ui {

/// A live device, or a profile.
struct LimitsSource {
    Limits limits;
    DeviceWorker* worker = nullptr;

    /// Hands the Result of work(Device*, Progress&) to `done`: later from the device's thread, or for a profile at
    /// once and with no device.
    template <class Work, class Done>
    void ask(Jobs& jobs, QObject* receiver, Work work, Done done) const
    {
        if (Progress progress; worker == nullptr)
            return done(work(nullptr, progress));
        jobs.attempt(
            *worker, {}, receiver, [work](Device& device, Progress& progress) { return work(&device, progress); },
            done);
    }
};

} // namespace tb::ui
