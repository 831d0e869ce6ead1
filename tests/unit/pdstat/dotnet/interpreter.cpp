#include "jstat_like/runtimes/dotnet/interpreter.hpp"

#include <sys/mman.h>

#include <string>
#include <vector>

#include "tests/support/library_image.hpp"
#include "tests/support/property.hpp"

namespace {

using namespace std::string_literals;
using pdstat::dotnet::Interpreter;
using pdstat::dotnet::Outcome;
using pdstat::dotnet::Scratch;

std::optional<Outcome> interpret(const std::string& code, const std::vector<std::uint64_t>& arguments = {}) {
    const auto memory = testing::memory_of(code);
    return Interpreter{memory}.call(testing::image_base, arguments);
}

std::optional<std::uint64_t> result_of(const std::string& code,
                                       const std::vector<std::uint64_t>& arguments = {}) {
    const auto outcome = interpret(code, arguments);
    return outcome ? outcome->result(8) : std::nullopt;
}

std::uint64_t run_on_processor(const std::string& code, const std::vector<std::uint64_t>& arguments) {
    static void* const
        page =  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): it runs what it writes
        ::mmap(nullptr, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(page != MAP_FAILED);
    // A sanitizer looks at the bytes before a function.
    char* const start = static_cast<char*>(page) + 16;
    code.copy(start, code.size());
    using Word = std::uint64_t;
    return reinterpret_cast<Word (*)(Word, Word, Word, Word)>(start)(arguments[0], arguments[1], arguments[2],
                                                                     arguments[3]);
}

int any_below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

/// Makes random instructions over rax, rcx, rdx, rsi and rdi, and the word below the stack pointer.
class RandomCode {
public:
    /// One instruction, or a comparison and what depends on it.
    static std::string step() {
        switch (any_below(9)) {
            case 0:  // mov
                return sized(0x88) + operands();
            case 1:  // movzx or movsx
                return wide() + bytes({0x0F, 0xB6 + 8 * any_below(2) + any_below(2)}) + operands();
            case 2:  // movsxd
                return bytes({0x48, 0x63}) + operands();
            case 3:  // lea
                return wide() + bytes({0x8D, 0x44 | name() << 3, any_below(4) << 6 | name() << 3 | name(),
                                       any_below(256)});
            case 4:  // imul
                return any_below(2) == 0 ? wide() + bytes({0x0F, 0xAF}) + operands()
                                         : wide() + bytes({0x6B}) + operands() + bytes({any_below(256)});
            case 5:  // shl, shr or sar
                return sized(0xC0) + operands(*rc::gen::element(4, 5, 7)) + bytes({any_below(256)});
            case 6:  // push and pop
                return bytes({0x50 + name(), 0x58 + name()});
            case 7:
                return arithmetic();
            default:
                return conditional();
        }
    }

private:
    static std::string bytes(std::initializer_list<int> values) {
        std::string text;
        std::ranges::transform(values, std::back_inserter(text),
                               [](int value) { return static_cast<char>(value); });
        return text;
    }
    static int name() { return *rc::gen::element(0, 1, 2, 6, 7); }
    static std::string wide() { return bytes({0x40 + 8 * any_below(2)}); }

    /// An opcode for operands of 1, 2, 4 or 8 bytes.
    static std::string sized(int for_bytes) {
        const int size = any_below(4);
        return (size == 1 ? bytes({0x66}) : "") +
               bytes({size == 3 ? 0x48 : 0x40, for_bytes + (size == 0 ? 0 : 1)});
    }

    static std::string operands(int first = name()) {
        return any_below(4) == 0 ? bytes({0x44 | first << 3, 0x24, 0xF8})
                                 : bytes({0xC0 | first << 3 | name()});
    }

    /// add, or, and, sub, xor, cmp or test.
    static std::string arithmetic() {
        const int operation = *rc::gen::element(0, 1, 4, 5, 6, 7);
        switch (any_below(3)) {
            case 0:
                return sized(8 * operation + 2 * any_below(2)) + operands();
            case 1:
                return wide() + bytes({0x83}) + operands(operation) + bytes({any_below(256)});
            default:
                return sized(0x84) + operands();
        }
    }

    static std::string conditional() {
        std::string code = arithmetic();
        if (any_below(4) == 0) {
            code += sized(0xFE) + operands(any_below(2));  // inc or dec
        }
        const int condition = *rc::gen::element(2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 14, 15);
        const std::string skipped = arithmetic();
        switch (any_below(3)) {
            case 0:
                return code + bytes({0x40, 0x0F, 0x90 + condition}) + operands(0);
            case 1:
                return code + wide() + bytes({0x0F, 0x40 + condition}) + operands();
            default:
                return code + bytes({0x70 + condition, static_cast<int>(skipped.size())}) + skipped;
        }
    }
};

}  // namespace

TEST_CASE("the interpreter gives what the processor gives, for any code of the operations that it knows") {
    testing::check_property([] {
        const auto edge =
            rc::gen::element<std::uint64_t>(0, 1, 0x7F, 0x80, 0x7FFF'FFFF, 0x8000'0000, 1ULL << 63, ~0ULL);
        const auto word = rc::gen::oneOf(edge, rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
        const auto arguments = *rc::gen::container<std::vector<std::uint64_t>>(4, word);
        std::string code = "\x48\x89\xF8\x48\x89\x74\x24\xF8";  // mov rax, rdi; mov [rsp - 8], rsi
        for (int steps = 0; steps < 40; ++steps) {
            code += RandomCode::step();
            // Each of the registers, and the word, goes into the result: imul rax, rax, 31; add rax, it.
            std::string function = code;
            for (const char* source : {"\xC1", "\xC2", "\xC6", "\xC7", "\x44\x24\xF8"}) {
                function += "\x48\x6B\xC0\x1F\x48\x03"s + source;
            }
            function += '\xC3';
            if (steps % 10 == 9) {
                RC_ASSERT(result_of(function, arguments) ==
                          std::optional{run_on_processor(function, arguments)});
            }
        }
    });
}

TEST_CASE("the interpreter takes a bounded number of reads for any bytes") {
    testing::check_property([](const std::vector<char>& bytes, std::uint64_t argument) {
        std::size_t reads = 0;
        const perfdata::finder::Memory endless{[&](std::uint64_t address, std::span<char> buffer) {
            ++reads;
            std::ranges::generate(buffer,
                                  [&] { return bytes.empty() ? '\0' : bytes[address++ % bytes.size()]; });
            return buffer.size();
        }};
        Interpreter interpreter{endless};
        for (std::uint64_t function = 0; function < bytes.size(); ++function) {
            std::ignore = interpreter.call(function, std::array{argument});
        }
        RC_ASSERT(reads <= Interpreter::most_reads);
    });
}

TEST_CASE("the interpreter stops reading at its limit") {
    std::size_t reads = 0;
    const perfdata::finder::Memory endless{[&](std::uint64_t /*address*/, std::span<char> buffer) {
        ++reads;
        return buffer.size();
    }};
    Interpreter interpreter{endless};
    for (std::uint64_t page = 0; page < Interpreter::most_reads; ++page) {
        REQUIRE(interpreter.load({page * 4096}).has_value());
    }
    CHECK_FALSE(interpreter.load({Interpreter::most_reads * 4096}).has_value());
    CHECK(reads == Interpreter::most_reads);
}

TEST_CASE("a function that does what no getter does has no outcome") {
    const std::string store = "\x48\x89\x37\xC3";  // mov [rdi], rsi
    CHECK(interpret(store, {Scratch::outputs, 1}).has_value());
    CHECK_FALSE(interpret(store, {testing::image_base, 1}).has_value());
    CHECK_FALSE(interpret(store, {Scratch::start + Scratch::size - 4, 1}).has_value());
    CHECK_FALSE(interpret("\xEB\xFE").has_value());               // an endless loop
    CHECK_FALSE(interpret("\x57\xEB\xFD", {1}).has_value());      // endless pushes
    CHECK_FALSE(interpret("\xE8\0\0\0\0\xC3"s).has_value());      // a call
    CHECK_FALSE(interpret("\x0F\x05\xC3").has_value());           // a system call
    CHECK_FALSE(interpret("\x48\x8B\x07\xC3", {8}).has_value());  // a load of unmapped memory
    CHECK_FALSE(interpret("\x90\x90").has_value());               // no end
}

TEST_CASE("what depends on floating point is unknown, and cannot steer a function") {
    const std::string convert = "\x48\x89\xF8\xF2\x48\x0F\x2C\xC0";  // mov rax, rdi; cvttsd2si rax, xmm0
    CHECK(interpret(convert + "\xC3", {1}).has_value());
    CHECK_FALSE(result_of(convert + "\xC3", {1}).has_value());
    CHECK_FALSE(interpret(convert + "\x48\x85\xC0\x74\0\xC3"s, {1}).has_value());  // test rax, rax; je
    CHECK(result_of(convert + "\x31\xC0\xC3", {1}) == 0);                          // xor eax, eax
}
