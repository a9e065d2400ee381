#pragma once

#include <evtrace/detail/header_begin.hpp>

namespace evtrace::inline v1 {

/// Makes a type of your own a field. Specialise it with `static X convert(const T&) noexcept`,
/// where X is any field type.
template <class T>
struct field_traits {};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
