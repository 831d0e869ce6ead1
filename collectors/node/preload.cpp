// Preloaded into every program under `pdstat run`. In Node.js it adds register.cjs to NODE_OPTIONS, unless
// that would change what the program does. In every program it takes out what a parent has added. It is
// linked without the C and C++ runtimes, and may call only what every C library has long had.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <span>

// NOLINTBEGIN(concurrency-mt-unsafe): a program has one thread while its libraries start

// Null unless the program has Node-API.
extern "C" [[gnu::weak]] void napi_get_node_version();

namespace {

constexpr const char* variable = "NODE_OPTIONS";

// With one of these, Node.js refuses the addon or the file that loads it, or takes its options from a file
// only if NODE_OPTIONS does not override them.
constexpr std::array forbidding_options{"--no-addons",
                                        "--permission",
                                        "--experimental-permission",
                                        "--experimental-policy",
                                        "--build-snapshot",
                                        "--snapshot-blob",
                                        "--experimental-sea-config",
                                        "--build-sea",
                                        "--experimental-config",
                                        "--experimental-default-config",
                                        "--config-file"};

/// Node.js takes an underscore in an option's name for a dash.
bool starts_with_option(const char* word, const char* option) noexcept {
    for (; *option != '\0'; ++word, ++option) {
        if (*word != *option && (*word != '_' || *option != '-')) {
            return false;
        }
    }
    return true;
}

bool starts_with_forbidding_option(const char* text) noexcept {
    // NOLINTNEXTLINE(readability-use-anyofallof): <algorithm> may call into the C++ runtime
    for (const char* option : forbidding_options) {
        if (starts_with_option(text, option)) {
            return true;
        }
    }
    return false;
}

/// A pipe cannot be read without taking its content from the program, so it may set anything.
bool may_set_options(const char* env_file) noexcept {
    const int file = ::open(env_file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    static std::array<char, 65536> text;
    const ssize_t size = ::pread(file, text.data(), text.size(), 0);
    ::close(file);
    const auto bytes = static_cast<std::size_t>(size);
    return size < 0 || bytes == text.size() ||
           ::memmem(text.data(), bytes, variable, std::strlen(variable)) != nullptr;
}

/// Only Node.js knows where its own options end, so the script's arguments are taken for options too.
bool forbids_addon(std::span<char* const> words, const char* options) noexcept {
    for (std::size_t at = 1; at < words.size(); ++at) {
        if (starts_with_forbidding_option(words[at])) {
            return true;
        }
        if (options == nullptr && starts_with_option(words[at], "--env-file")) {
            const char* equals = std::strchr(words[at], '=');
            const char* next = at + 1 < words.size() ? words[at + 1] : "";
            if (may_set_options(equals != nullptr ? equals + 1 : next)) {
                return true;
            }
        }
    }
    for (const char* rest = options; rest != nullptr && *rest != '\0'; ++rest) {
        if (starts_with_forbidding_option(rest)) {
            return true;
        }
    }
    return false;
}

/// Other programs have Node-API too, such as Electron, and some complain of NODE_OPTIONS.
bool is_node() noexcept {
    std::array<char, PATH_MAX> path;
    const ssize_t size =
        &napi_get_node_version != nullptr ? ::readlink("/proc/self/exe", path.data(), path.size() - 1) : -1;
    if (size <= 0) {
        return false;
    }
    path[static_cast<std::size_t>(size)] = '\0';
    const char* slash = std::strrchr(path.data(), '/');
    return slash != nullptr && std::strncmp(slash, "/node", 5) == 0;
}

/// The option that loads register.cjs from the folder of this library.
class RequireOption {
public:
    RequireOption() noexcept {
        Dl_info own{};
        const char* library = ::dladdr(&forbidding_options, &own) != 0 ? own.dli_fname : "";
        // Node.js would take these characters for quoting.
        if (*library == '/' && std::strlen(library) < PATH_MAX && std::strpbrk(library, "\"\\ ") == nullptr) {
            append(prefix, std::strlen(prefix));
            append(library, static_cast<std::size_t>(std::strrchr(library, '/') - library));
            append(file, std::strlen(file));
        }
    }

    /// Node.js does not start if it cannot read the file.
    [[nodiscard]] bool is_usable() const noexcept {
        return size_ > 0 && ::access(text_.data() + std::strlen(prefix), R_OK) == 0;
    }

    void add_to_environment() const noexcept {
        const char* present = std::getenv(variable);
        const char* whole = text_.data();
        set_variable(whole, size_, present != nullptr ? " " : "", present != nullptr ? present : "");
    }

    void remove_from_environment() const noexcept {
        const char* present = std::getenv(variable);
        const char* found = present != nullptr && size_ > 0 ? std::strstr(present, text_.data()) : nullptr;
        if (found == nullptr) {
            return;
        }
        const char* rest = found + size_;
        if (found == present && *rest == '\0') {
            ::unsetenv(variable);
        } else {
            set_variable(present, static_cast<std::size_t>(found - present), "",
                         *rest == ' ' ? rest + 1 : rest);
        }
    }

private:
    static constexpr const char* prefix = "--require=";
    static constexpr const char* file = "/register.cjs";

    void append(const char* part, std::size_t bytes) noexcept {
        std::memcpy(text_.data() + size_, part, bytes);
        size_ += bytes;
        text_[size_] = '\0';
    }

    static void set_variable(const char* head, std::size_t head_bytes, const char* gap,
                             const char* tail) noexcept {
        const std::size_t gap_bytes = std::strlen(gap);
        const std::size_t tail_bytes = std::strlen(tail) + 1;
        // NOLINTNEXTLINE(clang-analyzer-optin.taint.TaintedAlloc): the size is that of texts in memory
        if (auto* value = static_cast<char*>(std::malloc(head_bytes + gap_bytes + tail_bytes))) {
            std::memcpy(value, head, head_bytes);
            std::memcpy(value + head_bytes, gap, gap_bytes);  // NOLINT(bugprone-not-null-terminated-result)
            std::memcpy(value + head_bytes + gap_bytes, tail, tail_bytes);
            ::setenv(variable, value, 1);
            std::free(value);
        }
    }

    std::array<char, PATH_MAX + 32> text_;
    std::size_t size_ = 0;
};

/// glibc passes a constructor the arguments of `main`. Other C libraries pass none, and lack this function.
extern "C" [[gnu::weak]] const char* gnu_get_libc_version();

[[gnu::constructor]] void adjust_node_options(int count, char** words) noexcept {
    const int saved_errno = errno;
    const bool wants_addon = &gnu_get_libc_version != nullptr && is_node();
    if (wants_addon || std::getenv(variable) != nullptr) {
        const RequireOption option;
        option.remove_from_environment();
        if (wants_addon && option.is_usable() &&
            !forbids_addon({words, static_cast<std::size_t>(count)}, std::getenv(variable))) {
            option.add_to_environment();
        }
    }
    errno = saved_errno;
}

}  // namespace

// NOLINTEND(concurrency-mt-unsafe)
