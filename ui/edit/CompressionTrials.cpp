#include "ui/edit/CompressionTrials.h"

namespace tb::ui {

CompressionTrials::CompressionTrials(const Pane& pane, Extent box)
    : m_engine(pane.engine()), m_array(&pane.array()), m_image(pane.shownRegion().z), m_box(box)
{
    if (pane.descriptor().shape() == Shape::ThreeD)
        m_image = std::min(m_image << pane.shownRegion().level, pane.descriptor().size().depth - 1);
    m_retry.setSingleShot(true);
    m_retry.setInterval(250);
    connect(&m_retry, &QTimer::timeout, this, &CompressionTrials::restart);
    connect(m_array, &OpenArray::settled, this, [this] {
        m_answers.clear();
        restart();
        Q_EMIT progressed();
    });
}

void CompressionTrials::ask(const std::vector<Format>& formats, bool normalize)
{
    if (formats == m_formats && normalize == m_normalize)
        return;
    m_formats = formats;
    m_normalize = normalize;
    restart();
}

template <class Request, class Reply>
void CompressionTrials::start(Request request, std::optional<Result<Reply>>& answer)
{
    m_job.run(m_array->target(), std::move(request), [this, &answer](const Result<Reply>& reply) {
        // The array has got a command, such as a reload of its file.
        if (!reply && reply.error().kind == ErrorKind::Cancelled)
            return m_retry.start();
        answer = reply;
        restart();
        Q_EMIT progressed();
    });
}

void CompressionTrials::restart()
{
    m_job.cancel();
    if (!m_array)
        return;
    for (const Format format : m_formats) {
        Answers& answers = m_answers[{format.name(), m_normalize}];
        if (format == m_formats.front() && !answers.errors)
            return start(MapCompressionErrors{{format, m_normalize}, m_image, m_box}, answers.errors);
        if (!answers.quality)
            return start(MeasureCompression{{format, m_normalize}}, answers.quality);
    }
}

} // namespace tb::ui
