#include "export/otlp/http_client.hpp"

#include "base/text.hpp"
#include "export/otlp/libcurl.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {
namespace {

class parsed_url {
 public:
  explicit parsed_url(const std::string& text) { set(CURLUPART_URL, text.c_str()); }

  void set(CURLUPart part, const char* text) {
    if (EVTRACE_LATE(libcurl, curl_url_set)(handle_.get(), part, text, 0) != CURLUE_OK)
      fail("-o: the URL is malformed; give one such as http://localhost:4318");
  }

  [[nodiscard]] std::string get(CURLUPart part) const {
    char* text = nullptr;
    if (EVTRACE_LATE(libcurl, curl_url_get)(handle_.get(), part, &text, 0) != CURLUE_OK) return "";
    return std::unique_ptr<char, void (*)(void*)>{text, EVTRACE_LATE(libcurl, curl_free)}.get();
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> handle_{EVTRACE_LATE(libcurl, curl_url)(),
                                                   EVTRACE_LATE(libcurl, curl_url_cleanup)};
};

std::size_t keep_body(char* bytes, std::size_t /*one*/, std::size_t count, void* into) noexcept {
  auto& body = *static_cast<std::string*>(into);
  // Within its capacity, so that nothing throws.
  body.append(bytes, std::min(count, body.capacity() - body.size()));
  return count;
}

bool may_pass(CURLcode failure) {
  return failure != CURLE_PEER_FAILED_VERIFICATION && failure != CURLE_SSL_CACERT_BADFILE &&
         failure != CURLE_UNSUPPORTED_PROTOCOL && failure != CURLE_WEIRD_SERVER_REPLY;
}

}  // namespace

http_client::http_client(const http_settings& settings)
    : headers_{nullptr, EVTRACE_LATE(libcurl, curl_slist_free_all)},
      handle_{EVTRACE_LATE(libcurl, curl_easy_init)(), EVTRACE_LATE(libcurl, curl_easy_cleanup)} {
  if (!handle_) fail("libcurl cannot start");
  parsed_url url{settings.base_url};
  std::string path = url.get(CURLUPART_PATH);
  for (const std::string_view ending : {"/", "/v1/traces"}) {
    if (path.ends_with(ending)) path.resize(path.size() - ending.size());
  }
  url.set(CURLUPART_PATH, (path + settings.path).c_str());
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode code = EVTRACE_LATE(libcurl, curl_easy_setopt)(handle_.get(), option, value);
        code != CURLE_OK)
      fail("libcurl: {}", EVTRACE_LATE(libcurl, curl_easy_strerror)(code));
  };
  set(CURLOPT_URL, url.get(CURLUPART_URL).c_str());
  for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY})
    url.set(secret, nullptr);
  shown_url_ = url.get(CURLUPART_URL);

  std::vector<std::string> lines{"Content-Type: application/x-protobuf", "Expect:"};
  for (const auto& [name, value] : settings.headers) {
    lines.push_back(fmt::format("{}: {}", name, value));
    if (lines.back().find_first_of("\r\n") != std::string::npos)
      fail("the header '{}' holds a line break", name);
  }
  for (const std::string& line : lines)
    headers_.reset(EVTRACE_LATE(libcurl, curl_slist_append)(headers_.release(), line.c_str()));
  set(CURLOPT_HTTPHEADER, headers_.get());
  set(CURLOPT_USERAGENT, "evtrace/" EVTRACE_VERSION);
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(settings.timeout.count()));
  set(CURLOPT_WRITEFUNCTION, keep_body);
  if (!settings.certificate.empty()) set(CURLOPT_CAINFO, settings.certificate.c_str());
}

http_reply http_client::post(const std::string& body) {
  http_reply reply;
  reply.body.reserve(1 << 16);
  CURL* const request = handle_.get();
  EVTRACE_LATE(libcurl, curl_easy_setopt)(request, CURLOPT_POSTFIELDSIZE_LARGE,
                                          static_cast<curl_off_t>(body.size()));
  EVTRACE_LATE(libcurl, curl_easy_setopt)(request, CURLOPT_POSTFIELDS, body.data());
  EVTRACE_LATE(libcurl, curl_easy_setopt)(request, CURLOPT_WRITEDATA, &reply.body);
  if (const CURLcode code = EVTRACE_LATE(libcurl, curl_easy_perform)(request); code != CURLE_OK)
    return {.failure = EVTRACE_LATE(libcurl, curl_easy_strerror)(code), .may_pass = may_pass(code)};
  curl_off_t seconds = 0;
  EVTRACE_LATE(libcurl, curl_easy_getinfo)(request, CURLINFO_RESPONSE_CODE, &reply.status);
  EVTRACE_LATE(libcurl, curl_easy_getinfo)(request, CURLINFO_RETRY_AFTER, &seconds);
  reply.retry_after = std::chrono::seconds{seconds};
  return reply;
}

}  // namespace evtrace::inline v1::exports
