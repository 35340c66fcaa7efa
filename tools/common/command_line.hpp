#pragma once

// The programs' options, errors and exit status.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace tools {

/// Options write into the variables given, whose values are the defaults that --help shows.
class command_line {
public:
    explicit command_line(const std::string& description);

    void flag(const std::string& name, bool& value, const std::string& help);
    void file(const std::string& name, std::string& path, const std::string& help);
    void option(const std::string& name, std::string& value, const std::string& help);
    void option(const std::string& name, std::size_t& value, std::size_t least, std::size_t most,
                const std::string& help);
    void option(const std::string& name, double& value, double least, double most, const std::string& help);
    /// Some of `valid`, with commas between.
    void choices(const std::string& name, std::vector<std::string>& values,
                 const std::vector<std::string>& valid, const std::string& help);

    /// Parses, and returns what `program` does; or 1 after an exception, or 2 for a wrong command line.
    int run(int argc, char** argv, const std::function<int()>& program);

private:
    std::shared_ptr<CLI::App> app_;
};

}  // namespace tools
