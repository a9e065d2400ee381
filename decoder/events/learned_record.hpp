#pragma once

#include <memory>

#include "decoder/events/keys.hpp"
#include "decoder/schemas/event_schema.hpp"
#include "sdk/common/trace_context.hpp"

namespace evtrace::inline v1::decode {

struct writer_names {
  std::string process{};
  std::string thread{};
  std::uint64_t serial = 0;  ///< Records with the same have the same process, thread and names.
  std::string host{};
};

struct module_identity {
  std::string path;
  std::string build_id{};
  bool is_of_windows = false;  ///< No symbols are looked for.
  friend auto operator<=>(const module_identity&, const module_identity&) = default;
};

struct code_address {
  std::uint64_t address = 0;
  const module_identity* module = nullptr;  ///< Null if none was loaded there.
  std::uint64_t load_bias = 0;
  std::shared_ptr<const std::string> method{};  ///< Of .NET, as the trace names it.
};

enum class missing_schema : std::uint8_t {
  none,
  manifest,
  event,  ///< Its provider's manifest is there, and lacks it.
  format,
  kernel_layout
};

/// A record with all that earlier records have said about it, so that it can be decoded alone.
/// Nothing that it points to changes. Its bytes are its source's, and the rest is the learner's.
struct learned_record : etl::located_record {
  const event_schema* schema = nullptr;
  guid provider{};
  std::size_t machine = 0;  ///< Its file, or the first that is of the same boot of Windows.
  missing_schema missing = missing_schema::none;
  std::shared_ptr<const writer_names> writer{};
  std::vector<code_address> stack{};          ///< Return addresses, innermost first.
  std::vector<code_address> code_pointers{};  ///< Among its fields, in their order.
  /// The W3C trace, if this is the Start of a span that begins or continues one.
  std::optional<detail::trace_id> trace{};

  // Only in traces from Windows.
  /// To be decoded in the payload's place, unless it is empty: with drive letters and added fields.
  std::vector<std::byte> completed{};
  /// The process and thread that were in its header, which now has those that it is about.
  std::pair<std::uint32_t, std::uint32_t> written_by{etl::no_id, etl::no_id};
  std::int64_t duration = 0;  ///< Its field duration_ns.
  bool is_idle = false;       ///< A sample of a processor that had nothing to do.
};

}  // namespace evtrace::inline v1::decode
