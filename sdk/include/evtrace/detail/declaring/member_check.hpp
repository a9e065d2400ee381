#pragma once

#include <evtrace/detail/wire/field_kinds.hpp>
#include <utility>

// Finds a member that BOOST_DESCRIBE_STRUCT leaves out: the struct then takes one initialiser more
// than its description accounts for.
namespace evtrace::inline v1::detail {

template <std::size_t>
struct anything {
  template <class T>
  operator T() const;
};

EVTRACE_DETAIL_ALLOW_PARTIAL_INITIALISERS
template <class T, std::size_t... Index>
constexpr bool takes_initialisers(std::index_sequence<Index...> /*count*/) {
  return requires { T{anything<Index>{}...}; };
}
EVTRACE_DETAIL_USUAL_WARNINGS

/// A C array takes one initialiser for each element.
template <class T>
inline constexpr std::size_t initialisers_for = std::is_array_v<T> ? std::extent_v<T> : 1;

template <class T>
constexpr bool describes_every_member();

template <class T, template <class...> class Bases, class... Base,
          template <class...> class Members, class... Member>
constexpr bool describes_every_member(Bases<Base...> /*bases*/, Members<Member...> /*own*/) {
  constexpr std::size_t described = (sizeof...(Base) + ... + initialisers_for<member_type<Member>>);
  // Too few initialisers can fail as well, at a member with no default constructor.
  return takes_initialisers<T>(std::make_index_sequence<described>{}) &&
         !takes_initialisers<T>(std::make_index_sequence<described + 1>{}) &&
         (describes_every_member<typename Base::type>() && ...);
}

template <class T>
constexpr bool describes_every_member() {
  using boost::describe::mod_any_access;
  if constexpr (described_struct<T>) {
    return describes_every_member<T>(boost::describe::describe_bases<T, mod_any_access>{},
                                     boost::describe::describe_members<T, mod_any_access>{});
  } else {
    return std::is_empty_v<T>;
  }
}

template <template <class...> class List, class... Member>
constexpr std::array<std::string_view, sizeof...(Member)> member_names(
    List<Member...> /*members*/) {
  return {Member::name...};
}

template <std::size_t Count>
constexpr bool all_different(const std::array<std::string_view, Count>& names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (names[i] == names[j]) return false;
    }
  }
  return true;
}

}  // namespace evtrace::inline v1::detail
