#pragma once

// The jobs that measure an array. Each one's target is that array.

#include "device/DeviceInfo.h"
#include "document/Snapshot.h"
#include "export/Losses.h"
#include "measure/Compare.h"
#include "measure/Harmonics.h"
#include "measure/Seams.h"
#include "measure/Statistics.h"
#include "view/ErrorMap.h"
#include "view/Pairing.h"

namespace tb {

struct JobContext;

/// With the counts of labels, where that is what the values are.
struct MeasureStatistics {
    std::optional<Region> region; ///< Without one, all of the array's tensor.
    Result<Statistics> run(JobContext& context) const;
};

struct MeasureSpan {
    Region region;
    Result<ValueSpan> run(JobContext& context) const;
};

struct CheckSeams {
    size_t level = 0;
    size_t preferredCube = 0;
    Result<SeamReport> run(JobContext& context) const;
};

struct MeasureHarmonics {
    size_t cube = 0;
    Result<Harmonics> run(JobContext& context) const;
};

/// The target has both arrays.
struct CompareArrays {
    ImageListing listing;
    Result<Comparison> run(JobContext& context) const;
};

// The target of these four has both arrays, and the second is the reference.

/// Every figure, with the similarity.
struct MeasureComparison {
    std::optional<Region> region;     ///< Without one, all of both arrays, or of their tensors.
    std::vector<size_t> absentImages; ///< As in ImageListing.
    Result<Comparison> run(JobContext& context) const;
};

/// Of what an error view shows.
struct MeasureErrors {
    Region region;
    Errors errors;
    unsigned channels = 15;
    Result<Statistics> run(JobContext& context) const;
};

struct MapErrors {
    ErrorMap map;
    ComparisonBasis basis = ComparisonBasis::Meaning;
    Result<Snapshot> run(JobContext& context) const;
};

/// See findErrorRange().
struct FindErrorRange {
    ViewSettings view;
    Errors errors;
    Result<std::optional<ValueRange>> run(JobContext& context) const;
};

/// For opening a copy on another device.
struct TakeSnapshot {
    static Result<Snapshot> run(JobContext& context);
};

/// What the driver itself says of an array. OpenCL gives the object, and CUDA the rest.
struct DriverReport {
    std::optional<MemoryObject> object;
    Descriptor descriptor;
    std::optional<size_t> footprint;
};

struct InspectArray {
    static Result<DriverReport> run(JobContext& context);
};

} // namespace tb
