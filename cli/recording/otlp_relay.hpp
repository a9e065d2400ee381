#pragma once

#include "export/otlp/destination.hpp"
#include "session/reach/channel.hpp"

// An envoy may use no network, and is told no secret. So its parent posts its requests for it.
namespace evtrace::inline v1::cli {

/// The envoy's end.
class relayed_receiver final : public exports::otlp_destination {
 public:
  /// Before the first request. The channel must outlive this.
  void connect(const collect::channel& parent) { parent_ = &parent; }

  [[nodiscard]] bool takes_logs() const override { return true; }
  void send(exports::otlp_signal signal, const std::string& request, std::size_t count) override;
  bool finish() override;

 private:
  const collect::channel* parent_ = nullptr;
};

/// The parent's end. It returns when the envoy has finished or gone.
void relay_to(exports::otlp_destination& receiver, const collect::channel& envoy);

}  // namespace evtrace::inline v1::cli
