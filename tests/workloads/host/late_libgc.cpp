// Loads the plug-in that its argument names, and has it collect three times. The plug-in brings libgc.
#include <dlfcn.h>

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
    void* plugin = argc > 1 ? ::dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
    auto* collect =
        plugin != nullptr ? reinterpret_cast<unsigned long (*)()>(::dlsym(plugin, "collect")) : nullptr;
    if (collect == nullptr) {
        return 1;
    }
    collect();
    collect();
    std::puts(std::to_string(collect()).c_str());
    std::fflush(stdout);
    std::getchar();
}
