<?xml version="1.0" encoding="UTF-8"?>
<scenario name="cancel">
  <!-- The trunk asks whether we are there. -->
  <send retrans="500"><![CDATA[
    OPTIONS sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>
    Call-ID: [call_id]
    CSeq: 1 OPTIONS
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>
  <recv response="200">
    <action><ereg regexp="Allow: INVITE" search_in="msg" check_it="true" assign_to="seen"/></action>
  </recv>
  <Reference variables="seen"/>

  <!-- The caller gives up before the answer. -->
  <send retrans="500"><![CDATA[
    INVITE sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[call_number]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>
    Call-ID: [call_id]
    CSeq: 2 INVITE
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
  <recv response="100"/>
  <send retrans="500"><![CDATA[
    CANCEL sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[call_number]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>
    Call-ID: [call_id]
    CSeq: 2 CANCEL
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>
  <recv response="200"/>
  <recv response="487"/>
  <send><![CDATA[
    ACK sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=z9hG4bK-[call_number]
    From: <sip:2025550142@[local_ip]:[local_port]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]>[peer_tag_param]
    Call-ID: [call_id]
    CSeq: 2 ACK
    Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>
    Content-Length: [len]
  ]]></send>
</scenario>
