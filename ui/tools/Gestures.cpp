#include "ui/tools/Gestures.h"

#include "model/TexelText.h"
#include "ui/canvas/Canvas.h"
#include "ui/widgets/QtText.h"
#include "workflows/Readout.h"
#include "workflows/edit/TexelEdits.h"

#include <QLineF>
#include <QtMath>

namespace tb::ui {
namespace {

/// A press that moves less than this is a click.
constexpr double kClickDistance = 3;

ScreenPoint inFrame(const Canvas& canvas, QPointF position)
{
    return {position.x() * canvas.shown().pixelRatio, position.y() * canvas.shown().pixelRatio};
}

/// Without the digits that a click cannot mean: those below a thousandth of a texel.
texel::Float3 withFewDigits(texel::Float3 at, const Composition& shown, const texel::SampledDrawing& drawing)
{
    const texel::Int3 size = shown.scene.panels.front().size;
    const auto rounded = [](float value, int texels, float extent) {
        const double steps = std::pow(10, std::ceil(std::log10(300.0 * texels / extent)));
        return static_cast<float>(std::round(value * steps) / steps + 0.0);
    };
    return {rounded(at.x, size.x, drawing.extent.x), rounded(at.y, size.y, drawing.extent.y),
            rounded(at.z, isCube(drawing.shape) ? size.x : size.z, drawing.extent.z)};
}

/// Drags the view. A click pins a texel or, through the sampler, chooses the fetch to explain.
class Panning final : public Gesture {
public:
    Panning(OpenArray& array, const Canvas& canvas, QPointF position)
        : m_array(array), m_canvas(canvas), m_last(position)
    {
    }

    void moveTo(QPointF position) override
    {
        m_hasMoved = m_hasMoved || QLineF(m_last, position).length() >= kClickDistance;
        if (m_hasMoved)
            m_canvas.navigator().dragBy(position - std::exchange(m_last, position));
    }

    void finish() override
    {
        if (m_hasMoved)
            return;
        const Composition& shown = m_canvas.shown();
        const ScreenPoint pixel = inFrame(m_canvas, m_last);
        const std::optional<FetchPoint> fetch = shown.fetchAt(qFloor(pixel.x), qFloor(pixel.y));
        m_array.setSelection(std::nullopt);
        m_array.setPin(fetch ? std::nullopt : m_canvas.texelAt(m_last));
        if (!fetch || !shown.scene.sampled)
            return;
        ViewSettings view = m_array.view();
        view.sampling.method = shown.scene.sampled->drawing.method;
        view.point = *fetch;
        view.point.at = withFewDigits(fetch->at, shown, shown.scene.sampled->drawing);
        m_array.setView(view);
    }

private:
    OpenArray& m_array;
    const Canvas& m_canvas;
    QPointF m_last;
    bool m_hasMoved = false;
};

/// A rectangle within the image in which it began.
class Selecting final : public Gesture {
public:
    Selecting(OpenArray& array, const Canvas& canvas, const texel::Panel& panel, QPointF position)
        : m_array(array), m_canvas(canvas), m_panel(panel), m_start(position)
    {
        m_array.setSelection(std::nullopt);
    }

    void moveTo(QPointF position) override
    {
        if (!m_array.selection() && QLineF(m_start, position).length() < kClickDistance)
            return;
        const Region a = texelNear(m_start);
        const Region b = texelNear(position);
        const auto span = [](size_t p, size_t q) { return std::max(p, q) - std::min(p, q) + 1; };
        m_array.setSelection(Region{a.level,
                                    std::min(a.x, b.x),
                                    std::min(a.y, b.y),
                                    std::min(a.z, b.z),
                                    {span(a.x, b.x), span(a.y, b.y), span(a.z, b.z)}});
    }

    void finish() override { m_array.setPin(m_array.selection() ? std::nullopt : m_canvas.texelAt(m_start)); }

private:
    Region texelNear(QPointF position) const
    {
        const ScreenPoint point = inFrame(m_canvas, position);
        return PickedTexel{static_cast<size_t>(m_panel.level),
                           m_panel.texelAt(static_cast<float>(point.x), static_cast<float>(point.y))}
            .region();
    }

    OpenArray& m_array;
    const Canvas& m_canvas;
    texel::Panel m_panel;
    QPointF m_start;
};

/// One stroke of the brush. On a sheet it paints every image that it passes over.
class Painting final : public Gesture {
public:
    Painting(Session& session, const Canvas& canvas, QPointF position)
        : m_array(session.current()), m_canvas(canvas), m_last(position),
          m_diameter(static_cast<float>(session.brushSize()))
    {
        static int strokes = 0;
        m_stroke = ++strokes;
        m_array->setStroking(true);
        Painting::moveTo(position);
    }

    ~Painting() override
    {
        if (m_array)
            m_array->setStroking(false);
    }

    void moveTo(QPointF position) override
    {
        const QPointF from = std::exchange(m_last, position);
        const std::vector<texel::Panel>& panels = m_canvas.shown().scene.panels;
        std::vector<Dab> dabs;
        if (!panels.empty() && panels.front().projection != texel::Projection::Flat)
            dabs = dabsOnCube(QLineF(from, position));
        for (const texel::Panel& panel : panels) {
            if (panel.projection == texel::Projection::Flat)
                dabs.push_back({planeOf(panel), snapped(panel, from), snapped(panel, position), m_diameter});
        }
        m_array->edits().apply(paintEdit(std::move(dabs), m_array->brushValue().toStdString(), m_stroke),
                               EditQueue::Manner::Quiet);
    }

private:
    /// To a texel's center, or for an even size to its corner, so that a brush of N texels paints N across.
    texel::Float3 snapped(const texel::Panel& panel, QPointF position) const
    {
        ScreenPoint point = inFrame(m_canvas, position);
        point = {point.x + 0.5, m_canvas.shown().plot ? panel.area.top : point.y + 0.5};
        const texel::Float3 flat = alongAxes(panel.axes, positionAt(panel, point));
        const bool isOdd = static_cast<int>(m_diameter) % 2 == 1;
        const auto snap = [&](float place) { return isOdd ? std::floor(place) + 0.5F : std::round(place); };
        return alongAxes(panel.axes, texel::Float3{snap(flat.x), snap(flat.y), flat.z});
    }

    /// A straight line on the screen is bent on the faces, so it is followed in short steps.
    std::vector<Dab> dabsOnCube(const QLineF& line) const
    {
        std::vector<Dab> dabs;
        const int steps = qCeil(line.length() / 4) + 1;
        for (int step = 0; step <= steps; ++step) {
            const std::optional<PickedTexel> texel = m_canvas.texelAt(line.pointAt(1.0 * step / steps));
            if (!texel)
                continue;
            const Region face = wholeImages(m_array->descriptor(), texel->level, texel->place.z);
            const auto middle = [](int place) { return static_cast<float>(place) + 0.5F; };
            const texel::Float3 center{middle(texel->place.x), middle(texel->place.y), middle(texel->place.z)};
            dabs.push_back(
                {face, !dabs.empty() && dabs.back().plane == face ? dabs.back().to : center, center, m_diameter});
        }
        return dabs;
    }

    QPointer<OpenArray> m_array;
    const Canvas& m_canvas;
    QPointF m_last;
    float m_diameter;
    int m_stroke = 0;
};

/// Gives the brush the exact value of the texel under the mouse.
class Sampling final : public Gesture {
public:
    Sampling(Session& session, const Canvas& canvas, QPointF position) : m_session(session), m_canvas(canvas)
    {
        Sampling::moveTo(position);
    }

    void moveTo(QPointF position) override
    {
        OpenArray* array = m_session.current();
        if (const std::optional<PickedTexel> at = m_canvas.texelAt(position)) {
            m_session.jobs().request(
                array->worker(), &array->brushValue(), array,
                [texture = array->texture(), at](Device& device) {
                    return readTexel(texture, at->level, at->place, device);
                },
                [array](const Result<TexelReadout>& readout) {
                    if (readout)
                        array->setBrushValue(toQt(readout->exact));
                });
        }
    }

private:
    Session& m_session;
    const Canvas& m_canvas;
};

class Wiping final : public Gesture {
public:
    Wiping(Comparer& comparer, const Canvas& canvas) : m_comparer(comparer), m_canvas(canvas) {}

    void moveTo(QPointF position) override { m_comparer.setWipe(position.x() / m_canvas.width()); }

private:
    Comparer& m_comparer;
    const Canvas& m_canvas;
};

} // namespace

std::unique_ptr<Gesture> beginGesture(Tool tool, Session& session, const Canvas& canvas, QPointF position)
{
    OpenArray& array = *session.current();
    if (tool == Tool::Eyedropper)
        return std::make_unique<Sampling>(session, canvas, position);
    if (tool == Tool::Brush) {
        const auto value = parseTexel(array.descriptor().format.decoded(), array.brushValue().toStdString());
        if (value)
            return std::make_unique<Painting>(session, canvas, position);
        Q_EMIT session.jobs().failed(attempting("paint", value).error());
        return nullptr;
    }
    const ScreenPoint point = inFrame(canvas, position);
    const texel::Panel* panel = canvas.shown().panelAt(qFloor(point.x), qFloor(point.y));
    if (tool == Tool::Select && panel != nullptr && panel->projection == texel::Projection::Flat)
        return std::make_unique<Selecting>(array, canvas, *panel, position);
    return std::make_unique<Panning>(array, canvas, position);
}

std::unique_ptr<Gesture> beginWipe(Session& session, const Canvas& canvas)
{
    return std::make_unique<Wiping>(session.comparer(), canvas);
}

} // namespace tb::ui
