#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

// The realistic mix. To serve a request is eight events: the span Request, and in it the span
// Lookup around a log statement, the span Reply, and the event Served.
namespace bench {

inline constexpr int events_of_request = 8;

/// Its texts are terminated.
struct request {
  std::string_view path;
  std::string_view key;
  int client;
  int rows;
  int bytes;
  int status;
};

/// Each is drawn anew, and they are the same in every run.
class varied_requests {
 public:
  explicit varied_requests(std::size_t count) : all(count) {
    constexpr std::array nouns{"users", "orders", "invoices", "products", "carts", "sessions"};
    constexpr std::size_t max_text = 48;
    std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto below = [&](std::size_t end) { return static_cast<int>(random() % end); };
    texts_.reserve(count * max_text);
    for (request& next : all) {
      const std::string noun = nouns[static_cast<std::size_t>(below(nouns.size()))];
      const std::string number = std::to_string(below(100'000));
      next = {.path = keep(std::string{"/api/v2/"}.append(noun).append("/").append(number)),
              .key = keep(std::string{noun}.append(":").append(number)),
              .client = below(200),
              .rows = below(50),
              .bytes = below(20'000),
              .status = below(20) == 0 ? 404 : 200};
    }
  }

  std::vector<request> all;

 private:
  std::string_view keep(const std::string& text) {
    const std::size_t start = texts_.size();
    return std::string_view{texts_.append(text.c_str(), text.size() + 1)}.substr(start,
                                                                                 text.size());
  }

  std::string texts_;
};

}  // namespace bench
