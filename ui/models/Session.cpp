#include "ui/models/Session.h"

#include "ui/widgets/QtText.h"
#include "workflows/Verify.h"

namespace tb::ui {

Session::Session(Backends backends) : m_devices(std::move(backends), m_jobs)
{
    connect(&m_devices, &Devices::transferred, &m_transfers, &TransferModel::add);
    connect(&m_devices, &Devices::noted, this, qOverload<const Notes&>(&Session::tell));
    connect(&m_jobs, &Jobs::failed, this, [this](const Error& error) {
        if (error.kind == ErrorKind::Cancelled)
            tell({Severity::Note, tr("Cancelled. Nothing was changed.")});
        else
            tell({Severity::Error, toQt(error.message())});
    });
}

void Session::setCurrent(OpenArray* array)
{
    if (std::exchange(m_current, array) == array)
        return;
    Q_EMIT currentChanged();
    Q_EMIT shownChanged();
}

void Session::open(const QString& name, const Recipe& recipe, const Message& suggestion)
{
    DeviceWorker* worker = m_devices.current();
    if (worker == nullptr) {
        tell({Severity::Error, tr("No device is ready. Choose one under Resources.")});
        return;
    }
    m_jobs.run(*worker, tr("Opening %1").arg(name), this, recipe, [=, this](Made made) {
        auto array = std::make_unique<OpenArray>(name, std::move(made.texture), recipe, *worker, m_jobs);
        OpenArray* added = array.get();
        for (const auto signal : {&OpenArray::viewChanged, &OpenArray::contentsChanged}) {
            connect(added, signal, this, [this, added] {
                if (added == m_current)
                    Q_EMIT shownChanged();
            });
        }
        m_arrays.add(std::move(array));
        setCurrent(added);
        Message message = suggestion;
        message.text = (toQt(join(made.notes, " ")) + ' ' + suggestion.text).trimmed();
        if (!message.text.isEmpty())
            tell(message);
    });
}

void Session::close(OpenArray* array)
{
    const int row = m_arrays.rowOf(array);
    if (array == m_current)
        setCurrent(m_arrays.at(row + 1 < m_arrays.rowCount() ? row + 1 : row - 1));
    m_arrays.take(array);
}

void Session::edit(OpenArray& array, const QString& title,
                   const std::function<Result<Notes>(Device&, Progress&)>& change)
{
    m_jobs.run(array.worker(), title, &array, change, [this, &array](const Notes& notes) {
        array.markEdited();
        tell(notes);
    });
}

void Session::verify(OpenArray& array)
{
    const auto compare = [texture = array.texture(), source = array.source(),
                          backends = m_devices.backends()](Device& device, Progress& progress) -> Result<Verification> {
        Notes ignored;
        const auto reference = TB_TRY(openDevice(backends, "cpu", ignored));
        return attempting("verify the array", verifyAgainstSource(texture, device, source, *reference, progress));
    };
    m_jobs.run(array.worker(), tr("Verifying %1").arg(array.name()), &array, compare,
               [this, &array](const Verification& result) {
                   const QString remark = result.first && array.isModified()
                                              ? tr(" The array has been edited since it was opened.")
                                              : QString();
                   tell({result.first ? Severity::Error : Severity::Success,
                         toQt(result.describe(array.descriptor())) + remark});
               });
}

void Session::tell(const Notes& notes)
{
    if (!notes.empty())
        tell({Severity::Note, toQt(join(notes, " "))});
}

} // namespace tb::ui
