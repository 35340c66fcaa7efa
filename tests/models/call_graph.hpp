// Finds, in LLVM's textual IR, the functions that a linker would have to supply to each kernel.
#pragma once

#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace driver_model {

struct undefined_call {
    std::string kernel;
    std::string symbol;

    bool is_mangled() const { return symbol.starts_with("_Z"); }

    // "_Z4tanhd" is "tanh" with the parameters "d".
    std::string name() const { return is_mangled() ? symbol.substr(name_start(), name_length()) : symbol; }
    std::string parameters() const { return is_mangled() ? symbol.substr(name_start() + name_length()) : ""; }

private:
    size_t name_start() const { return symbol.find_first_not_of("0123456789", 2); }
    size_t name_length() const { return std::stoul(symbol.substr(2)); }
};

inline std::vector<undefined_call> undefined_calls(const std::string& ir) {
    std::map<std::string, std::vector<std::string>> callees;  // Of each defined function.
    std::vector<std::string> kernels;
    std::string caller;
    std::istringstream lines(ir);
    for (std::string line; std::getline(lines, line);) {
        const size_t sigil = line.find('@');
        const size_t end = line.find_first_of("(, ", sigil);
        if (end == std::string::npos || line[end] != '(') continue;
        const std::string symbol = line.substr(sigil + 1, end - sigil - 1);
        if (line.starts_with("define ")) {
            callees[caller = symbol];
            if (line.find("_kernel ") < sigil) kernels.push_back(symbol);
        } else if (line.find(" call ") < sigil && !symbol.starts_with("llvm.")) {
            callees[caller].push_back(symbol);
        }
    }

    std::vector<undefined_call> calls;
    for (const std::string& kernel : kernels) {
        std::vector<std::string> reached{kernel};
        std::set<std::string> seen{kernel};
        for (size_t next = 0; next < reached.size(); ++next) {
            const auto definition = callees.find(reached[next]);
            if (definition == callees.end()) {
                calls.push_back({kernel, reached[next]});
                continue;
            }
            for (const std::string& callee : definition->second)
                if (seen.insert(callee).second) reached.push_back(callee);
        }
    }
    return calls;
}

}  // namespace driver_model
