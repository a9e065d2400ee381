#include "session/reach/remote_store.hpp"

#include <evtrace/error.hpp>

namespace evtrace::inline v1::collect {
namespace {

class remote_file final : public etl::sector_file {
 public:
  remote_file(remote_store& store, const std::string& path, const opened_file& opened)
      : sector_file{path}, store_{store} {
    sector_ = opened.sector;
    direct_ = opened.is_direct != 0;
  }
  remote_file(const remote_file&) = delete;
  remote_file& operator=(const remote_file&) = delete;
  ~remote_file() override { store_.exchange(file_request::close, path_); }

  void write(std::uint64_t offset, byte_view sectors) override {
    store_.call(file_request::write, path_, field_of(offset), as_text(sectors));
  }

  std::size_t read(std::uint64_t offset, std::span<std::byte> sectors) override {
    if (sectors.empty()) return 0;
    return store_.call(file_request::read, path_, field_of(offset), field_of(sectors.size()))
        .at(1)
        .copy(reinterpret_cast<char*>(sectors.data()), sectors.size());
  }

  void truncate(std::uint64_t length) override {
    store_.call(file_request::truncate, path_, field_of(length));
  }
  void keep() override { store_.call(file_request::keep, path_); }

 private:
  remote_store& store_;
};

}  // namespace

message remote_store::exchange(file_request what, std::string_view path, std::string_view first,
                               std::string_view second) {
  const std::scoped_lock lock{mutex_};
  std::optional<message> answer =
      keeper_.send({field_of(what), path, first, second}) ? keeper_.receive() : std::nullopt;
  if (!answer) ::_exit(EXIT_FAILURE);
  return std::move(*answer);
}

message remote_store::call(file_request what, std::string_view path, std::string_view first,
                           std::string_view second) {
  message answer = exchange(what, path, first, second);
  if (!answer[0].empty()) throw error{answer[0]};
  return answer;
}

std::unique_ptr<etl::sector_file> remote_store::open(const std::string& path,
                                                     const etl::open_request& request) {
  return std::make_unique<remote_file>(
      *this, path,
      value_in<opened_file>(
          call(file_request::open, path, field_of(request.mode), field_of(request.largest_sector)),
          1));
}

std::vector<std::uint32_t> remote_store::numbers(const std::string& path) {
  return list_in<std::uint32_t>(call(file_request::numbers, path).at(1));
}

}  // namespace evtrace::inline v1::collect
