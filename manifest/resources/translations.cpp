#include "manifest/resources/translations.hpp"

#include <set>

#include "manifest/check/validate.hpp"
#include "manifest/resources/manifest_source.hpp"
#include "manifest/xml/languages.hpp"

namespace evtrace::inline v1::model {
namespace {

std::set<std::string> ids_in(const xml_element& culture) {
  std::set<std::string> ids;
  for (const xml_element& entry : culture.items("stringTable")) ids.insert(entry.text("id"));
  return ids;
}

/// By the id of each event's message: the fewest fields among the events that have it.
std::unordered_map<std::string, std::size_t> field_counts(const manifest& file,
                                                          const manifest_source& source) {
  std::unordered_map<std::string, std::size_t> counts;
  for (const provider& owner : file.providers) {
    for (const event& entry : owner.events) {
      const std::optional<std::string> id = string_id(source.at(entry.at).text("message"));
      if (!id) continue;
      std::size_t& fewest = counts.try_emplace(*id, SIZE_MAX).first->second;
      fewest = std::min(fewest, owner.fields_of(entry).size());
    }
  }
  return counts;
}

}  // namespace

void check_translations(manifest& file, std::string_view text) {
  const manifest_source source{text, file.found};
  const auto fields = field_counts(file, source);
  std::set<std::string> all_ids;
  for (const xml_element& culture : source.cultures) all_ids.merge(ids_in(culture));
  std::set<std::uint16_t> languages;
  for (const xml_element& culture : source.cultures) {
    const std::string name = culture.text("culture");
    const std::optional<std::uint16_t> language = language_id(name);
    if (!language || !languages.insert(*language).second) {
      file.found.warning(culture.at(), "the culture '{}' is {}, so `compile` refuses it", name,
                         language ? "there twice" : "unknown");
    }
    if (source.cultures.size() == 1) break;
    const std::set<std::string> strings = ids_in(culture);
    const auto lacking =
        std::ranges::find_if(all_ids, [&](const std::string& id) { return !strings.contains(id); });
    if (lacking != all_ids.end()) {
      file.found.warning(culture.at(),
                         "the culture '{}' lacks {}, such as '{}', and gets another's", name,
                         counted(all_ids.size() - strings.size(), "string"), *lacking);
    }
    for (const xml_element& entry : culture.items("stringTable")) {
      const auto most = fields.find(entry.text("id"));
      const std::size_t insert = highest_insert(entry.text("value"));
      if (most != fields.end() && insert > most->second) {
        file.found.warning(entry.at(), "the string '{}' inserts %{}, but its event has {}",
                           most->first, insert, counted(most->second, "field"));
      }
    }
  }
}

}  // namespace evtrace::inline v1::model
