#include "manifest/resources/compiler.hpp"

#include <set>

#include "manifest/resources/wevt_writer.hpp"
#include "manifest/xml/languages.hpp"

namespace evtrace::inline v1::model {
namespace {

struct language {
  std::uint16_t id = us_english;
  std::vector<xml_element> cultures{};  ///< Its own first, then English, then the rest.
};

std::vector<language> languages_of(const manifest_source& source) {
  constexpr std::size_t most_languages = 256;
  const std::vector<xml_element> fallbacks = source.english_first();
  std::vector<language> languages;
  std::set<std::uint16_t> seen;
  for (const xml_element& culture : source.cultures) {
    const std::optional<std::uint16_t> id = language_id(culture.text("culture"));
    if (!id) {
      culture.found->error(culture.at(),
                           "the culture '{}' is unknown; give Windows' language id in its place, "
                           "such as culture=\"0x409\"",
                           culture.text("culture"));
    } else if (!seen.insert(*id).second) {
      culture.found->error(culture.at(), "the culture '{}' is there twice",
                           culture.text("culture"));
    } else if (source.cultures.size() > most_languages) {
      culture.found->error(culture.at(), "there are more than {} cultures", most_languages);
      break;
    } else {
      languages.push_back({*id, fallbacks});
      languages.back().cultures.insert(languages.back().cultures.begin(), culture);
    }
  }
  if (source.cultures.empty()) languages.emplace_back();
  return languages;
}

/// Both rc.exe and windres read an octal escape.
std::string rc_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    quoted += c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '
                  ? fmt::format("\\{:03o}", int{c})
                  : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace

std::vector<compiled_file> compile_resources(manifest& file, std::string_view text,
                                             const std::string& name) {
  const manifest_source source{text, file.found};
  message_ids ids{source};
  std::vector<compiled_file> files{
      {name + "TEMP.BIN", write_wevt_template(file.providers, source, ids)}};
  std::string script;
  for (const language& next : languages_of(source)) {
    const bool is_first = script.empty();
    script += fmt::format("LANGUAGE {:#x},{:#x}\r\n", next.id & 0x3FF, next.id >> 10);
    if (const message_table table = ids.table_in(next.cultures, file.found); !table.empty()) {
      files.push_back({fmt::format("MSG{:05}.bin", files.size()), write_message_table(table)});
      script += fmt::format("1 11 {}\r\n", rc_string(files.back().name));
    }
    if (is_first) script += fmt::format("1 WEVT_TEMPLATE {}\r\n", rc_string(files[0].name));
  }
  files.push_back({name + ".rc", std::move(script)});
  return files;
}

}  // namespace evtrace::inline v1::model
