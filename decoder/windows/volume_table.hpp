#pragma once

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace evtrace::inline v1::decode {

/// Turns the kernel's paths, which begin with a device, into those that people know.
class volume_table {
 public:
  void add(std::string device, std::string drive) {
    constexpr std::size_t max_volumes = 256;
    constexpr std::size_t longest_drive = 1024;
    if (device.empty() || drive.size() > longest_drive || volumes_.size() >= max_volumes) return;
    // The loader names Windows' own images without any volume.
    if (device == "\\SystemRoot\\" && drive.size() > 3 && drive[1] == ':')
      volumes_.push_back({drive.substr(2), drive});
    volumes_.push_back({std::move(device), std::move(drive)});
  }

  /// As it is, if the trace does not name its volume.
  [[nodiscard]] std::string with_drive(std::string_view path) const {
    const auto found = std::ranges::find_if(volumes_, [&](const volume& next) {
      return equal_ignoring_case(path.substr(0, next.device.size()), next.device);
    });
    if (found == volumes_.end()) return std::string{path};
    return found->drive + std::string{path.substr(found->device.size())};
  }

 private:
  struct volume {
    std::string device;
    std::string drive;
  };

  std::vector<volume> volumes_;
};

}  // namespace evtrace::inline v1::decode
