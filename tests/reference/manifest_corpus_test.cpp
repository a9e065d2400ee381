#include <evtrace/manifest.hpp>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "base/xml/xml_writer.hpp"
#include "every_feature.hpp"
#include "every_type.hpp"
#include "harness.hpp"
#include "library_types.hpp"
#include "manifest/model/session_provider.hpp"
#include "manifest/resources/manifest_files.hpp"
#include "manifest/schema_bytes/schema_bytes.hpp"
#include "sdk/common/provider_identity.hpp"
#include "span_events.hpp"

namespace {
using namespace harness;

struct Hello {
  static constexpr evtrace::event_info info{.id = 1, .message = "Hello {0} {1} {2}"};
  std::int32_t n1;
  std::int32_t n2;
  std::u16string_view s1;
};
BOOST_DESCRIBE_STRUCT(Hello, (), (n1, n2, s1))

struct MyEventSource : evtrace::provider<MyEventSource, Hello> {
  static constexpr evtrace::provider_info info{.name = "MyEventSource",
                                               .guid = "c451aca3-50ae-4955-9723-38b9ae7d98c0",
                                               .strings = evtrace::string_form::terminated};
};

std::string tree_of(const std::string& xml) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str()));
  std::ostringstream text;
  document.save(text);
  return text.str();
}

TEST(ReferenceManifests, HelloIsTheSameTreeAsEventSources) {
  EXPECT_EQ(tree_of(evtrace::manifest_of<MyEventSource>({.resource_file = "x.dll"})),
            tree_of(read(REFERENCE_DIR "/corpus/eventsource/Hello.man")));
}

TEST(ReferenceManifests, WhatWeGeneratePassesMicrosoftsSchema) {
  write("all.man",
        evtrace::manifest_of<MyEventSource, Counted, Terminated, features::Features, features::Bare,
                             library::Types, library::OldTypes, spans::Db>({"x.dll"}));
  write("session.man",
        evtrace::model::write_manifest({&evtrace::model::session_provider(), 1}, ""));
  const auto types = evtrace::model::view_schema(
      evtrace::detail::bytes_of(evtrace::detail::schema_access::of<library::Types>()));
  write("units.man", evtrace::model::write_trace_manifest(evtrace::model::provider_of(*types)));
  const std::string schema = REFERENCE_DIR "/corpus/schema/eventman.xsd";
  const outcome check = run({"xmllint", "--noout", "--schema", schema, "all.man", "session.man",
                             "units.man", built("examples/server.man")});
  EXPECT_EQ(check.status, 0) << check.err;
}

TEST(ReferenceManifests, AsciiNamesGiveEventSourcesGuidsAndOthersNone) {
  const std::string table = read(REFERENCE_DIR "/corpus/eventsource/name-guids.tsv");
  int matched = 0;
  for (const std::string_view line : evtrace::split(table, "\n")) {
    const auto cells = evtrace::split(line, "\t");
    if (cells[0] == "name") continue;
    const bool ascii = std::ranges::all_of(cells[0], evtrace::detail::is_ascii);
    EXPECT_EQ(evtrace::guid::from_name(cells[0]),
              ascii ? evtrace::guid::parse(cells[1]) : std::nullopt)
        << line;
    matched += ascii ? 1 : 0;
  }
  EXPECT_EQ(matched, 9);
}

TEST(ReferenceManifests, TheReaderTakesEveryOneWithAllItsEvents) {
  int files = 0;
  for (const std::string folder :
       {REFERENCE_DIR "/corpus/manifests/", REFERENCE_DIR "/corpus/eventsource/"}) {
    for (const std::string& name : files_in(folder)) {
      if (!name.ends_with(".man")) continue;
      std::size_t events = 0;
      for (const auto& provider : evtrace::model::read_manifest(folder + name).providers)
        events += provider.events.size();
      EXPECT_EQ(std::to_string(events),
                evtrace::trim(run_output(
                    {"xmllint", "--xpath", "count(//*[local-name()='event'])", folder + name})))
          << name;
      ++files;
    }
  }
  EXPECT_EQ(files, 16);
}

}  // namespace
