// Loads series into prometheus-cpp, then prints the CPU milliseconds of each of several scrapes that only
// collect and serialise them. A line of stdin is a name, a value, and labels' names and values, between tabs.
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <ctime>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

int main() {
    prometheus::Registry registry;
    std::map<std::string, prometheus::Family<prometheus::Gauge>*> families;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream fields{line};
        std::string name;
        std::string value;
        std::getline(std::getline(fields, name, '\t'), value, '\t');
        prometheus::Labels labels;
        for (std::string label; std::getline(fields, label, '\t');) {
            std::getline(fields, labels[label], '\t');
        }
        auto*& family = families[name];
        if (family == nullptr) {
            family = &prometheus::BuildGauge().Name(name).Register(registry);
        }
        family->Add(labels).Set(std::stod(value));
    }
    for (int scrape = 0; scrape < 15; ++scrape) {
        const std::clock_t began = std::clock();
        if (prometheus::TextSerializer{}.Serialize(registry.Collect()).empty()) {
            return 1;
        }
        std::cout << static_cast<double>(std::clock() - began) * 1000 / CLOCKS_PER_SEC << '\n';
    }
}
