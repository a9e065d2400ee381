#pragma once

#include "etl/write/file_writer.hpp"
#include "etl/xpress/record_compressor.hpp"

namespace evtrace::inline v1::collect {

/// A whole trace that is written in one go, from records that exist already.
class record_file {
 public:
  /// `end_ticks` is when the trace ends. Throws if the header cannot be written.
  record_file(std::unique_ptr<etl::sector_file> file, const etl::file_identity& identity,
              std::uint64_t end_ticks)
      : is_compressed_{identity.compressed},
        end_ticks_{end_ticks},
        open_{identity.buffer_size},
        file_{std::move(file), identity} {}

  /// They must fit one buffer.
  void add_records(byte_view records) {
    if (records.size() > open_.room()) seal();
    etl::put(open_.append(records.size()), records);
  }

  /// It is in the file's own form, compressed or not.
  void add_buffer(const etl::stored_buffer& records) {
    if (!is_compressed_) return add_records(records.bytes);
    seal();
    store(records);
  }

  /// Returns how many bytes the file has.
  std::uint64_t close(std::uint64_t events_lost, bool has_crash, std::int64_t clock_step) {
    seal();
    std::uint64_t size = 0;
    file_.commit(open_, {etl::commit_kind::close, end_ticks_, events_lost, has_crash, clock_step},
                 [&size](bool, const etl::file_position& reached) { size = reached.length; });
    file_.wait();
    return size;
  }

  [[nodiscard]] std::size_t buffer_capacity() const { return open_.capacity(); }
  /// It is empty while all goes well.
  [[nodiscard]] std::string failure() const { return file_.failure(); }

 private:
  void seal() {
    if (open_.empty()) return;
    store(is_compressed_ ? compressor_.pack(open_.records()) : open_.records());
    open_.clear();
  }

  void store(const etl::stored_buffer& records) {
    file_.add(records, end_ticks_);
    etl::buffer nothing_open{sizeof(etl::buffer_header)};
    if (file_.batch_is_full()) file_.commit(nothing_open, {}, {});
  }

  bool is_compressed_;
  std::uint64_t end_ticks_;
  etl::buffer open_;
  etl::record_compressor compressor_;
  etl::file_writer file_;
};

}  // namespace evtrace::inline v1::collect
