#include "jstat_like/runtimes/hotspot/java_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "jstat_like/runtimes/launch_names.hpp"
#include "jstat_like/runtimes/region_figures.hpp"
#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/os/safe_open.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;
using namespace std::string_view_literals;
using perfdata::os::take_until;
using Words = std::span<const std::string>;

/// The main class, module or jar in a command line of `java`, and what follows it.
Words from_main_on(Words command_line) {
    constexpr std::array take_a_value{"-cp"sv,
                                      "-classpath"sv,
                                      "--class-path"sv,
                                      "-p"sv,
                                      "--module-path"sv,
                                      "--add-modules"sv,
                                      "--add-opens"sv,
                                      "--add-exports"sv,
                                      "--add-reads"sv,
                                      "--patch-module"sv,
                                      "--limit-modules"sv,
                                      "--source"sv,
                                      "--upgrade-module-path"sv,
                                      "--enable-native-access"sv};
    if (command_line.empty() || file_name_of(command_line.front()) != "java") {
        return {};
    }
    for (std::size_t at = 1; at < command_line.size(); ++at) {
        const std::string& word = command_line[at];
        if (word.starts_with('@')) {
            break;  // a file of arguments, which may name the main class
        }
        if (!word.starts_with('-') || word.starts_with("--module=")) {
            return command_line.subspan(at);
        }
        at += std::ranges::contains(take_a_value, word) ? 1U : 0U;
    }
    return {};
}

/// Corrects `main` and `arguments` where splitting the JVM's record of its command at the first space is
/// wrong: for a jar whose path holds a space, and for a JVM that has no such record.
void find_main(pid_t pid, const Counters& counters, Launch& launch) {
    const std::string_view command = counters.text(names::command);
    // With -jar, the class path is the jar's.
    const std::string_view jar = counters.text(names::class_path);
    if (jar.contains(' ') && (command == jar || command.starts_with(std::string{jar} + ' '))) {
        split_command(counters, jar, launch);
    } else if (command.empty() && !launch.command_line.empty()) {
        // It is still starting, or a program of some other kind has started it through JNI.
        const Words words = from_main_on(launch.command_line);
        launch.main = words.empty() ? program_path(pid, launch.command_line) : words.front();
    }
}

/// The value of the last `-D` for a property. The command line has it whole even if it holds a space.
std::string property(const Launch& launch, std::string_view name) {
    const std::string start = fmt::format("-D{}=", name);
    const Words command_line = launch.command_line;
    std::string_view value;
    for (const std::string& word :
         command_line.first(command_line.size() - from_main_on(command_line).size())) {
        value = word.starts_with(start) ? std::string_view{word}.substr(start.size()) : value;
    }
    // The JVM's own record also has the options from its environment and from files.
    std::string_view recorded = value.empty() && launch.options ? std::string_view{*launch.options} : "";
    while (!recorded.empty()) {
        const std::string_view word = take_until(recorded, ' ');
        const bool is_whole = !recorded.empty() || !launch.options_are_cut;
        value = is_whole && word.starts_with(start) ? word.substr(start.size()) : value;
    }
    return std::string{value};
}

std::string directory_name(pid_t pid, std::string_view path) {
    const bool is_plain = path.starts_with('/') && !path.contains("/.");
    return std::string{file_name_of(is_plain ? std::string{path} : absolute_path(pid, path))};
}

/// The application's own main class, from the manifest of a Spring Boot jar that has been unpacked.
std::string start_class(pid_t pid, std::string_view directory) {
    const auto manifest = perfdata::os::pin_below(perfdata::proc::Path{pid, "root"}.c_str(),
                                                  absolute_path(pid, directory) + "/META-INF/MANIFEST.MF");
    std::vector<char> buffer(std::size_t{64} * 1024);
    std::string_view text =
        manifest ? perfdata::os::read_start(manifest->open().get(), buffer).value_or("") : "";
    constexpr std::string_view key = "Start-Class: ";
    std::string name;
    while (!text.empty()) {
        std::string_view line = take_until(text, '\n');
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        // A long value goes on in lines that start with a space.
        if (name.empty() ? line.starts_with(key) : line.starts_with(' ')) {
            name += line.substr(name.empty() ? key.size() : 1);
        } else if (!name.empty()) {
            break;
        }
    }
    return name;
}

/// What a launcher that many applications share is running.
std::string launched_name(pid_t pid, const Counters& counters, std::string_view name, const Launch& launch) {
    constexpr std::array interpreters{"org.jruby.Main"sv,
                                      "org.jruby.main.Main"sv,
                                      "org.python.util.jython"sv,
                                      "clojure.main"sv,
                                      "org.codehaus.groovy.tools.GroovyStarter"sv,
                                      "com.sun.tools.javac.launcher.Main"sv,
                                      "com.sun.tools.javac.launcher.SourceLauncher"sv};
    if (name == "org.apache.catalina.startup.Bootstrap") {
        const std::string base = property(launch, "catalina.base");
        return directory_name(pid, base.empty() ? property(launch, "catalina.home") : base);
    }
    if (name == "start.jar" || name.starts_with("org.eclipse.jetty.start.") ||
        name.starts_with("org.eclipse.jetty.xml.")) {
        return directory_name(pid, property(launch, "jetty.base"));
    }
    if (name.starts_with("org.springframework.boot.loader.")) {
        std::string_view class_path = counters.text(names::class_path);
        const std::string_view first = take_until(class_path, ':');
        return first.ends_with(".jar") || first.ends_with(".war") ? std::string{file_name_of(first)}
                                                                  : start_class(pid, first);
    }
    const Words words = from_main_on(launch.command_line);
    if (!std::ranges::contains(interpreters, name) || words.empty()) {
        return "";
    }
    // The launcher of source files is not on the command line itself.
    return script_name(pid, words.subspan(name.starts_with("com.sun.") ? 0 : 1));
}

std::string java_service_name(pid_t pid, const Counters& counters, std::string_view name,
                              const Launch& launch) {
    constexpr std::array name_properties{"otel.service.name"sv,
                                         "spring.application.name"sv,
                                         "quarkus.application.name"sv,
                                         "micronaut.application.name"sv,
                                         "dd.service"sv,
                                         "elastic.apm.service_name"sv,
                                         "newrelic.config.app_name"sv,
                                         "service.name"sv,
                                         "application.name"sv,
                                         "app.name"sv};
    for (const std::string_view key : name_properties) {
        if (std::string value = property(launch, key); !value.empty()) {
            return value;
        }
    }
    return launched_name(pid, counters, name, launch);
}

/// Whether the launcher was given the name of a class, and not of a file.
bool is_class(const Counters& counters, const Launch& launch) {
    const std::string_view main = launch.main ? std::string_view{*launch.main} : "";
    const bool is_program =
        counters.text(names::command).empty() && from_main_on(launch.command_line).empty();
    return !is_program && main != counters.text(names::class_path) && !main.ends_with(".jar") &&
           !main.ends_with(".war");
}

}  // namespace

bool describe_jvm(pid_t pid, const Counters& counters, const Jvm& jvm, Description& description,
                  Launch& launch) {
    read_launch_counters(counters, launch);
    find_main(pid, counters, launch);
    description.name = file_name_of(launch.main.value_or(""));
    description.short_name =
        description.name.substr(is_class(counters, launch) ? description.name.rfind('.') + 1 : 0);
    if (!launch.command_line.empty()) {
        description.service_name = java_service_name(pid, counters, description.name, launch);
    }

    description.platform = Platform::jvm;
    description.runtime = jvm.version > 0 ? fmt::format("Java {}", jvm.version) : "Java";
    description.collector = jvm.gc.name.empty() ? counters.text(names::collectors[0].name) : jvm.gc.name;
    read_product(counters, description);
    // Up to JDK 8 the virtual machine has a version of its own, which ends with the same build number.
    if (const std::string_view java = counters.text(names::java_version); java.starts_with("1.")) {
        const std::size_t build = std::min(description.version.rfind("-b"), description.version.size());
        description.version = fmt::format("{}{}", java, description.version.substr(build));
    }
    return counters.snapshot().position(names::command).has_value();
}

}  // namespace pdstat::hotspot
