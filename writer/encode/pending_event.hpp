#pragma once

#include <memory>

#include "base/model/model.hpp"
#include "base/text.hpp"
#include "etl/format/layout.hpp"
#include "sdk/common/filter_rule.hpp"
#include "sdk/common/trace_context.hpp"
#include "sdk/shm/pool_layout.hpp"

namespace evtrace::inline v1::collect {

// What an encoder is given.

/// A provider as one build declares it, or a log statement.
struct known_schema {
  std::uint64_t hash = 0;
  guid provider{};
  std::string text{};  ///< The manifest, or the .tmf text; empty for a stripped statement.
  std::vector<std::byte> bytes{};
  model::provider definition{};
  bool is_statement = false;

  // Only the collector's thread uses these. Segments are numbered from 1.
  mutable std::uint64_t used_in = 0;     ///< The last segment that has an event of it.
  mutable std::uint64_t defined_in = 0;  ///< The last one that has been given its definition.
  mutable std::uint64_t kept_in = 0;     ///< The last one of a ring that keeps its definition.
  mutable bool is_unpublished = false;   ///< The pool has once lost it.
};

struct known_module {
  std::string build_id;  ///< In hexadecimal.
  std::string path;
};

struct event_type {
  std::uint64_t key = 0;
  const known_schema* schema = nullptr;
  const model::event* definition = nullptr;  ///< Null for a log statement.
  etl::event_header header{};  ///< With all that every event of the type has in common.
  // As the decoder names them. A stripped statement has none, nor a level.
  std::string provider{};
  std::string name{};
  std::string span{};  ///< That it starts or stops.
  model::scope_edge edge = model::scope_edge::none;
  std::uint32_t pairing = 0;  ///< Equal for the Starts and Stops that may pair.
  /// What `definition` is part of, if not of its schema's: no manifest has it.
  const model::provider* undeclared = nullptr;
  mutable bool concerns_no_trigger = false;  ///< Once that has been found out.

  [[nodiscard]] bool is_of_span() const {
    return definition != nullptr && definition->role == model::event_role::span;
  }
  [[nodiscard]] detail::event_label label() const {
    return {header.descriptor.id, definition == nullptr, provider, name, is_of_span()};
  }
};

/// Who is writing. The rest is room for the encoder to note what it has said of this writer.
struct writer_context {
  detail::thread_context thread{};
  detail::process_origin origin{};
  bool is_placed = false;  ///< thread.process_id is the trace's, and no longer the writer's own.
  std::uint32_t inner_id = 0;  ///< That one, if the process is in another pid namespace.
  guid activity{};
  const known_schema* announced_schema = nullptr;
  std::uint64_t announced_epoch = 0;
};

/// An event in a chunk. Its header has been copied and checked; its payload is still shared.
struct pending_event {
  const event_type* type = nullptr;
  std::uint64_t ticks = 0;
  byte_view untrusted_payload{};
  std::optional<guid> related_activity{};
  std::optional<detail::continued_trace> continued_trace{};
  byte_view untrusted_stack{};
  std::vector<std::pair<detail::module_place, std::shared_ptr<const known_module>>> modules{};
};

}  // namespace evtrace::inline v1::collect
