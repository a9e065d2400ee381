#pragma once

#include "decoder/text/text_buffer.hpp"

// The text forms of Windows' structures. Bytes that are not one are shown in hexadecimal.
namespace evtrace::inline v1::decode {

void append_binary(text_buffer& out, byte_view bytes);
void append_ip_address(text_buffer& out, byte_view bytes);
void append_socket_address(text_buffer& out, byte_view bytes);
void append_sid(text_buffer& out, byte_view bytes);
void append_systemtime(text_buffer& out, byte_view bytes);

}  // namespace evtrace::inline v1::decode
