evtrace_component(manifest USES support LIBRARIES pugixml::pugixml)
