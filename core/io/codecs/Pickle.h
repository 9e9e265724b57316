#pragma once

// Python's pickles, read as data. Nothing that they name is imported or called.

#include "base/Error.h"

#include <functional>
#include <vector>

namespace tb {

struct PickleValue {
    enum class Kind : std::uint8_t {
        Other,   ///< None, a float or bytes. The text says which.
        Integer, ///< Or a truth value.
        Text,
        List,       ///< Or a tuple or set.
        Dictionary, ///< Its items are keys and values in turn.
        Name,       ///< Of a class or function, with its module.
        Call,       ///< What calling the name in `text` with the items would give.
        Reference,  ///< To something outside of the pickle, which the one item identifies.
    };

    Kind kind = Kind::Other;
    std::int64_t number = 0;
    std::string text;
    std::vector<size_t> items; ///< Indices among the pickle's values. They may lead in circles.
};

struct Pickle {
    std::vector<PickleValue> values;
    size_t root = 0;

    const PickleValue& operator[](size_t index) const { return values[index]; }
};

/// Gives the next `count` bytes, or fails. It checks before it allocates.
using ReadPickle = std::function<Result<std::string>(size_t count)>;

/// Reads one pickle of protocol 2 to 5, up to and with its last byte. An ordered dictionary becomes a plain one.
Result<Pickle> readPickle(const ReadPickle& read);

} // namespace tb
