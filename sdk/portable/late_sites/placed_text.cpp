// Each place that log_text is given becomes a log statement of its own.

#include <algorithm>
#include <evtrace/log.hpp>

#include "sdk/common/fixed_text.hpp"
#include "sdk/portable/host.hpp"
#include "sdk/portable/late_sites/lasting_memory.hpp"

namespace evtrace::inline v1::detail {
namespace {

struct text_place {
  const site* placeless;
  std::uint32_t line;
  std::string_view file;
  std::string_view function;

  friend bool operator==(const text_place&, const text_place&) = default;
};

struct placed_site {
  site where;
  text_place place;  ///< Its texts are those in the schema.
};

constexpr std::size_t place_probes = 32;
constexpr std::size_t longest_place_text = 4096;
constinit std::array<std::atomic<placed_site*>, 8192> placed_sites{};

placed_site* make_placed_site(const text_place& place) {
  const site& like = *place.placeless;
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): both views are of terminated texts
  const schema_header* const schema =
      lasting_statement(*like.provider,
                        {"%s", place.file.data(), place.function.data(), place.line,
                         level{like.descriptor.level}, like.descriptor.keywords},
                        [](section_builder& out) {
                          out.number(std::uint8_t{1});
                          out.number(log_item::text);
                        });
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  char* const memory = lasting_memory(sizeof(placed_site));
  if (schema == nullptr || memory == nullptr) return nullptr;
  // The file and function end the first section, before the 6 bytes of the second.
  const char* const function =
      reinterpret_cast<const char*>(schema) + schema->size - 7 - place.function.size();
  return new (memory) placed_site{{.key = type_key(schema->hash, 0, 0),
                                   .provider = like.provider,
                                   .own_schema = schema,
                                   .descriptor = like.descriptor},
                                  {&like, place.line, function - 1 - place.file.size(), function}};
}

/// Null if there is no room. Places are told apart by their texts, whose addresses may be reused.
site* site_at(const text_place& place) {
  if (place.file.size() + place.function.size() > longest_place_text) return nullptr;
  std::uint64_t hash = combine_hash(
      reinterpret_cast<std::uintptr_t>(place.placeless),
      std::uint64_t{place.line} << 32 | place.file.size() << 16 | place.function.size());
  const std::string_view end_of_file =
      place.file.substr(place.file.size() - std::min<std::size_t>(place.file.size(), 12));
  hash = combine_hash(hash, hash_bytes(end_of_file.data(), end_of_file.size()));
  placed_site* made = nullptr;
  for (std::size_t i = 0; i < place_probes; ++i) {
    std::atomic<placed_site*>& entry = placed_sites[(hash + i) % placed_sites.size()];
    placed_site* known = entry.load(std::memory_order_acquire);
    if (known == nullptr) {
      const sys::host_guard guard;
      if (made == nullptr) made = make_placed_site(place);
      if (made == nullptr) return nullptr;
      if (entry.compare_exchange_strong(known, made)) return &made->where;
    }
    if (known->place == place) return &known->where;
  }
  return nullptr;
}

}  // namespace

void write_text_at(site& placeless, const source_place& place, const event_data* pieces,
                   std::size_t count) noexcept {
  const text_place wanted{&placeless, place.line, place.file != nullptr ? place.file : "",
                          place.function != nullptr ? place.function : ""};
  site* const where = wanted.file.empty() && wanted.function.empty() ? &placeless : site_at(wanted);
  // A place that has no statement of its own goes in front of the text.
  fixed_text<16> line;
  if (where == nullptr) line.append(":").append(place.line).append(": ");
  const std::array front{event_data{where == nullptr ? wanted.file : std::string_view{}},
                         event_data{line.view()}};
  const auto text = join(descriptors_part{front}, descriptors_part{{pieces, count}});
  write_payload(where != nullptr ? *where : placeless, nullptr,
                with_count<std::uint16_t>(text.size(), text));
}

}  // namespace evtrace::inline v1::detail
