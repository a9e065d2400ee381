#pragma once

#include <span>

#include "model.hpp"

// What Windows predefines: the names of types, and the standard levels, opcodes and channels.
namespace evtrace::inline v1::model {

std::string_view in_type_name(in_type type);

/// Empty for the standard form. `in` chooses among the widths of hexadecimal.
std::string_view out_type_name(out_type type, in_type in);

/// These go by the name after the prefix, in any letter case.
std::optional<in_type> find_in_type(std::string_view name);
std::optional<out_type> find_out_type(std::string_view name);

/// The bytes of a type that has one size everywhere, or 0.
std::size_t fixed_size(in_type type);
bool is_integer(in_type type);
bool is_signed(in_type type);

struct predefined {
  std::string_view name;
  std::uint64_t value;
  std::string_view text;
};

std::span<const predefined> predefined_levels();
std::span<const predefined> predefined_opcodes();
std::span<const predefined> predefined_tasks();
std::span<const predefined> predefined_keywords();
std::span<const predefined> predefined_channels();

const predefined* find_predefined(std::span<const predefined> table, std::uint64_t value);
const predefined* find_predefined(std::span<const predefined> table, std::string_view name);

/// "b" of "a:b".
std::string_view local_name(std::string_view qualified);

}  // namespace evtrace::inline v1::model
