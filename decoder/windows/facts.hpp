#pragma once

#include "decoder/schemas/event_schema.hpp"
#include "etl/read/record.hpp"
#include "manifest/model/payload.hpp"

namespace evtrace::inline v1::decode {

using etl::no_id;
using model::field_role;
using model::life_stage;
using model::subject;

/// It has the idle threads, whose id is 0 too, and the kernel's images.
inline constexpr std::uint32_t idle_process = 0;

struct fact_numbers {
  subject about = subject::none;
  life_stage stage = life_stage::exists;
  std::uint32_t process = no_id;
  std::uint32_t thread = no_id;
  std::uint64_t key = 0;  ///< Of a file or a stack, or the address of code.
  std::uint64_t size = 0;
  bool is_driver = false;  ///< Its code is in every process, whichever loaded it.

  [[nodiscard]] std::uint32_t code_owner() const { return is_driver ? idle_process : process; }
};

/// What one record of Windows tells of the machine. The members are named after field_role.
struct fact : fact_numbers {
  std::uint64_t object = 0;
  std::uint64_t began = 0;
  std::string name{};
  std::string target{};
  byte_view frames{};
};

/// Of a classic record, whose stored fields are left in `values`. It has none if they do not fit.
fact kernel_fact(const etl::record& record, const event_schema& schema,
                 model::payload_values& values);

/// Of an event of .NET's runtime that tells of a method or a stack. It needs no schema.
fact runtime_fact(const etl::record& record);

/// Whether .NET may follow it with a stack.
bool is_of_runtime(const etl::record& record);

inline bool is_classic(const etl::record& record) {
  return record.kind != etl::record_kind::event && record.kind != etl::record_kind::message;
}

inline std::uint64_t take_pointer(byte_reader& from, std::size_t size) {
  return size == 8 ? from.read<std::uint64_t>() : from.read<std::uint32_t>();
}

inline bool is_in_kernel(std::uint64_t address, std::size_t pointer_size) {
  return address >> (8 * pointer_size - 1) != 0;
}

}  // namespace evtrace::inline v1::decode
