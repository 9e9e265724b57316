#pragma once

// What Texelbench and the program texelbench-hdf5 agree on. That program alone links the HDF5 library, which brings
// many others and can crash or exit on a damaged file.
//
//     texelbench-hdf5 list                     Writes {"entries": [...]} to the answer, as JSON.
//     texelbench-hdf5 read NAME FIRST COUNT    Fills the answer with elements of a dataset, as they are stored.
//
// A failure gives the status 1, with its cause in the message.

namespace tb::hdf5 {

constexpr const char* kHelperName = "texelbench-hdf5";

// The descriptors that the helper inherits.
constexpr int kFile = 3;
constexpr int kAnswer = 4;
constexpr int kMessage = 5;

} // namespace tb::hdf5
