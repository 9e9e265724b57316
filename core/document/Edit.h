#pragma once

#include "base/Error.h"

#include <concepts>
#include <memory>
#include <typeinfo>

namespace tb {

class Change;

enum class UndoPolicy : std::uint8_t {
    Keep,
    Discard, ///< Keeps nothing for undoing the edit, and so ends the history. For when that is full.
};

/// What it takes to repeat an edit on another device.
enum class Replay : std::uint8_t {
    FromArray,   ///< The array as it was before.
    FromNothing, ///< The edit replaces the array without reading it.
    Impossible,  ///< The edit holds arrays of its device, or runs only there.
};

/// Holds any edit. Copies share it and nothing changes it, so any thread may have one.
///
/// An edit is a struct of parameters with these members:
///
///     Result<void> apply(Change&) const;
///     std::string name() const;          // For the history: "Fill". Without it, the title in kInfo.
///     static constexpr EditInfo kInfo;   // Only where it has a step: see edits/EditKind.h.
///     int stroke;                        // Optional: see stroke() below.
///     static constexpr Replay kReplay;   // Optional: without it, Replay::FromArray.
///     static constexpr bool kOnlyMoves;  // Optional: true where it only moves texels, and so can keep all 64 bits.
class Edit {
public:
    template <class Value>
        requires(!std::same_as<Value, Edit>) && requires(const Value& value, Change& change) { value.apply(change); }
    Edit(Value value) : m_held(std::make_shared<Holder<Value>>(std::move(value)))
    {
        const Value& held = *as<Value>();
        if constexpr (requires { held.name(); })
            m_name = held.name();
        else
            m_name = Value::kInfo.title;
        if constexpr (requires { held.stroke; })
            m_stroke = held.stroke;
        if constexpr (requires { Value::kReplay; })
            m_replay = Value::kReplay;
        m_onlyMoves = requires { requires Value::kOnlyMoves; };
        m_hasStep = requires { Value::kInfo; };
    }

    const std::string& name() const { return m_name; }

    Result<void> apply(Change& change) const;
    /// Successive edits with the same number, other than 0, are one step of the history.
    int stroke() const { return m_stroke; }
    Replay replay() const { return m_replay; }

    const std::type_info& type() const { return m_held->type(); }
    /// Null for an edit of another type.
    template <class Value>
    const Value* as() const
    {
        return type() == typeid(Value) ? &static_cast<const Holder<Value>&>(*m_held).value : nullptr;
    }

    /// True for an edit that is plain parameters. Others may hold texels or arrays.
    bool hasStep() const { return m_hasStep; }
    /// What a History lists: the edit if it has a step, else a stand-in with its name that fails when it is applied.
    Edit forHistory() const;

private:
    struct Held {
        virtual ~Held() = default;
        virtual Result<void> apply(Change& change) const = 0;
        virtual const std::type_info& type() const = 0;
    };

    template <class Value>
    struct Holder final : Held {
        explicit Holder(Value from) : value(std::move(from)) {}
        Result<void> apply(Change& change) const override { return value.apply(change); }
        const std::type_info& type() const override { return typeid(Value); }

        Value value;
    };

    std::shared_ptr<const Held> m_held;
    std::string m_name;
    int m_stroke = 0;
    Replay m_replay = Replay::FromArray;
    bool m_onlyMoves = false;
    bool m_hasStep = false;
};

} // namespace tb
