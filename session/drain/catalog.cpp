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
#include "sdk/shm/schema_publishing.hpp"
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
  if (type.edge != model::scope_edge::none)
    type.pairing = pairings_.of(owner.id, event.descriptor.task, type.span);
  type.unheeded_for = 0;
  type.permit = {};
}

const event_type* catalog::look_up(std::uint64_t key) {
  if (!types_.contains(key) && std::exchange(may_reload_, false)) reload();
  const auto found = types_.find(key);
  return found != types_.end() ? &found->second : nullptr;
}

void catalog::begin_round() {
  may_reload_ = true;
  const auto has_grown = [this](const page_state& page) {
    return pool_.page(page.number).bytes_used != page.bytes_read;
  };
  // A build that has the text of a stripped statement brings no new key to say so.
  if (has_stripped_ && std::ranges::any_of(pages_, has_grown)) reload();
}

void catalog::read_page(std::uint32_t number) {
  const detail::schema_page& page = pool_.page(number);
  page_state& state = pages_[number % pages_.size()];
  if (state.number != number || state.is_read.empty())
    state = {number, 0, std::vector<bool>(page.index.size())};
  if (page.bytes_used == state.bytes_read) return;
  for (std::size_t index = 0; index < page.index.size(); ++index) {
    const detail::schema_entry& entry = page.index[index];
    const std::size_t size = entry.size.load();
    if (size == 0 || state.is_read[index]) continue;
    state.is_read[index] = true;
    const std::size_t first = (entry.offset_plus_one.load() - 1U) / 8;
    const std::size_t words = (size + 7) / 8;
    // Honest entries do not overlap, so together they are no larger than the page.
    if (first + words > page.words.size() ||
        state.bytes_read + words * 8 > detail::schema_page::size)
      continue;
    state.bytes_read += words * 8;
    published next{std::vector<std::byte>(words * 8), number};
    for (std::size_t i = 0; i < words; ++i) {
      const std::uint64_t word = page.words[first + i].load(std::memory_order_relaxed);
      std::memcpy(next.bytes.data() + i * 8, &word, 8);
    }
    next.bytes.resize(size);
    const auto header = byte_reader{next.bytes}.read<detail::schema_header>();
    if (!holdings_.contains(std::uint64_t{header.hash})) new_bytes_ += size;
    if (header.kind == detail::schema_kind::module) {
      add_module(next);
    } else if (header.kind <= detail::schema_kind::undeclared_event) {
      waiting_.push_back(std::move(next));
    }
  }
}

void catalog::reload() {
  const std::uint32_t first = pool_.header().pages_wiped;
  for (std::uint32_t i = 0; i < pages_.size(); ++i) read_page(first + i);
  for (const bool providers : {true, false})
    std::erase_if(waiting_, [&](const published& next) { return try_add(next, providers); });
}

bool catalog::try_add(const published& next, bool providers) {
  const std::optional<model::schema_view> view = model::view_schema(next.bytes);
  if (!view) return true;
  if (view->is_provider() != providers) return false;
  const bool needs_provider = !providers && !view->sections.empty();
  if (needs_provider) {
    const auto owner = holdings_.find(model::provider_hash_of(*view));
    if (owner == holdings_.end() || !owner->second.schema) return false;
  }
  const auto [entry, is_new] = holdings_.try_emplace(std::uint64_t{view->header.hash});
  holding& into = entry->second;
  into.page = std::max(into.page, next.page);
  const bool brings_text =
      view->is_statement() && needs_provider && into.schema && into.schema->text.empty();
  if (!is_new && !brings_text) return true;
  if (needs_provider) into.provider_hash = model::provider_hash_of(*view);
  try {
    providers              ? add_provider(*view, into)
    : view->is_statement() ? add_statement(*view, into)
                           : add_undeclared(*view, into);
  } catch (const error&) {
    return true;  // Its events stay unknown, and are counted as damaged.
  }
  return true;
}

std::shared_ptr<const known_module> catalog::find_module(std::uint64_t hash) {
  if (!holdings_.contains(hash) && std::exchange(may_reload_, false)) reload();
  const auto found = holdings_.find(hash);
  return found != holdings_.end() ? found->second.module : nullptr;
}

void catalog::add_module(const published& next) {
  byte_reader reader{next.bytes};
  holding& into = holdings_[std::uint64_t{reader.read<detail::schema_header>().hash}];
  known_module module;
  for (const char byte : reader.counted_text().substr(0, 64))
    module.build_id += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  module.path = as_text(byte_reader{reader.counted_bytes()}.terminated(1)).substr(0, 1024);
  into.page = std::max(into.page, next.page);
  into.module = std::make_shared<known_module>(std::move(module));
}

/// Null if its key is taken.
event_type* catalog::add_type(holding& owner, const event_type& type) {
  const auto [entry, is_new] = types_.emplace(type.key, type);
  if (is_new) owner.keys.push_back(type.key);
  return is_new ? &entry->second : nullptr;
}

void catalog::add_provider(const model::schema_view& view, holding& into) {
  const model::provider owner = model::provider_of(view);
  into.schema = std::make_shared<known_schema>(known_schema{view.header.hash,
                                                            owner.id,
                                                            model::write_trace_manifest(owner),
                                                            {view.bytes.begin(), view.bytes.end()},
                                                            owner});
  for (const model::event& event : into.schema->definition.events) {
    const std::uint64_t key =
        detail::type_key(into.schema->hash, event.descriptor.id, event.descriptor.version);
    if (event_type* const type =
            add_type(into, {key, into.schema.get(), &event, {.provider = owner.id}}))
      name_and_number(*type, owner, event);
  }
}

void catalog::add_undeclared(const model::schema_view& view, holding& into) {
  const known_schema& schema = *holdings_.at(into.provider_hash).schema;
  into.undeclared =
      std::make_unique<model::provider>(model::undeclared_events_of(view, schema.bytes));
  const model::provider& owner = *into.undeclared;
  for (const model::event& event : owner.events) {
    const auto kind = static_cast<detail::undeclared_kind>(
        event.role == model::event_role::span ? 1 + (&event - owner.events.data()) : 0);
    event_type* const type = add_type(
        into,
        {detail::undeclared_key(view.header.hash, kind), &schema, &event, {.provider = owner.id}});
    if (type == nullptr) continue;
    name_and_number(*type, owner, event);
    type->undeclared = &owner;
  }
}

/// A stripped one gets a new schema with its text, since a snapshot may be reading the old one.
void catalog::add_statement(const model::schema_view& view, holding& into) {
  std::optional<model::provider> owner;
  if (!view.sections.empty())
    owner = model::statement_of(view, holdings_.at(into.provider_hash).schema->bytes);
  has_stripped_ = has_stripped_ || !owner;
  const std::uint64_t hash = view.header.hash;
  const std::uint64_t key = detail::type_key(hash, 0, 0);
  if (!into.schema)
    add_type(into, {key,
                    nullptr,
                    nullptr,
                    {.provider = model::message_id_of(hash),
                     .descriptor = {.id = model::statement_message_number}}});
  if (into.keys.empty()) return;
  const std::uint64_t used_in = into.schema ? into.schema->used_in : 0;
  into.schema =
      std::make_shared<known_schema>(known_schema{.hash = hash,
                                                  .text = owner ? model::write_tmf(*owner) : "",
                                                  .is_statement = true,
                                                  .used_in = used_in});
  event_type& type = types_.at(key);
  type.schema = into.schema.get();
  if (owner) name_and_number(type, *owner, owner->events.at(0));
}

schema_list catalog::schemas(std::uint32_t missing_from_page) const {
  schema_list found;
  for (const auto& [hash, next] : holdings_) {
    const auto owner = holdings_.find(next.provider_hash);
    const std::uint32_t page =
        owner != holdings_.end() ? std::min(next.page, owner->second.page) : next.page;
    if (next.schema && page < missing_from_page) found.push_back(next.schema);
  }
  return found;
}

void catalog::republish_providers() {
  reload();
  const std::uint32_t first_open = pool_.header().first_open_page;
  std::set<const known_schema*> needed;
  for (const auto& [hash, next] : holdings_) {
    const auto owner = holdings_.find(next.provider_hash);
    if (next.page >= first_open && owner != holdings_.end() && owner->second.page < first_open &&
        owner->second.schema)
      needed.insert(owner->second.schema.get());
  }
  for (const known_schema* const provider : needed) detail::publish_schema(pool_, provider->bytes);
  reload();
}

void catalog::forget_before(std::uint32_t page, const std::set<std::uint64_t>& needed_keys) {
  std::set<std::uint64_t> needed;
  for (const auto& [hash, next] : holdings_) {
    if (next.page >= page || std::ranges::any_of(next.keys, [&](std::uint64_t key) {
          return needed_keys.contains(key);
        }))
      needed.insert({hash, next.provider_hash});
  }
  std::erase_if(holdings_, [&](const auto& next) {
    if (needed.contains(next.first)) return false;
    for (const std::uint64_t key : next.second.keys) types_.erase(key);
    return true;
  });
  std::erase_if(waiting_, [page](const published& next) { return next.page < page; });
  cache_ = {};
}

}  // namespace evtrace::inline v1::collect
