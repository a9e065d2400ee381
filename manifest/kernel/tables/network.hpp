#pragma once

#include "manifest/kernel/notation.hpp"

namespace evtrace::inline v1::model::kernel {

inline constexpr auto tcp_ip_records = std::to_array<record_type>({
    {"10=SendIPV4",
     {1, 2},
     "PID:u32=process size:u32 daddr:ip4 saddr:ip4 dport:port sport:port startime:u32 endtime:u32 "
     "seqnum:u32@2 connid:ptr seqnum:u32@1-1"},
    {"26=SendIPV6",
     {2, 2},
     "PID:u32=process size:u32 daddr:ip6 saddr:ip6 dport:port sport:port startime:u32 endtime:u32 "
     "seqnum:u32 connid:ptr"},
    {"11=RecvIPV4 13=DisconnectIPV4 14=RetransmitIPV4 16=ReconnectIPV4 18=TCPCopyIPV4",
     {1, 2},
     "PID:u32=process size:u32 daddr:ip4 saddr:ip4 dport:port sport:port seqnum:u32@2 connid:ptr "
     "seqnum:u32@1-1"},
    {"27=RecvIPV6 29=DisconnectIPV6 30=RetransmitIPV6 32=ReconnectIPV6 34=TCPCopyIPV6",
     {2, 2},
     "PID:u32=process size:u32 daddr:ip6 saddr:ip6 dport:port sport:port seqnum:u32 connid:ptr"},
    {"12=ConnectIPV4 15=AcceptIPV4",
     {1, 2},
     "PID:u32=process size:u32 daddr:ip4 saddr:ip4 dport:port sport:port mss:u16 sackopt:u16 "
     "tsopt:u16 wsopt:u16 rcvwin:u32 rcvwinscale:i16 sndwinscale:i16 seqnum:u32@2 connid:ptr "
     "seqnum:u32@1-1"},
    {"28=ConnectIPV6 31=AcceptIPV6",
     {2, 2},
     "PID:u32=process size:u32 daddr:ip6 saddr:ip6 dport:port sport:port mss:u16 sackopt:u16 "
     "tsopt:u16 wsopt:u16 rcvwin:u32 rcvwinscale:i16 sndwinscale:i16 seqnum:u32 connid:ptr"},
    {"17=Fail", {1, 2}, "Proto:u32@1-1 Proto:u16@2 FailureCode:u16@2"},
});
static_assert(is_sound(tcp_ip_records));

inline constexpr auto udp_ip_records = std::to_array<record_type>({
    {"10=SendIPV4 11=RecvIPV4",
     {1, 2},
     "PID:u32=process size:u32 daddr:ip4 saddr:ip4 dport:port sport:port seqnum:u32@2 "
     "connid:ptr@2"},
    {"26=SendIPV6 27=RecvIPV6",
     {2, 2},
     "PID:u32=process size:u32 daddr:ip6 saddr:ip6 dport:port sport:port seqnum:u32 connid:ptr"},
    {"17=Fail", {2, 2}, "Proto:u16 FailureCode:u16"},
});
static_assert(is_sound(udp_ip_records));

}  // namespace evtrace::inline v1::model::kernel
