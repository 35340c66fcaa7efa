#pragma once

// The runtime's entrance for statements. It is no template, which keeps users' builds short.

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/node.hpp>

namespace vexlite::detail {

/// Runs a statement whose targets are vectors and device scalars.
void execute(const statement_code& code, std::span<const binding> bindings);

/// Runs a statement whose targets are scalars that it binds itself, copies each into `results`, and returns
/// the number of elements reduced. With no operand on a device and no element, it writes nothing.
std::uint64_t execute_to_host(const statement_code& code, std::span<binding> bindings,
                              std::span<void* const> results);

/// The size of an expression; `unsized` if it takes its size from the statement.
std::uint64_t size_of(node_list nodes, std::span<const binding> bindings);

/// Null if no operand has one.
context_state* find_context(std::span<const binding> bindings);

}  // namespace vexlite::detail
