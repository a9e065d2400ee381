#pragma once

#include "etl/read/located_record.hpp"

namespace evtrace::inline v1::decode {

/// With its file, since the traces of two containers may share a process id.
struct process_key {
  static constexpr std::uint32_t any_file = UINT32_MAX;

  std::size_t file = any_file;
  std::uint32_t id = 0;
  friend std::strong_ordering operator<=>(const process_key&, const process_key&) = default;
  friend std::size_t hash_value(const process_key& key) { return key.file << 32 ^ key.id; }
};

struct thread_key {
  process_key process{};
  std::uint32_t id = 0;

  friend std::strong_ordering operator<=>(const thread_key&, const thread_key&) = default;
  friend std::size_t hash_value(const thread_key& key) {
    return detail::combine_hash(hash_value(key.process), key.id);
  }
};

inline process_key process_of(const etl::located_record& record) {
  return {record.file, record.header.process_id};
}

inline thread_key thread_of(const etl::located_record& record) {
  return {process_of(record), record.header.thread_id};
}

}  // namespace evtrace::inline v1::decode
