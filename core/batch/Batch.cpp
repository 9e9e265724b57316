#include "batch/Batch.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/SystemMemory.h"
#include "batch/MemoryBudget.h"
#include "batch/SharedDevice.h"
#include "export/ExportDestinations.h"
#include "import/ImportPlan.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

namespace tb {
namespace {

/// From the headers: the file's texels and the array's, with room for a step's copies of them.
size_t bytesToConvert(const ImportRequest& input, const Limits& limits)
{
    constexpr size_t kCopies = 4;
    const Result<ImportPlan> plan = planImport(input, limits);
    if (!plan) {
        // It may be a file of several tensors.
        std::error_code error;
        const size_t bytes = file_size(input.inputs.front(), error);
        return error ? 0 : checkedProduct(bytes, kCopies);
    }
    Descriptor plain = plan->descriptor;
    plain.format = plain.format.decoded();
    size_t bytes = arrayBytes(plain);
    for (const ImportPart& part : plan->parts)
        bytes = checkedAdd(bytes, arrayBytes(part.file.decoder.descriptor));
    return checkedProduct(bytes, kCopies);
}

/// Makes folders, and removes again those that have stayed empty.
class NewFolders {
public:
    NewFolders() = default;
    NewFolders(const NewFolders&) = delete;
    NewFolders& operator=(const NewFolders&) = delete;
    ~NewFolders()
    {
        std::error_code ignored;
        for (const Path& folder : m_made)
            remove(folder, ignored);
    }

    Result<void> make(const Path& folder)
    {
        std::error_code error;
        if (!folder.has_relative_path() || is_directory(folder, error))
            return {};
        TB_TRY(make(folder.parent_path()));
        if (create_directory(folder, error))
            m_made.insert(folder);
        if (error)
            return Failure(Error{ErrorKind::WriteFailed, error.message() + ".", "make the folder " + folder.string()});
        return {};
    }

private:
    std::set<Path, std::greater<>> m_made; ///< Inner ones first.
};

class BatchRun {
public:
    BatchRun(const BatchPlan& plan, Device& device, const FileWork& work, size_t budget, size_t threads)
        : m_plan(plan), m_work(work), m_device(device), m_budget(budget), m_progress(threads), m_claims(plan.claims),
          m_running(threads)
    {
    }
    ~BatchRun() { cancel(); }
    BatchRun(const BatchRun&) = delete;
    BatchRun& operator=(const BatchRun&) = delete;

    /// Returns how many files were told.
    size_t run(Progress& progress, const std::function<void(const FileOutcome&)>& tell)
    {
        const auto passOnCancellation = [&] {
            if (progress.isCancelled())
                cancel();
        };
        passOnCancellation();
        for (Progress& own : m_progress)
            m_threads.emplace_back([this, &own] { convertFiles(own); });
        const size_t total = m_plan.conversions.size();
        size_t told = 0;
        for (bool isOver = false; !isOver;) {
            std::vector<FileOutcome> ready;
            std::unique_lock lock(m_mutex);
            isOver = m_ended.wait_for(lock, std::chrono::milliseconds(15), [this] { return m_running == 0; });
            // A cancellation leaves gaps.
            while (!m_untold.empty() && (isOver || m_untold.begin()->first == told + ready.size())) {
                auto first = m_untold.extract(m_untold.begin());
                ready.push_back({first.key(), std::move(first.mapped())});
            }
            told += ready.size();
            const size_t done = told + m_untold.size();
            lock.unlock();
            std::ranges::for_each(ready, tell);
            passOnCancellation();
            // The window draws its frames when the progress advances, which takes the device.
            const auto advance = [&] {
                progress.beginStage(fmt::format("{} of {}", done, counted(total, "file")));
                if (!progress.advance(static_cast<double>(done), static_cast<double>(total)))
                    cancel();
            };
            m_device.interrupt(advance, passOnCancellation);
        }
        return told;
    }

private:
    void cancel()
    {
        for (Progress& each : m_progress)
            each.cancel();
    }

    void convertFiles(Progress& progress)
    {
        for (size_t index = m_next++; index < m_plan.conversions.size() && !progress.isCancelled(); index = m_next++) {
            Result<Converted> result = convertGuarded(index, progress, false);
            if (!result && result.error().kind == ErrorKind::OutOfMemory && m_progress.size() > 1)
                result = convertGuarded(index, progress, true);
            const std::scoped_lock lock(m_mutex);
            if (result || result.error().kind != ErrorKind::Cancelled)
                m_untold.emplace(index, std::move(result));
        }
        const std::scoped_lock lock(m_mutex);
        --m_running;
        m_ended.notify_one();
    }

    Result<Converted> convertGuarded(size_t index, Progress& progress, bool isAlone)
    {
        try {
            return catchingBadAlloc([&] { return convert(index, progress, isAlone); });
        } catch (const std::system_error& error) {
            return fail(ErrorKind::WriteFailed, "{}.", capitalized(error.what()));
        }
    }

    Result<Converted> convert(size_t index, Progress& progress, bool isAlone)
    {
        const Conversion& conversion = m_plan.conversions[index];
        const std::unique_ptr<Device> device = m_device.share();
        const MemoryBudget::Lease lease(m_budget,
                                        isAlone ? kOverflowedSize : bytesToConvert(conversion.input, device->limits()));
        TB_TRY(progress.check());
        {
            const std::scoped_lock lock(m_mutex);
            TB_TRY(m_folders.make(conversion.output.path.parent_path()));
        }
        const FileContext context{*device, progress,
                                  [&](const ExportPlan& plan) { return claim(plan, conversion.input.inputs.front()); }};
        return m_work ? m_work(index, context) : runConversion(conversion, context);
    }

    /// Only now are the names of a series known.
    Result<void> claim(const ExportPlan& plan, const Path& input)
    {
        std::vector<Path> files = TB_TRY(outdatedPaths(plan));
        std::ranges::move(writtenPaths(plan), std::back_inserter(files));
        const std::scoped_lock lock(m_mutex);
        for (const Path& file : files)
            TB_TRY(m_claims.addWriter(file, input));
        return {};
    }

    const BatchPlan& m_plan;
    const FileWork& m_work;
    SharedDevice m_device;
    MemoryBudget m_budget;
    std::vector<Progress> m_progress; ///< One for each thread.
    std::atomic<size_t> m_next = 0;

    std::mutex m_mutex; ///< For the next five.
    std::condition_variable m_ended;
    NewFolders m_folders;
    FileClaims m_claims;
    std::map<size_t, Result<Converted>> m_untold;
    size_t m_running;

    std::vector<std::jthread> m_threads;
};

} // namespace

Result<void> runBatch(const BatchPlan& plan, Device& device, Progress& progress,
                      const std::function<void(const FileOutcome&)>& tell, const FileWork& work)
{
    // Three, so that one file can be read and one written while the device has another.
    const size_t threads = plan.overlaps ? std::clamp<size_t>(hardwareThreads(), 3, 16) : 1;
    const size_t freeOnDevice = TB_TRY(device.memory()).free;
    const size_t budget = std::min({freeOnDevice / 2, availableHostMemory() / 4, 4096 * kMiB});
    const size_t files = plan.conversions.size();
    const size_t told = BatchRun(plan, device, work, budget, std::min(threads, files)).run(progress, tell);
    return told == files ? Result<void>() : progress.check();
}

} // namespace tb
