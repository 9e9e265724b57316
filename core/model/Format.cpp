#include "model/Format.h"

#include <fmt/format.h>

namespace tb {
namespace {

constexpr std::array<std::pair<Encoding, Encoding>, 4> kIntegerAndNormalized{{{Encoding::U8, Encoding::Unorm8},
                                                                              {Encoding::U16, Encoding::Unorm16},
                                                                              {Encoding::I8, Encoding::Snorm8},
                                                                              {Encoding::I16, Encoding::Snorm16}}};

const FormatRow& rowFor(Encoding encoding, int channels, bool srgb)
{
    const FormatRow* found = formatTable().data();
    for (const FormatRow& row : formatTable()) {
        if (row.encoding != encoding || (row.srgb && !srgb))
            continue;
        found = &row;
        if (row.channels == channels && row.srgb == srgb)
            break;
    }
    return *found;
}

} // namespace

Format::Format() : Format(Encoding::Unorm8, 4) {}

Format::Format(Encoding encoding, int channels, bool srgb) : Format(rowFor(encoding, channels, srgb), channels) {}

std::string Format::name() const
{
    return m_row->channels == 0 ? fmt::format("{}x{}", m_row->name, m_channels) : std::string(m_row->name);
}

bool Format::hasLegalChannels() const
{
    if (m_row->channels != 0)
        return m_channels == m_row->channels;
    return m_channels == 1 || m_channels == 2 || m_channels == 4;
}

size_t Format::planeCount() const
{
    if (!isYuv())
        return 1;
    switch (m_row->yuv.packing) {
    case texel::YuvPacking::Planar: return 3;
    case texel::YuvPacking::SemiPlanar: return 2;
    default: return 1;
    }
}

PlaneShape Format::plane(size_t index) const
{
    if (isPlain())
        return {1, 1, m_row->elementBytes * static_cast<size_t>(m_row->channels == 0 ? m_channels : 1)};
    if (isBlockCompressed())
        return {4, 4, m_row->elementBytes};

    const texel::YuvLayout yuv = m_row->yuv;
    const size_t sample = yuv.bits > 8 ? 2 : 1;
    const size_t chromaWidth = size_t{1} << yuv.chromaShiftX;
    const size_t chromaHeight = size_t{1} << yuv.chromaShiftY;
    switch (yuv.packing) {
    case texel::YuvPacking::Planar: return {1, 1, sample};
    case texel::YuvPacking::SemiPlanar:
        return index == 0 ? PlaneShape{1, 1, sample} : PlaneShape{chromaWidth, chromaHeight, 2 * sample};
    case texel::YuvPacking::Uyva1010102: return {1, 1, 4};
    default: return {chromaWidth, 1, 4 * sample};
    }
}

Format Format::decoded() const
{
    switch (encoding()) {
    case Encoding::Bc4:
    case Encoding::Bc5: return {Encoding::Unorm8, m_channels};
    case Encoding::Bc4Snorm:
    case Encoding::Bc5Snorm: return {Encoding::Snorm8, m_channels};
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned: return {Encoding::F16, 4};
    case Encoding::Yuv: return {m_row->yuv.bits > 8 ? Encoding::Unorm16 : Encoding::Unorm8, 4};
    default: return isPlain() ? *this : Format(Encoding::Unorm8, 4);
    }
}

Format Format::asIntegers() const
{
    for (const auto& [integer, normalized] : kIntegerAndNormalized) {
        if (encoding() == normalized)
            return {integer, m_channels};
    }
    return *this;
}

Format Format::asNormalized() const
{
    for (const auto& [integer, normalized] : kIntegerAndNormalized) {
        if (encoding() == integer)
            return {normalized, m_channels};
    }
    return *this;
}

const std::vector<Format>& legalFormats()
{
    static const std::vector<Format> formats = [] {
        std::vector<Format> list;
        for (const FormatRow& row : formatTable()) {
            for (int channels = 1; channels <= 4; ++channels) {
                if (const Format format(row, channels); format.hasLegalChannels())
                    list.push_back(format);
            }
        }
        return list;
    }();
    return formats;
}

} // namespace tb
