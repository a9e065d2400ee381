#include "export/otlp/destination.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {
namespace {

class otlp_file final : public otlp_destination {
 public:
  explicit otlp_file(const output::output_file& file) : file_{file} {}

  [[nodiscard]] bool takes_logs() const override { return false; }

  void send(otlp_signal /*signal*/, const std::string& request, std::size_t /*count*/) override {
    size_ += request.size();
    if (size_ > INT32_MAX)
      fail("one protobuf message holds 2 GiB at most; use --from and --to, or -o http://...");
    file_.write(request);
  }

  bool finish() override { return true; }

 private:
  const output::output_file& file_;
  std::uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<otlp_destination> make_otlp_file(const output::output_file& file) {
  return std::make_unique<otlp_file>(file);
}

}  // namespace evtrace::inline v1::exports
