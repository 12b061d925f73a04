<?xml version="1.0" encoding="UTF-8"?>
<scenario name="call">
  <!-- A challenge, and then the call. -->
  <send retrans="500"><![CDATA[
    INVITE sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[call_number]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>
    Call-ID: [call_id]
    CSeq: 1 INVITE
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    o=- 1 1 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 18 0
    a=sendrecv
  ]]></send>
  <recv response="401" auth="true"/>
  <send><![CDATA[
    ACK sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[call_number]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 1 ACK
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>
  <send retrans="500"><![CDATA[
    INVITE sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>
    Call-ID: [call_id]
    CSeq: 2 INVITE
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    [authentication]
    Supported: timer
    Session-Expires: 1800
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    o=- 1 1 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 18 0
    a=sendrecv
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="200">
    <action><ereg regexp="refresher=uac.*RTP/AVP 0" search_in="msg" check_it="true" assign_to="seen"/></action>
  </recv>
  <send><![CDATA[
    ACK sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 2 ACK
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>

  <!-- Hold, and back with the other law. -->
  <send retrans="500"><![CDATA[
    INVITE sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 3 INVITE
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    o=- 1 2 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 18 0
    a=sendonly
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="200">
    <action><ereg regexp="a=recvonly" search_in="body" check_it="true" assign_to="seen"/></action>
  </recv>
  <send><![CDATA[
    ACK sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 3 ACK
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>
  <send retrans="500"><![CDATA[
    INVITE sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 4 INVITE
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    o=- 1 3 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 18 8
    a=sendrecv
  ]]></send>
  <recv response="100" optional="true"/>
  <recv response="200">
    <action><ereg regexp="PCMA/8000.*a=sendrecv" search_in="body" check_it="true" assign_to="seen"/></action>
  </recv>
  <send><![CDATA[
    ACK sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 4 ACK
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>

  <!-- A key starts a transfer, which is busy. The second is taken. -->
  <send retrans="500"><![CDATA[
    INFO sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 5 INFO
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Type: application/dtmf-relay
    Content-Length: [len]

    Signal=0
  ]]></send>
  <recv response="200"/>
  <recv request="REFER">
    <action><ereg regexp="Refer-To: .sip:.12025550111@" search_in="msg" check_it="true" assign_to="seen"/></action>
  </recv>
  <send><![CDATA[
    SIP/2.0 202 Accepted
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
  <send retrans="500"><![CDATA[
    NOTIFY sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 6 NOTIFY
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Event: refer
    Subscription-State: terminated;reason=noresource
    Content-Type: message/sipfrag
    Content-Length: [len]

    SIP/2.0 486 Busy Here
  ]]></send>
  <recv response="200"/>
  <recv request="REFER"/>
  <send><![CDATA[
    SIP/2.0 202 Accepted
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
  <send retrans="500"><![CDATA[
    NOTIFY sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 7 NOTIFY
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Event: refer
    Subscription-State: terminated;reason=noresource
    Content-Type: message/sipfrag
    Content-Length: [len]

    SIP/2.0 200 OK
  ]]></send>
  <recv response="200"/>
  <recv request="BYE"/>
  <send><![CDATA[
    SIP/2.0 200 OK
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
</scenario>
