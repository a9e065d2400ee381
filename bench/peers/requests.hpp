#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

// The realistic mix. To serve a request is eight events: the span Request, and in it the span
// Lookup around a log statement, the span Reply, and the event Served.
namespace bench {

inline constexpr int events_of_request = 8;

struct request {
  int client;
  std::string path;
  std::string key;
  int rows;
  int bytes;
  int status;
};

/// Too many for a compressor to remember, and the same in every run.
inline std::vector<request> varied_requests() {
  constexpr std::array nouns{"users", "orders", "invoices", "products", "carts", "sessions"};
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto below = [&](std::size_t end) { return static_cast<int>(random() % end); };
  std::vector<request> requests(1024);
  for (request& next : requests) {
    const std::string noun = nouns[static_cast<std::size_t>(below(nouns.size()))];
    const std::string number = std::to_string(below(100'000));
    next = {.client = below(200),
            .path = std::string{"/api/v2/"}.append(noun).append("/").append(number),
            .key = std::string{noun}.append(":").append(number),
            .rows = below(50),
            .bytes = below(20'000),
            .status = below(20) == 0 ? 404 : 200};
  }
  return requests;
}

}  // namespace bench
