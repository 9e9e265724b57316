#include "limits/MoreLayers.h"

#include "model/DescriptorText.h"
#include "model/Validation.h"

namespace tb {
namespace {

Shape shapeWithLayers(Shape shape)
{
    if (shape == Shape::ThreeD)
        return shape;
    if (isCube(shape))
        return Shape::CubemapLayered;
    return isOneDimensional(shape) ? Shape::OneDLayered : Shape::TwoDLayered;
}

size_t layersFound(const Result<LargestArray>& found)
{
    return found ? layerCount(found->descriptor) : 0;
}

} // namespace

size_t MoreLayers::more() const
{
    return std::max(layersFound(beside), present) - present;
}

MoreLayers findMoreLayers(const Descriptor& array, bool isInRoom, const Room& room)
{
    SizeQuestion question = questionLike(array);
    question.shape = shapeWithLayers(array.shape());
    question[Dimension::Width] = array.size().width;
    question[Dimension::Height] = array.size().height;
    const size_t own = room.bytesOf(array);
    return {question.shape, layerCount(array), solveSize(question, isInRoom ? room : room.taking(own)),
            solveSize(question, isInRoom ? room.freeing(own) : room)};
}

std::string moreLayersHeadline(const MoreLayers& found)
{
    const std::string_view noun = layerNoun(found.shape);
    if (found.more() == 0)
        return fmt::format("No more {}s fit.", noun);
    return fmt::format("{} {}, which makes {}.", counted(found.more(), fmt::format("more {}", noun)),
                       found.more() == 1 ? "fits" : "fit", found.present + found.more());
}

std::vector<std::string> moreLayersDetails(const MoreLayers& found)
{
    if (!found.instead)
        return {found.instead.error().cause};
    std::vector<std::string> lines{found.beside ? found.beside->bound : found.beside.error().cause};
    const size_t beside = layersFound(found.beside);
    const std::string instead = counted(layersFound(found.instead), layerNoun(found.shape));
    if (beside == layersFound(found.instead))
        lines.push_back(fmt::format("A new array can have {} as well, whether this one stays or not.", instead));
    else
        lines.push_back(fmt::format("Growing needs the old array and the new one at once. A new array can have {} "
                                    "while this one stays, and {} in its place.",
                                    beside > 0 ? std::to_string(beside) : "none", instead));
    return lines;
}

} // namespace tb
