#pragma once

#include <evtrace/detail/statements/braces.hpp>

#include "sdk/windows/text/text_sink.hpp"

// Numbers and padding, for both kinds of format. printf's conversions are put in the terms of
// braces. The C library's printf is not used, as it may allocate and differs between runtimes.
namespace evtrace::inline v1::detail {

struct text_style : replacement {
  bool is_printf = false;
};

/// Pads what has been added since `start`.
void pad(text_sink& out, std::size_t start, const text_style& style, char usual_align) noexcept;

void add_digits(text_sink& out, std::uint64_t number, int base = 10,
                std::size_t least = 1) noexcept;
void add_integer(text_sink& out, const text_style& style, std::uint64_t bits,
                 bool is_signed) noexcept;

template <class Real>
void add_real(text_sink& out, const text_style& style, Real number) noexcept;

}  // namespace evtrace::inline v1::detail
