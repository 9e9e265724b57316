#pragma once

// How the description of a TIFF file arranges its pages along axes.

#include "tensor/TensorInfo.h"

namespace tb {

struct TiffSeries {
    std::string name;
    Index shape;      ///< Of the pages, slowest first. It may have axes of length 1.
    std::string axes; ///< A letter for each: C, Z, T, or Q for one without a meaning.
    Index pages;      ///< In the order of that shape. Empty where they simply follow each other.
    std::vector<std::string> channelNames;
};

/// By OME's XML, ImageJ's counts or tifffile's shape. Empty where there is none of them, or where it does not fit
/// `pageCount`. `pageAxes` is the count of axes within a page.
std::vector<TiffSeries> findTiffSeries(const std::string& description, size_t pageCount, size_t pageAxes);

/// A value such as "images" from ImageJ's description; empty where there is none.
std::string imageJValue(const std::string& description, std::string_view name);

} // namespace tb
