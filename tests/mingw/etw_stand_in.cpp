#include "etw_stand_in.hpp"

#include <windows.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "trace_builder.hpp"

namespace stand_in {
namespace {

constexpr std::uint32_t buffer_size = 64 << 10;
constexpr std::size_t buffer_header_size = 72;
constexpr std::uint16_t manifest_event = 0xFFFE;

struct event_descriptor {
  std::uint16_t id;
  std::uint8_t version, channel, level, opcode;
  std::uint16_t task;
  std::uint64_t keywords;
};

using enable_callback = void (*)(const GUID*, ULONG, UCHAR, ULONGLONG, ULONGLONG, void*, void*);

struct provider {
  GUID id;
  enable_callback callback;
  void* context;
  std::string traits{};
};

void require(bool holds, const char* rule) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "a rule of ETW is broken: %s\n", rule));
  TerminateProcess(GetCurrentProcess(), 99);
}

bool passes(const event_descriptor& event, const wanted& filter) {
  // A controller's 0 means all.
  const std::uint64_t any = filter.any_keyword != 0 ? filter.any_keyword : UINT64_MAX;
  return (filter.level == 0 || event.level <= filter.level) &&
         (event.keywords == 0 || ((event.keywords & any) != 0 &&
                                  (event.keywords & filter.all_keywords) == filter.all_keywords));
}

struct etw {
  etw() {
    if (trace_path != nullptr) sessions[0].emplace();
  }

  /// This DLL goes after all that use it.
  ~etw() {
    require(providers.empty(), "each provider is unregistered before its binary goes");
    if (trace_path != nullptr)
      std::ofstream{trace_path, std::ios::binary} << harness::build_trace(buffers, 1, buffer_size);
  }

  /// With the sessions' filters combined, or else with 0 for "no sessions".
  void notify(const provider& told, ULONG code) {
    std::optional<wanted> all;
    for (const std::optional<wanted>& next : sessions) {
      if (!next) continue;
      all = wanted{std::max(all.value_or(*next).level, next->level),
                   all.value_or(*next).any_keyword | next->any_keyword,
                   all.value_or(*next).all_keywords & next->all_keywords};
    }
    // A request for the state has that one session's filter, which is not to be kept.
    const wanted given = code == 2 || !all ? wanted{1, 1, 1} : *all;
    is_in_callback = true;
    told.callback(&told.id, all ? code : 0, given.level, given.any_keyword, given.all_keywords,
                  nullptr, told.context);
    is_in_callback = false;
  }

  void notify_all(ULONG code) {
    for (const auto& [handle, told] : providers) notify(told, code);
  }

  GUID& activity() { return activities[GetCurrentThreadId()]; }

  void save(const provider& owner, const event_descriptor& event,
            const harness::event_parts& parts) {
    std::string record = harness::event_record(parts);
    record.replace(24, 32, harness::packed(owner.id, event));
    if (buffers.empty() || used + record.size() + 8 > buffer_size) {
      buffers.push_back({{}, 0, buffers.size() + 1});
      used = buffer_header_size;
    }
    used += (record.size() + 7) / 8 * 8;
    buffers.back().records.push_back(std::move(record));
  }

  std::recursive_mutex mutex;
  const char* trace_path = std::getenv("STAND_IN_TRACE");
  std::array<std::optional<wanted>, 8> sessions{};
  std::map<ULONGLONG, provider> providers;
  std::map<DWORD, GUID> activities;
  std::vector<harness::buffer_parts> buffers;
  std::size_t used = 0;
  ULONGLONG serial = 0;
  ULONG write_failure = 0;
  ULONG registration_failure = 0;
  bool is_in_callback = false;
  observations seen;
} state;

/// The types of descriptors count only once the provider has set its traits.
harness::event_parts parts_of(const provider& owner, const data_descriptor* data, ULONG count) {
  harness::event_parts parts;
  if (!owner.traits.empty()) parts.items.emplace_back(12, owner.traits);
  for (const data_descriptor* next = data; next != data + count; ++next) {
    const std::string bytes{next->data, next->size};
    require(next->type <= 2 && (next->type == 0 || !owner.traits.empty()), "a known type");
    if (next->type == 0) parts.payload += bytes;
    if (next->type == 1) parts.items.emplace_back(11, bytes);
    require(next->type != 2 || bytes == owner.traits, "the provider's metadata is its traits");
    require(next->type == 0 || bytes.starts_with(harness::packed(static_cast<WORD>(bytes.size()))),
            "metadata begins with its size");
  }
  return parts;
}

void observe(const data_descriptor* data, ULONG count, const std::string& payload) {
  ++state.seen.writes;
  state.seen.descriptor_count = count;
  std::copy_n(data, count, state.seen.descriptors.begin());
  state.seen.payload_size = payload.copy(state.seen.payload.data(), state.seen.payload.size());
}

}  // namespace

void start(std::size_t session, wanted filter) {
  const std::scoped_lock lock{state.mutex};
  state.sessions.at(session) = filter;
  state.notify_all(1);
}

void stop(std::size_t session) {
  const std::scoped_lock lock{state.mutex};
  state.sessions.at(session).reset();
  state.notify_all(1);
}

void capture_state() {
  const std::scoped_lock lock{state.mutex};
  state.notify_all(2);
}

void fail_writes_with(unsigned long code) { state.write_failure = code; }
void fail_registrations_with(unsigned long code) { state.registration_failure = code; }
const observations& seen() { return state.seen; }

extern "C" {

/// Calls back before it returns, and before the handle is set, if a session is waiting.
[[gnu::dllexport]] ULONG EventRegister(const GUID* id, enable_callback callback, void* context,
                                       ULONGLONG* handle) {
  const std::scoped_lock lock{state.mutex};
  require(!state.is_in_callback, "a callback does not register");
  *handle = 0;
  if (state.registration_failure != 0) return state.registration_failure;
  const provider& added = state.providers[++state.serial] = {*id, callback, context};
  const ULONGLONG given = state.serial;
  ++state.seen.registered;
  state.seen.last_id = harness::packed(*id);
  if (std::ranges::any_of(state.sessions, &std::optional<wanted>::has_value))
    state.notify(added, 1);
  *handle = given;
  return ERROR_SUCCESS;
}

[[gnu::dllexport]] ULONG EventUnregister(ULONGLONG handle) {
  const std::scoped_lock lock{state.mutex};
  require(!state.is_in_callback, "a callback does not unregister");
  require(state.providers.erase(handle) == 1, "only a registered provider is unregistered");
  --state.seen.registered;
  return ERROR_SUCCESS;
}

[[gnu::dllexport]] ULONG EventSetInformation(ULONGLONG handle, int kind, const char* data,
                                             ULONG size) {
  const std::scoped_lock lock{state.mutex};
  require(state.providers.contains(handle), "information is set for a registered provider");
  if (kind != 2) return ERROR_NOT_SUPPORTED;
  std::string& traits = state.providers.at(handle).traits;
  require(traits.empty(), "traits are set once");
  state.seen.last_traits = traits.assign(data, size);
  require(size > 2 && traits.starts_with(harness::packed(static_cast<WORD>(size))) &&
              traits.find('\0', 2) != std::string::npos,
          "traits are their size and a terminated name");
  return ERROR_SUCCESS;
}

[[gnu::dllexport]] ULONG EventWriteTransfer(ULONGLONG handle, const event_descriptor* event,
                                            const GUID* activity, const GUID* related, ULONG count,
                                            const data_descriptor* data) {
  const std::scoped_lock lock{state.mutex};
  // The real one may change it, and a write must not.
  SetLastError(ERROR_INVALID_FUNCTION);
  if (!state.providers.contains(handle)) return ERROR_INVALID_HANDLE;
  require(count <= 128, "at most 128 descriptors");
  require((count == 0) == (data == nullptr), "the data is null if its count is 0");
  const provider& owner = state.providers.at(handle);
  harness::event_parts parts = parts_of(owner, data, count);
  if (related != nullptr) parts.items.emplace(parts.items.begin(), 1, harness::packed(*related));
  parts.activity = harness::packed(activity != nullptr ? *activity : state.activity());
  parts.ticks = ++state.serial;
  parts.thread = GetCurrentThreadId();
  const bool is_manifest = event->id == manifest_event;
  is_manifest ? static_cast<void>(++state.seen.manifest_pieces)
              : observe(data, count, parts.payload);
  require(!is_manifest || harness::event_record(parts).size() <= 4096 - buffer_header_size,
          "a piece of a manifest fits the smallest buffer");
  if (harness::event_record(parts).size() > buffer_size - buffer_header_size)
    return ERROR_ARITHMETIC_OVERFLOW;
  if (state.write_failure != 0) return state.write_failure;
  for (std::size_t i = 0; i < state.sessions.size(); ++i) {
    if (!state.sessions[i] || !passes(*event, *state.sessions[i])) continue;
    if (!is_manifest) ++state.seen.recorded[i];
    if (i == 0 && state.trace_path != nullptr) state.save(owner, *event, parts);
  }
  return ERROR_SUCCESS;
}

[[gnu::dllexport]] ULONG EventActivityIdControl(ULONG code, GUID* id) {
  const std::scoped_lock lock{state.mutex};
  const GUID created{static_cast<DWORD>(++state.serial), 0, 0, {1}};
  switch (code) {
    case 1: *id = state.activity(); break;
    case 2: state.activity() = *id; break;
    case 3: *id = created; break;
    case 4: std::swap(*id, state.activity()); break;
    case 5: *id = std::exchange(state.activity(), created); break;
    default: return ERROR_INVALID_PARAMETER;
  }
  return ERROR_SUCCESS;
}

}  // extern "C"
}  // namespace stand_in
