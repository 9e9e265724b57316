#pragma once

#include "base/Error.h"
#include "sampler/Sampler.h"

#include "base/Text.h"
#include <map>

namespace tb {

/// What the programs for all APIs have in common.
struct ProgramPlan {
    struct Check {
        FetchPoint point;
        texel::Double4 expected;
    };

    Descriptor descriptor;
    Sampling sampling;
    /// The type in which the pattern is written. Element i of level L is (n + patternBias) * patternScale, with
    /// n = (73 i + 31 L + 19) % 251, and in a YUV array the planes take the place of the levels.
    Encoding scalar = Encoding::U8;
    int patternBias = 0;
    double patternScale = 1;
    Format result; ///< The type of the call.
    std::vector<Check> checks;
    double tolerance = 0;

    bool readsSurface() const { return sampling.method.call == FetchCall::Surface; }
    /// The mip level that the surface is made for.
    size_t surfaceLevel() const;
    /// The first comment, with `marker` before each line.
    std::string heading(std::string_view marker) const;
    /// The pattern's value for `n`, in C++ or Python.
    std::string patternExpression() const;
    /// The names of the numbers that a call takes.
    std::vector<std::string> argumentNames() const;
    std::vector<std::string> argumentLiterals(const FetchPoint& point) const;
    std::string expectedLiterals(const Check& check) const;
    /// The call, with `prefix` before each argument's name.
    std::string call(std::string_view prefix) const;
};

ProgramPlan planProgram(const Descriptor& descriptor, const Sampling& sampling, const FetchPoint& point);

/// Replaces each @name@. A line that holds nothing but an empty one goes.
std::string fillTemplate(std::string_view text, const std::map<std::string, std::string>& values);

/// The parts of a C++ program that depend on the API, as indented statements.
struct CppParts {
    std::string build, include, check, allocate, texture, readResult, cleanUp;
};

std::string cppProgram(const ProgramPlan& plan, const CppParts& parts);
/// Lines that declare width, height, rows, images, rowBytes and texels for `level`.
std::string cppLevelLayout(const ProgramPlan& plan);
/// Lines that set texture.borderColor, if it is used.
std::string cppBorderColor(const Sampler& sampler);

/// Lines for the fields of a texture and a view description that the two APIs spell alike.
std::string cppMipSettings(const ProgramPlan& plan, std::string_view mipFilter);
std::string cppViewRanges(const Descriptor& descriptor, const ResourceView& view);

Result<std::string> runtimeProgram(const ProgramPlan& plan);
Result<std::string> driverProgram(const ProgramPlan& plan);
Result<std::string> cupyProgram(const ProgramPlan& plan);

} // namespace tb
