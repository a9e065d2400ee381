void write_in_plugin();

extern "C" void plugin_entry() { write_in_plugin(); }
