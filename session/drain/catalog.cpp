#include "session/drain/catalog.hpp"

#include <fmt/format.h>

#include <evtrace/detail/undeclared/schema.hpp>
#include <evtrace/error.hpp>
#include <evtrace/event_info.hpp>
#include <utility>

#include "base/schema_bytes/undeclared_event.hpp"
#include "base/xml/xml_writer.hpp"
#include "manifest/model/resolve.hpp"
#include "manifest/schema_bytes/described_statement.hpp"
#include "manifest/tmf/tmf_writer.hpp"
#include "session/control/collector_area.hpp"

namespace evtrace::inline v1::collect {

namespace {

void name_type(event_type& type, const model::provider& owner, const model::event& event) {
  type.header.descriptor = event.descriptor;
  type.provider = owner.name;
  type.name = model::display_name(event);
  if (event.statement) {
    type.name = model::statement_name(*event.statement);
    type.span = event.statement->function;
    type.edge = event.statement->scope;
    return;
  }
  if (event.descriptor.opcode == opcode::start) type.edge = model::scope_edge::enter;
  if (event.descriptor.opcode == opcode::stop) type.edge = model::scope_edge::leave;
  type.span = model::span_name(event.shown.task, type.name);
}

}  // namespace

void catalog::name_and_number(event_type& type, const model::provider& owner,
                              const model::event& event) {
  name_type(type, owner, event);
  type.pairing = pairings_.of(owner.id, event.descriptor.task, type.span);
}

catalog::catalog(const detail::pool_view& pool) : pool_{pool} {}

const event_type* catalog::look_up(std::uint64_t key) {
  if (!types_.contains(key) && std::exchange(may_reload_, false)) reload();
  const auto found = types_.find(key);
  return found != types_.end() ? &found->second : nullptr;
}

void catalog::begin_round() {
  may_reload_ = true;
  // A build that has the text of a stripped statement brings no new key to say so.
  if (!without_text_.empty() && pool_.header().schema_bytes_used != bytes_read_) reload();
}

void catalog::reload() {
  const detail::pool_front& front = pool_.front();
  for (std::size_t index = 0; index < front.schema_index.size(); ++index) {
    const detail::schema_entry& entry = front.schema_index[index];
    const std::size_t size = entry.size.load();
    if (size == 0 || entry_read_[index]) continue;
    entry_read_[index] = true;
    const std::size_t first = (entry.offset_plus_one.load() - 1U) / 8;
    const std::size_t words = (size + 7) / 8;
    // Honest entries do not overlap, so together they are no larger than the area.
    if (first + words > front.schema_words.size() ||
        bytes_read_ + words * 8 > detail::schema_bytes_size)
      continue;
    bytes_read_ += words * 8;
    std::vector<std::byte> bytes(words * 8);
    for (std::size_t i = 0; i < words; ++i) {
      const std::uint64_t word = front.schema_words[first + i].load(std::memory_order_relaxed);
      std::memcpy(bytes.data() + i * 8, &word, 8);
    }
    bytes.resize(size);
    // A kind beyond these is a later SDK's.
    const detail::schema_kind kind = byte_reader{bytes}.read<detail::schema_header>().kind;
    if (kind == detail::schema_kind::module) {
      add_module(bytes);
    } else if (kind <= detail::schema_kind::undeclared_event) {
      waiting_.push_back(std::move(bytes));
    }
  }
  for (const bool providers : {true, false})
    std::erase_if(waiting_,
                  [&](const std::vector<std::byte>& bytes) { return try_add(bytes, providers); });
}

bool catalog::try_add(byte_view bytes, bool providers) {
  const std::optional<model::schema_view> view = model::view_schema(bytes);
  if (!view) return true;
  const bool needs_provider = !view->is_provider() && !view->sections.empty();
  if (view->is_provider() != providers ||
      (needs_provider && !providers_.contains(model::provider_hash_of(*view))))
    return false;
  try {
    providers              ? add_provider(*view)
    : view->is_statement() ? add_statement(*view)
                           : add_undeclared(*view);
  } catch (const error&) {
    return true;  // Its events stay unknown, and are counted as damaged.
  }
  return true;
}

const known_module* catalog::find_module(std::uint64_t hash) {
  if (!modules_.contains(hash) && std::exchange(may_reload_, false)) reload();
  const auto found = modules_.find(hash);
  return found != modules_.end() ? &found->second : nullptr;
}

void catalog::add_module(byte_view bytes) {
  byte_reader reader{bytes};
  known_module& module = modules_[std::uint64_t{reader.read<detail::schema_header>().hash}];
  module.build_id.clear();
  for (const char byte : reader.counted_text().substr(0, 64))
    module.build_id += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  module.path = as_text(byte_reader{reader.counted_bytes()}.terminated(1)).substr(0, 1024);
}

void catalog::add_provider(const model::schema_view& view) {
  const model::provider owner = model::provider_of(view);
  const known_schema& schema =
      schemas_.emplace_back(known_schema{view.header.hash,
                                         owner.id,
                                         model::write_trace_manifest(owner),
                                         {view.bytes.begin(), view.bytes.end()},
                                         owner,
                                         false,
                                         ++last_serial_});
  providers_.emplace(schema.hash, &schema);
  for (const model::event& event : schema.definition.events) {
    const std::uint64_t key =
        detail::type_key(schema.hash, event.descriptor.id, event.descriptor.version);
    const auto [entry, is_new] =
        types_.emplace(key, event_type{key, &schema, &event, {.provider = owner.id}});
    if (is_new) name_and_number(entry->second, owner, event);
  }
}

void catalog::add_undeclared(const model::schema_view& view) {
  const known_schema& schema = *providers_.at(model::provider_hash_of(view));
  const model::provider& owner =
      undeclared_.emplace_back(model::undeclared_events_of(view, schema.bytes));
  for (const model::event& event : owner.events) {
    const auto kind = static_cast<detail::undeclared_kind>(
        event.role == model::event_role::span ? 1 + (&event - owner.events.data()) : 0);
    const std::uint64_t key = detail::undeclared_key(view.header.hash, kind);
    const auto [entry, is_new] =
        types_.emplace(key, event_type{key, &schema, &event, {.provider = owner.id}});
    if (!is_new) continue;
    name_and_number(entry->second, owner, event);
    entry->second.undeclared = &owner;
  }
}

void catalog::add_statement(const model::schema_view& view) {
  std::optional<model::provider> owner;
  if (!view.sections.empty())
    owner = model::statement_of(view, providers_.at(model::provider_hash_of(view))->bytes);
  const std::string text = owner ? model::write_tmf(*owner) : "";
  const std::uint64_t hash = view.header.hash;
  const std::uint64_t key = detail::type_key(hash, 0, 0);
  if (types_.contains(key)) {
    if (!owner || !without_text_.contains(hash)) return;
    known_schema& stripped = *without_text_.extract(hash).mapped();
    stripped.text = text;
    stripped.serial = ++last_serial_;
  } else {
    known_schema& schema = schemas_.emplace_back(
        known_schema{.hash = hash, .text = text, .is_statement = true, .serial = ++last_serial_});
    if (!owner) without_text_.emplace(hash, &schema);
    types_.emplace(key, event_type{key,
                                   &schema,
                                   nullptr,
                                   {.provider = model::message_id_of(schema.hash),
                                    .descriptor = {.id = model::statement_message_number}}});
  }
  if (owner) name_and_number(types_.at(key), *owner, owner->events.at(0));
}

}  // namespace evtrace::inline v1::collect
