#include "io/codecs/Pickle.h"

#include <cstring>
#include <map>

namespace tb {
namespace {

using PickleKind = PickleValue::Kind;

/// By the names that Python's pickletools gives them.
enum class Opcode : std::uint8_t {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinPersId = 'Q',
    Reduce = 'R',
    BinString = 'T',
    ShortBinString = 'U',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    NewObj = 0x81,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
    Long4 = 0x8b,
    ShortBinUnicode = 0x8c,
    BinUnicode8 = 0x8d,
    BinBytes8 = 0x8e,
    EmptySet = 0x8f,
    AddItems = 0x90,
    FrozenSet = 0x91,
    NewObjEx = 0x92,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
    ByteArray8 = 0x96,
};

/// The stack machine. It builds values, and a call only becomes a value that says what was to be called.
class Unpickler {
public:
    explicit Unpickler(const ReadPickle& read) : m_read(read) {}

    Result<Pickle> run() &&
    {
        for (auto code = static_cast<Opcode>(TB_TRY(number(1))); code != Opcode::Stop;
             code = static_cast<Opcode>(TB_TRY(number(1))))
            TB_TRY(step(code));
        m_pickle.root = TB_TRY(pop(1)).front();
        return std::move(m_pickle);
    }

private:
    static Failure damaged()
    {
        return fail(ErrorKind::DamagedFile, "Its pickle is damaged: an operation lacks its operands.");
    }

    Result<size_t> number(size_t bytes)
    {
        size_t value = 0;
        const std::string read = TB_TRY(m_read(bytes));
        std::memcpy(&value, read.data(), bytes);
        return value;
    }

    /// With its length before it.
    Result<std::string> counted(size_t lengthBytes) { return number(lengthBytes).and_then(m_read); }

    Result<std::string> line()
    {
        std::string text;
        while (!text.ends_with('\n'))
            text += TB_TRY(m_read(1));
        text.pop_back();
        return text;
    }

    Result<void> push(PickleValue value)
    {
        m_stack.push_back(m_pickle.values.size());
        m_pickle.values.push_back(std::move(value));
        return {};
    }

    Result<void> pushText(size_t lengthBytes)
    {
        return counted(lengthBytes).and_then([&](const std::string& text) {
            return push({PickleKind::Text, 0, text});
        });
    }

    Result<void> pushBytes(size_t lengthBytes)
    {
        return counted(lengthBytes).and_then([&](const std::string&) { return push({PickleKind::Other, 0, "bytes"}); });
    }

    Result<void> pushInteger(size_t bytes)
    {
        const size_t code = TB_TRY(number(bytes));
        return push({PickleKind::Integer, static_cast<std::int32_t>(code)});
    }

    Result<void> pushLong(size_t lengthBytes)
    {
        const std::string bytes = TB_TRY(counted(lengthBytes));
        if (bytes.size() > sizeof(std::int64_t))
            return push({PickleKind::Other, 0, "a number"});
        std::int64_t value = !bytes.empty() && (bytes.back() & 0x80) != 0 ? -1 : 0;
        std::memcpy(&value, bytes.data(), bytes.size());
        return push({PickleKind::Integer, value});
    }

    Result<std::vector<size_t>> pop(size_t count)
    {
        if (count > m_stack.size() - (m_marks.empty() ? 0 : m_marks.back()))
            return damaged();
        std::vector<size_t> popped(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return popped;
    }

    Result<std::vector<size_t>> popToMark()
    {
        if (m_marks.empty())
            return damaged();
        Result<std::vector<size_t>> popped = pop(m_stack.size() - m_marks.back());
        m_marks.pop_back();
        return popped;
    }

    Result<void> pushOf(PickleKind kind, const Result<std::vector<size_t>>& items)
    {
        return items.and_then([&](const std::vector<size_t>& own) { return push({kind, 0, {}, own}); });
    }

    /// The items of an object of another class are dropped.
    Result<void> addTo(PickleKind kind, const Result<std::vector<size_t>>& items)
    {
        if (!items || m_stack.empty() || (kind == PickleKind::Dictionary && items->size() % 2 != 0))
            return damaged();
        if (PickleValue& target = m_pickle.values[m_stack.back()]; target.kind == kind)
            target.items.insert(target.items.end(), items->begin(), items->end());
        return {};
    }

    Result<void> pushName(const std::string& module, const std::string& name)
    {
        constexpr size_t kLongest = 200;
        return push({PickleKind::Name, 0, module.substr(0, kLongest) + '.' + name.substr(0, kLongest)});
    }

    Result<void> pushCall(size_t operands)
    {
        constexpr size_t kMostArguments = 16;
        const std::vector<size_t> popped = TB_TRY(pop(operands));
        const PickleValue& callee = m_pickle[popped[0]];
        const std::string name = callee.kind == PickleKind::Name ? callee.text : "an object";
        const std::vector<size_t>& all = m_pickle[popped[1]].items;
        std::vector<size_t> arguments(all.begin(),
                                      all.begin() + static_cast<std::ptrdiff_t>(std::min(all.size(), kMostArguments)));
        if ((name == "collections.OrderedDict" && arguments.empty()) || name == "collections.defaultdict")
            return push({PickleKind::Dictionary});
        return push({PickleKind::Call, 0, name, std::move(arguments)});
    }

    Result<void> remember(const Result<size_t>& key)
    {
        if (!key || m_stack.empty())
            return damaged();
        m_memo[*key] = m_stack.back();
        return {};
    }

    Result<void> recall(const Result<size_t>& key)
    {
        if (!key || !m_memo.contains(*key))
            return damaged();
        m_stack.push_back(m_memo.at(*key));
        return {};
    }

    Result<void> step(Opcode code)
    {
        const auto dropped = [](const auto& /*operands*/) {};
        switch (code) {
        case Opcode::Proto: return number(1).map(dropped);
        case Opcode::Frame: return number(8).map(dropped);
        case Opcode::Mark: m_marks.push_back(m_stack.size()); return {};
        // What an object's state holds is never looked at.
        case Opcode::Build:
        case Opcode::Pop: return pop(1).map(dropped);
        case Opcode::PopMark: return popToMark().map(dropped);
        case Opcode::EmptyTuple:
        case Opcode::EmptyList:
        case Opcode::EmptySet: return push({PickleKind::List});
        case Opcode::EmptyDict: return push({PickleKind::Dictionary});
        case Opcode::Tuple:
        case Opcode::FrozenSet: return pushOf(PickleKind::List, popToMark());
        case Opcode::Tuple1: return pushOf(PickleKind::List, pop(1));
        case Opcode::Tuple2: return pushOf(PickleKind::List, pop(2));
        case Opcode::Tuple3: return pushOf(PickleKind::List, pop(3));
        case Opcode::Append: return addTo(PickleKind::List, pop(1));
        case Opcode::Appends:
        case Opcode::AddItems: return addTo(PickleKind::List, popToMark());
        case Opcode::SetItem: return addTo(PickleKind::Dictionary, pop(2));
        case Opcode::SetItems: return addTo(PickleKind::Dictionary, popToMark());
        case Opcode::BinPersId: return pushOf(PickleKind::Reference, pop(1));
        case Opcode::Reduce:
        case Opcode::NewObj: return pushCall(2);
        case Opcode::NewObjEx: return pushCall(3);
        case Opcode::BinPut: return remember(number(1));
        case Opcode::LongBinPut: return remember(number(4));
        case Opcode::Memoize: return remember(m_memo.size());
        case Opcode::BinGet: return recall(number(1));
        case Opcode::LongBinGet: return recall(number(4));
        default: return pushPlain(code);
        }
    }

    Result<void> pushPlain(Opcode code)
    {
        switch (code) {
        case Opcode::None: return push({PickleKind::Other, 0, "None"});
        case Opcode::NewTrue: return push({PickleKind::Integer, 1});
        case Opcode::NewFalse: return push({PickleKind::Integer, 0});
        case Opcode::BinInt1: return pushInteger(1);
        case Opcode::BinInt2: return pushInteger(2);
        case Opcode::BinInt: return pushInteger(4);
        case Opcode::Long1: return pushLong(1);
        case Opcode::Long4: return pushLong(4);
        case Opcode::BinFloat:
            return number(8).and_then([&](size_t) { return push({PickleKind::Other, 0, "a number"}); });
        case Opcode::ShortBinString:
        case Opcode::ShortBinUnicode: return pushText(1);
        case Opcode::BinString:
        case Opcode::BinUnicode: return pushText(4);
        case Opcode::BinUnicode8: return pushText(8);
        case Opcode::ShortBinBytes: return pushBytes(1);
        case Opcode::BinBytes: return pushBytes(4);
        case Opcode::BinBytes8:
        case Opcode::ByteArray8: return pushBytes(8);
        case Opcode::Global: {
            const std::string module = TB_TRY(line());
            return line().and_then([&](const std::string& name) { return pushName(module, name); });
        }
        case Opcode::StackGlobal: {
            const std::vector<size_t> parts = TB_TRY(pop(2));
            return pushName(m_pickle[parts[0]].text, m_pickle[parts[1]].text);
        }
        default:
            return fail(ErrorKind::UnsupportedFile,
                        "Its pickle has the opcode {:#04x}, which torch.save does not write.", static_cast<int>(code));
        }
    }

    const ReadPickle& m_read;
    Pickle m_pickle;
    std::vector<size_t> m_stack;
    std::vector<size_t> m_marks;
    std::map<size_t, size_t> m_memo;
};

} // namespace

Result<Pickle> readPickle(const ReadPickle& read)
{
    return Unpickler(read).run();
}

} // namespace tb
