#include "judges.hpp"

#include <algorithm>
#include <cctype>

#include "apple_headers.hpp"
#include "call_graph.hpp"
#include "clang_process.hpp"

namespace driver_model {
namespace {

using strings = std::vector<std::string>;

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

std::string between_commas(const std::string& text) { return "," + text + ","; }

// Keeps what changes a source's meaning. A flag such as -w would only overrule the judge.
strings language_options(const strings& options) {
    strings kept;
    bool is_operand = false;
    for (const std::string& option : options) {
        const bool takes_operand = option.starts_with("-D") || option.starts_with("-I");
        if (is_operand || takes_operand || option.starts_with("-cl-std=") ||
            option == "-cl-single-precision-constant" || option == "-cl-fast-relaxed-math")
            kept.push_back(option);
        is_operand = takes_operand && option.size() == 2;
    }
    return kept;
}

clang_result compile(const submission& job, const strings& action, const std::string& header = "") {
    std::string extensions = "-cl-ext=-all";
    for (const std::string& name : job.driver.extensions()) extensions.append(",+").append(name);
    strings arguments{"-cl-std=CL" + job.driver.version(),
                      "-D__OPENCL_VERSION__=" + job.driver.version_macro(), "-Xclang", extensions};
    for (const strings& more : {job.driver.clang_target, language_options(job.options), action})
        arguments.insert(arguments.end(), more.begin(), more.end());
    return run_clang(arguments, header + "\n#line 1 \"input.cl\"\n" + job.source);
}

// Unoptimised, so that a call to a C99 inline definition stays a call.
clang_result compile_to_ir(const submission& job, const std::string& header = "") {
    return compile(job, {"-O0", "-S", "-emit-llvm"}, header);
}

verdict verdict_of(const clang_result& result) {
    return result.accepted ? verdict{} : verdict{result.diagnostics};
}

// Words and single punctuation marks, after preprocessing.
strings tokens_of(const submission& job) {
    const std::string marker = "driver_model_source_begins";  // clang prints its own header first.
    const std::string text = compile(job, {"-E", "-P"}, marker).output;
    strings tokens;
    bool in_word = false;
    for (const unsigned char letter : text.substr(text.find(marker) + marker.size())) {
        const bool is_word = std::isalnum(letter) || letter == '_';
        if (in_word && is_word)
            tokens.back() += letter;
        else if (!std::isspace(letter))
            tokens.emplace_back(1, letter);
        in_word = is_word;
    }
    return tokens;
}

bool is_attribute(const std::string& token) { return token == "__attribute__" || token == "__attribute"; }

bool names_wide_vector(std::string token) {
    for (const char* suffix : {"_sat", "_rt"}) token.resize(std::min(token.size(), token.find(suffix)));
    for (const char* prefix : {"convert_", "as_", "u"})
        if (token.starts_with(prefix)) token.erase(0, std::strlen(prefix));
    for (const std::string stem :
         {"char", "short", "int", "long", "half", "float", "double", "vload", "vstore"})
        if (token == stem + "8" || token == stem + "16") return true;
    return false;
}

bool names_long(std::string token) {
    for (const char* prefix : {"convert_", "as_", "u"})
        if (token.starts_with(prefix)) token.erase(0, std::strlen(prefix));
    return token.starts_with("long");
}

// The reported log overflowed its reader's buffer, so the cause comes after that many bytes.
std::string apple_link_log(const std::string& symbol) {
    constexpr size_t reported_log_size = 11019;
    std::string log;
    while (log.size() <= reported_log_size) log += "note: resolving symbols against the runtime library\n";
    return log + "error: undefined reference to `" + symbol + "'\n";
}

}  // namespace

verdict judge_language(const submission& job) { return verdict_of(compile(job, {"-fsyntax-only"})); }

verdict judge_clover(const submission& job) {
    const clang_result result = compile_to_ir(job);
    if (!result.accepted) return verdict_of(result);
    const std::string missing = between_commas(variable("DRIVER_MODEL_MISSING", "get_global_id"));
    for (const undefined_call& call : undefined_calls(result.output)) {
        const bool is_builtin = call.is_mangled() || call.symbol.starts_with("__") || call.symbol == "printf";
        if (is_builtin && !contains(missing, between_commas(call.name()))) continue;
        // The build stops at the first such call, so a log names one function.
        return {"<unknown>:0:0: in function " + call.kernel + " void (...): unsupported call to function " +
                call.name() + "\n"};
    }
    return {};
}

verdict judge_apple_gpu(const submission& job) {
    // Apple's front end knows double, and so finds the ambiguity before the device's lack of fp64.
    const clang_result overloads =
        compile(job, {"-fsyntax-only", "-Xclang", "-cl-ext=+cl_khr_fp64,+cl_khr_fp16"}, apple_gpu_header);
    return contains(overloads.diagnostics, "is ambiguous") ? verdict_of(overloads) : judge_language(job);
}

verdict judge_apple_cpu(const submission& job) {
    const clang_result result = compile_to_ir(job, apple_cpu_header);
    verdict outcome = verdict_of(result);
    for (const undefined_call& call : undefined_calls(result.output)) {
        if (call.name().starts_with("native_") && contains(call.parameters(), "d"))
            return {apple_link_log(call.symbol)};
        if (call.name() == "barrier") outcome.single_item_kernels.insert(call.kernel);
    }
    return outcome;
}

size_t local_variable_bytes(const submission& job, const std::string& kernel) {
    if (!contains(job.source, "local ")) return 0;
    size_t total = 0;
    std::istringstream lines(compile_to_ir(job).output);
    // As in: @k.t = internal addrspace(3) global [64 x <2 x float>] undef
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("@" + kernel + ".") || !contains(line, "addrspace(3) global")) continue;
        std::erase_if(line, [](char letter) { return contains("[]<>", {letter}); });
        std::istringstream words(line.substr(line.find(" global ") + std::strlen(" global ")));
        size_t count = 1;
        std::string word;
        for (std::string times; words >> word && std::isdigit(word[0]) != 0; words >> times)
            count *= std::stoul(word);
        total += count * (word == "double" ? 8 : word.starts_with('i') ? std::stoul(word.substr(1)) / 8 : 4);
    }
    return total;
}

verdict judge_mali(const submission& job) { return verdict_of(compile(job, {"-fsyntax-only", "-Werror"})); }

verdict judge_vivante(const submission& job) {
    if (verdict language = judge_language(job); language.refusal) return language;
    int braces = 0, parentheses = 0;
    bool after_attribute = false, in_initialiser = false;
    for (const std::string& token : tokens_of(job)) {
        braces += (token == "{") - (token == "}");
        if (braces > 0) continue;
        parentheses += (token == "(") - (token == ")");
        if (token == ";" || token == "}") after_attribute = in_initialiser = false;
        after_attribute |= is_attribute(token);
        in_initialiser |= token == "=";
        if (after_attribute && (token == "__kernel" || token == "kernel"))
            return {"(0:0) : error : syntax error at '" + token + "'\n"};
        if (token == "[" && parentheses > 0 && !in_initialiser)
            return {"(0:0) : error : function parameters cannot be arrays\n"};
    }
    return {};
}

verdict judge_without_longs(const submission& job) {
    for (const std::string& token : tokens_of(job)) {
        const bool is_long_literal =
            std::isdigit(token[0]) != 0 && token.find_first_of("lL") != std::string::npos;
        if (is_long_literal || names_long(token)) return {"error: " + token + " needs cles_khr_int64\n"};
    }
    return {};
}

verdict judge_mute(const submission& job) {
    if (judge_language(job).refusal) return {""};
    std::string previous;
    for (const std::string& token : tokens_of(job)) {
        const bool is_restrict = token == "restrict" || token == "__restrict" || token == "__restrict__";
        const bool is_unroll = previous == "pragma" && token == "unroll";
        if (is_attribute(token) || is_restrict || is_unroll || names_wide_vector(token)) return {""};
        previous = token;
    }
    return {};
}

}  // namespace driver_model
