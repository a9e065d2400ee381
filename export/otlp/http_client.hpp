#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

struct curl_slist;

namespace evtrace::inline v1::exports {

struct http_settings {
  std::string base_url;
  std::string path;  ///< It is added to the URL's own, unless that ends in "/v1/traces".
  std::map<std::string, std::string> headers;
  std::chrono::milliseconds timeout;
  std::string certificate;  ///< A file of authorities to trust, in place of the system's.
};

struct http_reply {
  long status = 0;  ///< 0 if there was no whole reply.
  std::string body{};
  std::string failure{};  ///< Why there was none.
  bool may_pass = false;  ///< Whether that may be different the next time.
  std::chrono::seconds retry_after{0};
};

/// Posts protobuf to one URL, over one connection. It uses no proxy and follows no redirection.
class http_client {
 public:
  /// Throws if the URL or a header is malformed.
  explicit http_client(const http_settings& settings);

  http_reply post(const std::string& body);

  /// Without a password or a query.
  [[nodiscard]] const std::string& shown_url() const { return shown_url_; }

 private:
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
  std::unique_ptr<void, void (*)(void*)> handle_;
  std::string shown_url_;
};

}  // namespace evtrace::inline v1::exports
