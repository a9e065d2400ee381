#include "manifest/resources/wevt_writer.hpp"

#include <algorithm>
#include <utility>

#include "manifest/resources/provider_labels.hpp"
#include "manifest/resources/template_writer.hpp"

namespace evtrace::inline v1::model {
namespace {

using wevt::attribute_entry;
using wevt::list_kind;
using wevt::tag;

std::uint32_t word(std::uint64_t number) { return static_cast<std::uint32_t>(number); }

template <class Range, class Key>
auto pointers_by(Range& range, Key key) {
  std::vector<decltype(&range[0])> sorted;
  sorted.reserve(range.size());
  for (auto& next : range) sorted.push_back(&next);
  std::ranges::stable_sort(sorted, {}, [&](const auto* next) { return key(*next); });
  return sorted;
}

/// Of an event's attribute "attributes". A semicolon in quotes is part of a value.
std::vector<std::string> attribute_pairs(std::string_view text) {
  std::vector<std::string> pairs(1);
  bool is_quoted = false;
  for (const char c : text) {
    is_quoted = is_quoted != (c == '"');
    c == ';' && !is_quoted ? static_cast<void>(pairs.emplace_back()) : pairs.back().push_back(c);
  }
  std::erase(pairs, "");
  return pairs;
}

class provider_writer {
 public:
  provider_writer(resource_bytes& out, const provider& owner, const manifest_source& source,
                  message_ids& ids)
      : out_{out}, owner_{owner}, source_{source}, labels_{owner, source, ids} {}

  wevt::offset write() {
    const std::vector<xml_element> filters = element_.items("filters");
    std::vector<xml_element> queries;
    for (const xml_element& child : element_.children()) {
      if (child.is("namedQueries")) queries = child.items("patternMaps");
    }
    const auto attributes = event_attributes();
    const std::size_t lists =
        5 + static_cast<std::size_t>(
                std::ranges::count(std::array{labels_.channels.all.empty(), owner_.maps.empty(),
                                              queries.empty(), owner_.templates.empty(),
                                              events_.empty(), attributes.empty(), filters.empty()},
                                   false));
    const wevt::offset start = out_.add_zeros(sizeof(wevt::provider_header));
    next_list_ = out_.add_zeros(lists * sizeof(wevt::list_entry));
    if (!labels_.channels.all.empty()) add_channels();
    if (!owner_.maps.empty()) add_maps();
    if (!queries.empty()) add_queries(queries);
    if (!owner_.templates.empty()) add_templates();
    add_provider_attributes();
    add_other_labels();
    if (!events_.empty()) add_events();
    if (!attributes.empty()) add_event_attributes(attributes);
    if (!filters.empty()) add_filters(filters);
    out_.set(start, wevt::provider_header{.size = out_.end() - start,
                                          .message = labels_.message_at.at(owner_.at),
                                          .lists = word(lists)});
    return start;
  }

 private:
  using attribute_texts = std::vector<std::pair<std::uint32_t, std::string>>;

  template <class AddBody>
  void add_list(list_kind kind, std::uint32_t magic, std::size_t count, AddBody add_body) {
    const wevt::offset start = out_.add_zeros(sizeof(wevt::list_header));
    add_body();
    out_.set(start, wevt::list_header{magic, count != 0 ? out_.end() - start : 0, word(count)});
    out_.set(std::exchange(next_list_, next_list_ + sizeof(wevt::list_entry)),
             wevt::list_entry{kind, start});
  }

  /// The entries, and then their names.
  template <class MakeEntry>
  void add_labels(list_kind kind, std::uint32_t magic, label_list& list, bool by_value,
                  MakeEntry make_entry) {
    add_list(kind, magic, list.all.size(), [&] {
      const auto sorted =
          pointers_by(list.all, [&](const label& next) { return by_value ? next.value : 0; });
      for (label* next : sorted) next->at = out_.add(make_entry(*next, 0));
      for (label* next : sorted) out_.set(next->at, make_entry(*next, out_.add_name(next->name)));
    });
  }

  void add_channels() {
    add_labels(list_kind::channels, tag("CHAN"), labels_.channels, false,
               [](const label& next, wevt::offset name) {
                 return wevt::channel_entry{next.is_imported ? 1U : 0U, name, word(next.value),
                                            next.message};
               });
  }

  void add_other_labels() {
    const auto plain = [](const label& next, wevt::offset name) {
      return wevt::level_or_opcode_entry{word(next.value), next.message, name};
    };
    add_labels(list_kind::opcodes, tag("OPCO"), labels_.opcodes, true, plain);
    add_labels(list_kind::levels, tag("LEVL"), labels_.levels, true, plain);
    add_labels(list_kind::tasks, tag("TASK"), labels_.tasks, false,
               [](const label& next, wevt::offset name) {
                 return wevt::task_entry{word(next.value), next.message, next.event_guid, name};
               });
    add_labels(list_kind::keywords, tag("KEYW"), labels_.keywords, true,
               [](const label& next, wevt::offset name) {
                 return wevt::keyword_entry{next.value, next.message, name};
               });
  }

  /// The maps stand in the manifest's order, and their offsets and names in that of the names.
  void add_maps() {
    add_list(list_kind::maps, tag("MAPS"), owner_.maps.size(), [&] {
      std::size_t listed = out_.add_zeros(owner_.maps.size() * sizeof(wevt::offset));
      for (const value_map& map : owner_.maps) {
        maps_.push_back(out_.add(wevt::map_header{
            map.bits ? tag("BMAP") : tag("VMAP"),
            word(sizeof(wevt::map_header) + map.entries.size() * sizeof(wevt::map_entry)), 0,
            map.bits ? 1U : 0U, word(map.entries.size())}));
        for (const named_value& entry : map.entries)
          out_.add(wevt::map_entry{word(entry.value), labels_.message_at.at(entry.at)});
      }
      for (const value_map* map :
           pointers_by(owner_.maps, [](const value_map& next) { return next.name; })) {
        const wevt::offset at = maps_[static_cast<std::size_t>(map - owner_.maps.data())];
        out_.set(std::exchange(listed, listed + sizeof at), at);
        out_.set(at + offsetof(wevt::map_header, name), out_.add_name(map->name));
      }
    });
  }

  void add_queries(const std::vector<xml_element>& queries) {
    add_list(list_kind::queries, tag("QTAB"), queries.size(), [&] {
      const wevt::offset listed = out_.add_zeros(queries.size() * sizeof(wevt::offset));
      std::vector<wevt::offset> starts;
      starts.reserve(queries.size());
      for (const xml_element& query : queries) {
        starts.push_back(out_.add_zeros(sizeof(wevt::query_header) +
                                        query.children().size() * 2 * sizeof(wevt::offset)));
      }
      for (std::size_t i = 0; i < queries.size(); ++i) {
        wevt::query_header header{tag("QUER"), 0, out_.add_name(queries[i].text("name")),
                                  out_.add_name(queries[i].text("format")), 0};
        for (const xml_element& item : queries[i].children()) {
          const std::array pair{out_.add_name(item.text("name")),
                                out_.add_name(item.text("value"))};
          out_.set(starts[i] + sizeof header + header.count++ * sizeof pair, pair);
        }
        header.size = out_.end() - starts[i];
        out_.set(starts[i], header);
        out_.set(listed + i * sizeof(wevt::offset), starts[i]);
      }
    });
  }

  void add_templates() {
    add_list(list_kind::templates, tag("TTBL"), owner_.templates.size(), [&] {
      for (const event_template& layout : owner_.templates)
        templates_.push_back(add_template(out_, layout, source_, maps_));
    });
  }

  void add_provider_attributes() {
    std::vector<std::pair<std::uint32_t, guid>> ids{
        {attribute_entry::control_guid, element_.id("controlGuid")}};
    for (const xml_element& child : element_.children()) {
      if (child.is("traits")) ids.emplace_back(attribute_entry::group_guid, child.id("groupGuid"));
    }
    std::erase_if(ids, [](const auto& next) { return next.second == guid{}; });
    add_list(list_kind::provider_attributes, tag("PRVA"), 1 + ids.size(), [&] {
      std::size_t at = out_.add_zeros((1 + ids.size()) * sizeof(attribute_entry));
      out_.set(at,
               attribute_entry{attribute_entry::provider_name, out_.add_terminated(owner_.name)});
      out_.align(4);
      for (const auto& [what, id] : ids)
        out_.set(at += sizeof(attribute_entry), attribute_entry{what, out_.add(id)});
    });
  }

  void add_events() {
    out_.align(8);
    add_list(list_kind::events, tag("EVNT"), events_.size(), [&] {
      out_.add_zeros(4);
      std::size_t at = out_.add_zeros(events_.size() * sizeof(wevt::event_entry));
      for (const event* next : events_)
        out_.set(std::exchange(at, at + sizeof(wevt::event_entry)), add_event(*next));
    });
  }

  /// Adds its list of keywords.
  wevt::event_entry add_event(const event& added) {
    const descriptor_texts& names = added.references;
    const auto offset_of = [](const label* found) { return found != nullptr ? found->at : 0; };
    std::vector<wevt::offset> keywords;
    keywords.reserve(names.keywords.size());
    for (const std::string& name : names.keywords)
      keywords.push_back(offset_of(labels_.keywords.find(name)));
    std::ranges::sort(keywords);
    wevt::event_entry entry{added.descriptor,
                            labels_.message_at.at(added.at),
                            added.layout ? templates_[*added.layout] : 0,
                            offset_of(labels_.opcodes.find(names.opcode, names.task)),
                            offset_of(labels_.levels.find(names.level)),
                            offset_of(labels_.tasks.find(names.task)),
                            word(keywords.size()),
                            keywords.empty() ? 0 : out_.end(),
                            offset_of(labels_.channels.find(added.channel_name))};
    // The channel that stands for traits is only in the generated header.
    if (names.channel.empty()) entry.descriptor.channel = 0;
    for (const wevt::offset keyword : keywords) out_.add(keyword);
    return entry;
  }

  [[nodiscard]] attribute_texts event_attributes() const {
    attribute_texts all;
    for (const event* next : events_) {
      const std::uint32_t which =
          std::uint32_t{next->descriptor.id} << 16 | std::uint32_t{next->descriptor.version} << 8;
      if (!next->name.empty()) all.emplace_back(which | attribute_entry::event_name, next->name);
      for (std::string& pair : attribute_pairs(source_.at(next->at).text("attributes")))
        all.emplace_back(which | attribute_entry::event_pair, std::move(pair));
    }
    return all;
  }

  void add_event_attributes(const attribute_texts& all) {
    add_list(list_kind::event_attributes, tag("EVTA"), all.size(), [&] {
      std::size_t at = out_.add_zeros(all.size() * sizeof(attribute_entry));
      std::map<std::string_view, wevt::offset> texts;
      for (const auto& [what, text] : all) texts[text];
      for (auto& [text, where] : texts) where = out_.add_terminated(text);
      out_.align(4);
      for (const auto& [what, text] : all)
        out_.set(std::exchange(at, at + sizeof(attribute_entry)),
                 attribute_entry{what, texts[text]});
    });
  }

  void add_filters(const std::vector<xml_element>& filters) {
    std::map<std::string_view, wevt::offset> by_id;
    for (std::size_t i = 0; i < templates_.size(); ++i)
      by_id[owner_.templates[i].id] = templates_[i];
    add_list(list_kind::filters, tag("FLTR"), filters.size(), [&] {
      const wevt::offset spare_word = out_.add_zeros(4);
      std::size_t at = out_.add_zeros(filters.size() * sizeof(wevt::filter_entry));
      for (const xml_element& filter : filters) {
        const auto layout = by_id.find(filter.text("tid"));
        if (layout == by_id.end() && !filter.text("tid").empty())
          filter.found->error(filter.at(), "the template '{}' is not declared", filter.text("tid"));
        const wevt::filter_entry entry{filter_number(filter), labels_.message_at.at(filter.at()),
                                       out_.add_name(filter.text("name")),
                                       layout != by_id.end() ? layout->second : 0};
        out_.set(std::exchange(at, at + sizeof entry), entry);
        out_.set(spare_word, entry.layout);  // mc.exe leaves the last one there.
      }
    });
  }

  resource_bytes& out_;
  const provider& owner_;
  const manifest_source& source_;
  provider_labels labels_;
  xml_element element_ = source_.at(owner_.at);
  std::vector<const event*> events_ = pointers_by(owner_.events, [](const event& next) {
    return std::pair{next.descriptor.id, next.descriptor.version};
  });
  std::vector<wevt::offset> maps_;
  std::vector<wevt::offset> templates_;
  std::size_t next_list_ = 0;
};

}  // namespace

std::string write_wevt_template(std::span<const provider> providers, const manifest_source& source,
                                message_ids& ids) {
  resource_bytes out;
  out.add_zeros(sizeof(wevt::file_header));
  std::size_t at = out.add_zeros(providers.size() * sizeof(wevt::provider_entry));
  for (const provider& owner : providers) {
    const wevt::provider_entry entry{owner.id, provider_writer{out, owner, source, ids}.write()};
    out.set(std::exchange(at, at + sizeof entry), entry);
  }
  out.set(0, wevt::file_header{.size = out.end(), .providers = word(providers.size())});
  out.add_zeros(2);
  return std::move(out.bytes);
}

}  // namespace evtrace::inline v1::model
