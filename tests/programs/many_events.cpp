// A provider with 500 events, of which it writes the last.

#include <evtrace/evtrace.hpp>

template <std::size_t Index>
struct Nth {
  static constexpr evtrace::event_info info{.id = Index + 1, .message = "One of the five hundred"};
};

template <class Indices>
struct ProviderOf;

template <std::size_t... Index>
struct ProviderOf<std::index_sequence<Index...>>
    : evtrace::provider<ProviderOf<std::index_sequence<Index...>>, Nth<Index>...> {
  static constexpr evtrace::provider_info info{.name = "Many"};
};

int main() { ProviderOf<std::make_index_sequence<500>>::write(Nth<499>{}); }
