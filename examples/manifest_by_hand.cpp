// What `evtrace generate` writes, written by hand: the manifest says what the payload is.
//
//   evtrace record -o frames.etl -- manifest_by_hand

#include <evtrace/evtrace.hpp>

struct Frame {
  static constexpr evtrace::event_info info{.id = 1};
  std::string_view link;
  std::span<const std::byte> data;

  template <class Wire>
  [[nodiscard]] auto evtrace_payload() const noexcept {
    return Wire::all(Wire::padded(link, 8), Wire::template as<std::uint8_t>(data.size()),
                     Wire::exactly(data, data.size()));
  }
};

struct Radio : evtrace::provider<Radio, Frame> {
  static constexpr evtrace::provider_info info{.name = "Example-Radio",
                                               .guid = "0d1b7c0e-5a52-4f6b-8c3d-2e9f41a7b610"};
  static constexpr evtrace::embedded_manifest manifest{R"(
<instrumentationManifest xmlns="http://schemas.microsoft.com/win/2004/08/events">
<instrumentation><events>
  <provider name="Example-Radio" symbol="Radio" guid="{0d1b7c0e-5a52-4f6b-8c3d-2e9f41a7b610}">
    <events><event value="1" symbol="Frame" level="win:Informational" template="Frame"/></events>
    <templates><template tid="Frame">
      <data name="Link" inType="win:AnsiString" length="8"/>
      <data name="Size" inType="win:UInt8"/>
      <data name="Data" inType="win:Binary" length="Size"/>
    </template></templates>
  </provider>
</events></instrumentation>
</instrumentationManifest>)"};
};

int main() {
  const std::array data{std::byte{0xCA}, std::byte{0xFE}};
  Radio::write(Frame{"wlan0", data});
}
