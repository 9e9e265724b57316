#include "app/agent/LaunchFilter.h"

#include <cxxabi.h>

namespace tb::agent {
namespace {

std::string demangled(const char* symbol)
{
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                      std::free);
    return name && std::string_view(symbol).starts_with("_Z") ? name.get() : symbol;
}

} // namespace

LaunchFilter::LaunchFilter(const CaptureSettings& settings, EventLog& log) : m_settings(settings), m_log(log)
{
    regcomp(&m_pattern, settings.kernels.c_str(), REG_EXTENDED | REG_NOSUB);
}

std::optional<LaunchFilter::Chosen> LaunchFilter::choose(const char* symbol)
{
    auto known = m_names.find(std::string_view(symbol));
    if (known == m_names.end()) {
        const std::string name = demangled(symbol);
        const bool matches = regexec(&m_pattern, name.c_str(), 0, nullptr, 0) == 0;
        known = m_names.emplace(symbol, matches ? std::optional(name) : std::nullopt).first;
    }
    const std::optional<std::string>& name = known->second;
    if (!name) {
        m_log.admit("Kernels that do not match the pattern are left out. What they change shows at the next snapshot.");
        return std::nullopt;
    }
    const size_t number = m_count++;
    if (number == 0 && m_settings.firstLaunch > 0)
        m_log.admit(fmt::format("The launches before number {} are left out.", m_settings.firstLaunch));
    if (number == m_settings.endLaunch)
        m_log.admit(
            fmt::format("The launches from number {} on are left out. Choose another range to see them.", number));
    if (number < m_settings.firstLaunch || number >= m_settings.endLaunch)
        return std::nullopt;
    return Chosen{*name, number};
}

} // namespace tb::agent
