#include "command_line.hpp"

#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>

#include <CLI/CLI.hpp>

namespace tools {

command_line::command_line(const std::string& description) : app_(std::make_shared<CLI::App>(description)) {
    app_->option_defaults()->always_capture_default();
    app_->footer("OCL_PLATFORM, OCL_VENDOR, OCL_DEVICE, OCL_TYPE and OCL_POSITION choose the device.");
}

void command_line::flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void command_line::file(const std::string& name, std::string& path, const std::string& help) {
    app_->add_option(name, path, help)->required()->check(CLI::ExistingFile.description(""));
}

void command_line::option(const std::string& name, std::string& value, const std::string& help) {
    app_->add_option(name, value, help);
}

void command_line::option(const std::string& name, std::size_t& value, std::size_t least, std::size_t most,
                          const std::string& help) {
    app_->add_option(name, value, help)->check(CLI::Range(least, most).description(""));
}

void command_line::option(const std::string& name, double& value, double least, double most,
                          const std::string& help) {
    // NaN passes CLI11's test of a range.
    const auto is_number = [](const std::string& text) {
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? "not a number" : "";
    };
    app_->add_option(name, value, help)->check(CLI::Range(least, most).description(""))->check(is_number);
}

void command_line::choices(const std::string& name, std::vector<std::string>& values,
                           const std::vector<std::string>& valid, const std::string& help) {
    app_->add_option(name, values, help)->delimiter(',')->check(CLI::IsMember(valid))->default_str("");
}

int command_line::run(int argc, char** argv, const std::function<int()>& program) {
    try {
        app_->parse(argc, argv);
        return program();
    } catch (const CLI::ParseError& mistake) {
        return app_->exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}

}  // namespace tools
