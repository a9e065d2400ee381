// A type of the program's own as a field, beside some of the standard library's.
//
//   evtrace record -o own_type.etl -- own_type

#include <evtrace/evtrace.hpp>

struct Slice {
  const char* data;
  std::size_t size;
};

template <>
struct evtrace::field_traits<Slice> {
  static std::string_view convert(const Slice& slice) noexcept { return {slice.data, slice.size}; }
};

struct Db : evtrace::provider<Db> {
  static constexpr evtrace::provider_info info{.name = "Db"};
};

int main() {
  const Slice key{"apple pie", 5};
  const std::optional<Slice> value;
  const std::chrono::milliseconds waited{12};
  EVTRACE_EVENT(Db, info, "Read", key, value, waited);
}
