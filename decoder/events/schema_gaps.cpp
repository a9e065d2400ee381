#include "decoder/events/schema_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace evtrace::inline v1::decode {

namespace {

constexpr std::size_t most_listed = 8;

/// "a, b and 3 more".
std::string list_of(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : std::span{items}.first(std::min(items.size(), most_listed)))
    text += (text.empty() ? "" : ", ") + item;
  return items.size() > most_listed
             ? fmt::format("{} and {} more", text, items.size() - most_listed)
             : text;
}

}  // namespace

void schema_gaps::count(const decoded_event& event) {
  if (event.record->missing == missing_schema::format) {
    ++without_format_;
  } else if (event.record->missing == missing_schema::manifest) {
    // Beyond the limit of schemas, all share the first one and one entry here.
    tally& provider = without_manifest_[event.schema->serial != 0 ? event.provider() : guid{}];
    if (provider.count++ == 0) provider.detail = event.schema->provider_name;
  } else if (tally& misfit = misfits_[event.schema]; misfit.count++ == 0) {
    misfit.detail =
        event.record->describe(event.unfit != nullptr ? "'" + event.unfit->name + "' does not fit"
                                                      : "bytes are left over");
  }
}

std::vector<std::string> schema_gaps::warnings() const {
  std::vector<std::string> lines;
  if (without_format_ != 0) {
    lines.push_back(fmt::format(
        "{} log messages have no format; give the .tmf files of the same build with --tmf",
        without_format_));
  }
  std::vector<std::string> items;
  items.reserve(misfits_.size());
  for (const auto& [schema, misfit] : misfits_)
    items.push_back(fmt::format("{}/{} ({}, first at {})", schema->provider_name, schema->name,
                                misfit.count, misfit.detail));
  std::ranges::sort(items);
  if (!items.empty()) {
    lines.push_back(
        "some events do not match their schema, which may be from another build; what is missing "
        "or left over is marked: " +
        list_of(items));
  }
  items.clear();
  std::uint64_t total = 0;
  for (const auto& [id, provider] : without_manifest_) {
    items.push_back(fmt::format("{}{}{{{}}}", provider.detail, provider.detail.empty() ? "" : " ",
                                to_string(id)));
    total += provider.count;
  }
  if (total != 0) {
    lines.push_back(fmt::format(
        "{} events have no schema and are shown as bytes; give the manifest of {} with --import",
        total, list_of(items)));
  }
  return lines;
}

}  // namespace evtrace::inline v1::decode
