#include "manifest/check/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/model/vocabulary.hpp"
#include "base/text.hpp"
#include "manifest/model/layout_text.hpp"
#include "manifest/model/resolve.hpp"

namespace evtrace::inline v1::model {
namespace {

/// The name, and what it is without a suffix that may be a version: _V1, V1, _2 or, if `bare`, 2.
std::array<std::string, 2> stems_of(const event& named, bool bare) {
  const std::string name = display_name(named);
  std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const std::size_t digits_at = stem.size();
  if (stem.ends_with('V') || stem.ends_with("_v")) stem.pop_back();
  if (stem.ends_with('_')) stem.pop_back();
  return {name, digits_at < name.size() && (bare || stem.size() < digits_at) ? stem : name};
}

bool is_version_of(const event& old, const event& now) {
  const bool raised = now.descriptor.version != old.descriptor.version;
  const auto old_stems = stems_of(old, raised);
  return std::ranges::find_first_of(old_stems, stems_of(now, raised)) != old_stems.end();
}

struct versions {
  const provider& before;
  const provider& after;
  bool are_whole;  ///< Neither is from resources, which hold no symbols.
};

/// Resources do not tell an outType that is left out from the usual one.
std::uint8_t compiled_out(const field& item) {
  return out_type_number(out_type_name(item.out, item.in), item.in);
}

/// Nor a length or count of 0 from none.
std::vector<field> without_zero_extents(std::vector<field> fields) {
  for (field& item : fields) {
    for (extent* size : {&item.length, &item.count}) {
      if (size->from == extent::source::fixed && size->index == 0) *size = {};
    }
    item.members = without_zero_extents(std::move(item.members));
  }
  return fields;
}

/// How values are shown. A map may gain entries, but the old ones must keep their meaning.
void compare_meanings(const versions& owners, const std::vector<field>& before,
                      const std::vector<field>& after, std::vector<std::string>& changes) {
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (owners.are_whole ? before[i].out != after[i].out
                         : compiled_out(before[i]) != compiled_out(after[i]))
      changes.push_back(fmt::format("the outType of '{}' is another", before[i].name));
    compare_meanings(owners, before[i].members, after[i].members, changes);
    if (!before[i].map) continue;
    const std::span<const named_value> entries =
        after[i].map ? owners.after.maps[*after[i].map].entries : std::span<const named_value>{};
    for (const named_value& old : owners.before.maps[*before[i].map].entries) {
      const auto now = std::ranges::lower_bound(entries, old.value, {}, &named_value::value);
      const auto same = std::ranges::find_if(now, entries.end(), [&](const named_value& entry) {
        // Resources without their message table have only the number.
        const std::string number = std::to_string(old.value);
        return entry.value != old.value || entry.text() == old.text() ||
               (!owners.are_whole && (entry.text() == number || old.text() == number));
      });
      if (same == entries.end() || same->value != old.value) {
        changes.push_back(fmt::format("the value {} of '{}' no longer means '{}'", old.value,
                                      before[i].name, old.text()));
      }
    }
  }
}

std::vector<std::string> changes_in(const versions& owners, const event& before,
                                    const event& after) {
  std::vector<std::string> changes;
  const auto compare = [&](std::string_view what, const auto& old, const auto& now) {
    if (old != now) changes.push_back(fmt::format("its {} {} and now {}", what, old, now));
  };
  const auto layout = [&](const std::vector<field>& fields) {
    return layout_text(owners.are_whole ? fields : without_zero_extents(fields));
  };
  compare("fields were", layout(owners.before.fields_of(before)),
          layout(owners.after.fields_of(after)));
  if (changes.empty())
    compare_meanings(owners, owners.before.fields_of(before), owners.after.fields_of(after),
                     changes);
  compare("level was", before.descriptor.level, after.descriptor.level);
  compare("task was", before.descriptor.task, after.descriptor.task);
  compare("opcode was", before.descriptor.opcode, after.descriptor.opcode);
  // Resources do not hold the channel that stands for a provider's traits.
  if (owners.are_whole || !before.channel_name.empty() || !after.channel_name.empty())
    compare("channel was", before.descriptor.channel, after.descriptor.channel);
  compare("keywords were", fmt::format("{:#x}", before.descriptor.keywords),
          fmt::format("{:#x}", after.descriptor.keywords));
  return changes;
}

void compare_events(const versions& owners, findings& in_current, findings& in_released) {
  std::map<std::pair<std::uint16_t, std::uint8_t>, const event*> current;
  for (const event& entry : owners.after.events)
    current[{entry.descriptor.id, entry.descriptor.version}] = &entry;
  for (const event& old : owners.before.events) {
    const std::string title =
        fmt::format("event {} version {} ({}) of {}", old.descriptor.id, old.descriptor.version,
                    display_name(old), owners.before.name);
    // Itself, or else the version that has taken its place.
    const auto found = current.lower_bound({old.descriptor.id, old.descriptor.version});
    if (found == current.end() || found->first.first != old.descriptor.id) {
      in_released.error(old.at, "{} has been removed", title);
      continue;
    }
    const event& now = *found->second;
    if (owners.are_whole && !is_version_of(old, now)) {
      in_current.error(now.at, "the id of {} has been reused for {}; give that an id of its own",
                       title, display_name(now));
    } else if (now.descriptor.version != old.descriptor.version) {
      in_released.warning(
          old.at,
          "{} has been replaced by version {}, so only this manifest describes its stored events",
          title, now.descriptor.version);
    } else if (const auto changes = changes_in(owners, old, now); !changes.empty()) {
      in_current.error(now.at, "{} has changed without a new version: {}", title,
                       fmt::join(changes, "; "));
    }
  }
}

}  // namespace

void compare_with_released(manifest& current, manifest& released) {
  const bool are_whole = !current.is_from_resources && !released.is_from_resources;
  for (const provider& old : released.providers) {
    const auto now = std::ranges::find(current.providers, old.id, &provider::id);
    if (now == current.providers.end()) {
      released.found.error(old.at, "the provider {} {{{}}} has been removed, or has another GUID",
                           old.name, to_string(old.id));
      continue;
    }
    if (are_whole && now->name != old.name)
      current.found.error(now->at, "the provider {} has been renamed to {}", old.name, now->name);
    compare_events({old, *now, are_whole}, current.found, released.found);
  }
}

}  // namespace evtrace::inline v1::model
