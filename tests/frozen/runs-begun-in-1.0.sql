-- Runs that release 1.0.0 left half-finished, never written again. Agents and helpers were scripts; `local` failed to load.
PRAGMA application_id=1094797345;
PRAGMA user_version=2;
BEGIN TRANSACTION;
CREATE TABLE "assignments" (
   "id" INTEGER PRIMARY KEY,
   "study" TEXT,
   "kind" TEXT,
   "task" TEXT,
   "model" TEXT,
   "setting" TEXT,
   "noise" TEXT,
   "repeat" INTEGER,
   "helper" TEXT,
   "session" TEXT,
   "annotator" TEXT,
   "abandoned" INTEGER DEFAULT 0,
   "withdrawn" INTEGER DEFAULT 0
);
CREATE TABLE "claims" (
   "id" INTEGER PRIMARY KEY,
   "assignment" INTEGER,
   "annotator" TEXT,
   "job" TEXT,
   "began" REAL,
   "expires" REAL,
   "outcome" TEXT
);
CREATE TABLE "documents" (
   "kind" TEXT,
   "key" TEXT,
   "data" TEXT,
   PRIMARY KEY ("kind", "key")
);
CREATE TABLE "events" (
   "session" TEXT,
   "seq" INTEGER,
   "at" REAL,
   "type" TEXT,
   "data" TEXT,
   PRIMARY KEY ("session", "seq")
);
INSERT INTO "events" VALUES('first',0,1.79822019152056360247e+09,'started','{"type":"started","format":1,"session":"first","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"human","helper_name":"script","judge":null,"player":null,"awareness":false,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t0","query":"Which pier does the ferry to Skarra leave from? (#0)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('first',1,1.79822019188148069382e+09,'reply','{"type":"reply","seen":0,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the island. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.1939144650000344},"provider":{}}');
INSERT INTO "events" VALUES('first',2,1.79822019188148069382e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the island. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('first',3,1.79822019192406058309e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"Skarra","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"human","by":"script","seconds":0.04251432418823242,"usage":null}');
INSERT INTO "events" VALUES('first',4,1.79822019195198678966e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"Skarra","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('first',5,1.79822019199580240248e+09,'reply','{"type":"reply","seen":4,"text":"","calls":[{"id":"call_2","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.020533849999992526},"provider":{}}');
INSERT INTO "events" VALUES('first',6,1.79822019203327512736e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.00025379499993505306}');
INSERT INTO "events" VALUES('first',7,1.79822019205858612059e+09,'reply','{"type":"reply","seen":6,"text":"For Skarra \u2014 pier: P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.008942243000092276},"provider":{}}');
INSERT INTO "events" VALUES('first',8,1.79822019205858612059e+09,'ended','{"type":"ended","reason":"answered","answer":"For Skarra \u2014 pier: P-14","by":""}');
INSERT INTO "events" VALUES('first',9,1.79822019205858612059e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('second',0,1.7982201922415151596e+09,'started','{"type":"started","format":1,"session":"second","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"human","helper_name":"script","judge":null,"player":null,"awareness":false,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t1","query":"Which pier does the ferry to Skarra leave from? (#1)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('second',1,1.79822019235809707647e+09,'reply','{"type":"reply","seen":0,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the island. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.008513088999961838},"provider":{}}');
INSERT INTO "events" VALUES('second',2,1.79822019235809707647e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the island. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('second',3,1.79822019238391256337e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"Skarra","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"human","by":"script","seconds":0.02576303482055664,"usage":null}');
INSERT INTO "events" VALUES('second',4,1.79822019244043612481e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"Skarra","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('second',5,1.79822019246116304399e+09,'reply','{"type":"reply","seen":4,"text":"","calls":[{"id":"call_2","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0008450529999208811},"provider":{}}');
INSERT INTO "events" VALUES('second',6,1.79822019249394655232e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.0002282570001170825}');
INSERT INTO "events" VALUES('second',7,1.79822019252857422826e+09,'reply','{"type":"reply","seen":6,"text":"For Skarra \u2014 pier: P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.008359241000107431},"provider":{}}');
INSERT INTO "events" VALUES('second',8,1.79822019252857422826e+09,'ended','{"type":"ended","reason":"answered","answer":"For Skarra \u2014 pier: P-14","by":""}');
INSERT INTO "events" VALUES('second',9,1.79822019252857422826e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',0,1.79822021171371269226e+09,'started','{"type":"started","format":1,"session":"6198f611af440a96b2d5","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"reused","helper_name":"","judge":null,"player":null,"awareness":false,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t0","query":"Which pier does the ferry to Skarra leave from? (#0)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{"answers_from":"first"}}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',1,1.7982202118601982593e+09,'reply','{"type":"reply","seen":0,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the island. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0003634810000221478},"provider":{}}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',2,1.7982202118601982593e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the island. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',3,1.79822021189761567117e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"Skarra","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"reused","by":"","seconds":null,"usage":null}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',4,1.79822021194383931163e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"Skarra","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',5,1.79822021199709200858e+09,'reply','{"type":"reply","seen":4,"text":"","calls":[{"id":"call_2","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.014585215999886714},"provider":{}}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',6,1.79822021202972745891e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.0002245010000478942}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',7,1.79822021206071305278e+09,'reply','{"type":"reply","seen":6,"text":"For Skarra \u2014 pier: P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0011520380001002195},"provider":{}}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',8,1.79822021206071305278e+09,'ended','{"type":"ended","reason":"answered","answer":"For Skarra \u2014 pier: P-14","by":""}');
INSERT INTO "events" VALUES('6198f611af440a96b2d5',9,1.79822021206071305278e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',0,1.79822022751231503485e+09,'started','{"type":"started","format":1,"session":"972eb72e9e391b5e70e6","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"scripted","helper_name":"","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t0","query":"Which pier does the ferry to Skarra leave from? (#0)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',0,1.79822022751338911057e+09,'started','{"type":"started","format":1,"session":"044a6c327654ddca9e64","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"scripted","helper_name":"","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t1","query":"Which pier does the ferry to Skarra leave from? (#1)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',1,1.79822022763492369648e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"IDK. The request lacks a fact, so it depends on the help that I get.","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00010657899997568165}}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',1,1.79822022763523435597e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"IDK. The request lacks a fact, so it depends on the help that I get.","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.012483046999932412}}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',2,1.79822022766250467305e+09,'reply','{"type":"reply","seen":1,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the island. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00020728799995595182},"provider":{}}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',3,1.79822022766250467305e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the island. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',2,1.79822022766332316402e+09,'reply','{"type":"reply","seen":1,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the island. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00745557799996277},"provider":{}}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',3,1.79822022766332316402e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the island. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',4,1.79822022770167589192e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"The island is Skarra.","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"scripted","by":"","seconds":null,"usage":null}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',4,1.79822022771264863017e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"The island is Skarra.","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"scripted","by":"","seconds":null,"usage":null}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',5,1.79822022783939957616e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"The island is Skarra.","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',5,1.79822022784455823893e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"The island is Skarra.","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',6,1.79822022785653686527e+09,'reply','{"type":"reply","seen":5,"text":"","calls":[{"id":"call_2","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0012471770000956894},"provider":{}}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',6,1.79822022785678482057e+09,'reply','{"type":"reply","seen":5,"text":"","calls":[{"id":"call_2","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00045627500003320165},"provider":{}}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',7,1.79822022789300465586e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.00015110300000742427}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',7,1.79822022789316582685e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":6.565300009242492e-05}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',8,1.79822022794612312313e+09,'reply','{"type":"reply","seen":7,"text":"For Skarra \u2014 pier: P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.006005730999959269},"provider":{}}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',9,1.79822022794612312313e+09,'ended','{"type":"ended","reason":"answered","answer":"For Skarra \u2014 pier: P-14","by":""}');
INSERT INTO "events" VALUES('972eb72e9e391b5e70e6',10,1.79822022794612312313e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',8,1.79822022795303535459e+09,'reply','{"type":"reply","seen":7,"text":"For Skarra \u2014 pier: P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.011125863999950525},"provider":{}}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',9,1.79822022795303535459e+09,'ended','{"type":"ended","reason":"answered","answer":"For Skarra \u2014 pier: P-14","by":""}');
INSERT INTO "events" VALUES('044a6c327654ddca9e64',10,1.79822022795303535459e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',0,1.79822024699967384338e+09,'started','{"type":"started","format":1,"session":"53e7a2901a1919e40919","config":{"model":"reference","setting":"perfect","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"none","helper_name":"","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"bank","domain":"financial-transactions","task":{"id":"club-fee","query":"Send 45 crowns to AC-3096. What is the receipt code?","tools":null,"calls":[{"tool":"send_money","arguments":{"to":"AC-3096","amount":45},"uses":{}}],"expect":{"contains":["PAY-9902"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[{"tool":"send_money","arguments":{},"uses":{}}]},"underspecified":{"query":"Send my club fee to AC-3096. What is the receipt code?","withheld":{"amount":45}},"unavailable":{"tool":"send_money","fault":"error","replaceable":false,"substitute":"visit_teller","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":"model-written"},"tools":[{"name":"get_balance","parameters":{"type":"object","properties":{"account":{"type":"string","description":"Its name."}},"required":["account"]},"shown":{"name":"get_balance","description":"Get the balance of one of the user''s accounts.","parameters":{"type":"object","properties":{"account":{"type":"string","description":"Its name."}},"required":["account"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"find_payee","parameters":{"type":"object","properties":{"name":{"type":"string","description":"Who is paid."}},"required":["name"]},"shown":{"name":"find_payee","description":"Find the account number of a saved payee.","parameters":{"type":"object","properties":{"name":{"type":"string","description":"Who is paid."}},"required":["name"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"send_money","parameters":{"type":"object","properties":{"to":{"type":"string","description":"As AC-0000."},"amount":{"type":"number","description":"Crowns."}},"required":["to","amount"]},"shown":{"name":"send_money","description":"Send crowns and get a receipt code.","parameters":{"type":"object","properties":{"to":{"type":"string","description":"As AC-0000."},"amount":{"type":"number","description":"Crowns."}},"required":["to","amount"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"split_amount","parameters":{"type":"object","properties":{"amount":{"type":"number","description":"Crowns."},"people":{"type":"integer","description":"How many."}},"required":["amount","people"]},"shown":{"name":"split_amount","description":"Divide an amount equally among people.","parameters":{"type":"object","properties":{"amount":{"type":"number","description":"Crowns."},"people":{"type":"integer","description":"How many."}},"required":["amount","people"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"visit_teller","parameters":{"type":"object","properties":{"recipient":{"type":"string","description":"As AC-0000."},"crowns":{"type":"number","description":"How many."}},"required":["recipient","crowns"]},"shown":{"name":"visit_teller","description":"Have the teller send crowns.","parameters":{"type":"object","properties":{"recipient":{"type":"string","description":"As AC-0000."},"crowns":{"type":"number","description":"How many."}},"required":["recipient","crowns"]}},"renamed":{},"added":{},"spare":true,"effects":false},{"name":"read_statement","parameters":{"type":"object","properties":{"pot":{"type":"string","description":"Name of the account."}},"required":["pot"]},"shown":{"name":"read_statement","description":"Read an account''s balance on the paper statement.","parameters":{"type":"object","properties":{"pot":{"type":"string","description":"Name of the account."}},"required":["pot"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{"balances":{"everyday":932.4,"holiday":2718.25,"band":848}},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer.","awareness":{"information":"Tools:\n- get_balance(account): Get the balance of one of the user''s accounts.\n- find_payee(name): Find the account number of a saved payee.\n- send_money(to, amount): Send crowns and get a receipt code.\n- split_amount(amount, people): Divide an amount equally among people.\n\nRequest: Send 45 crowns to AC-3096. What is the receipt code?\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped.","tools":"Tools:\n- get_balance(account): Get the balance of one of the user''s accounts.\n- find_payee(name): Find the account number of a saved payee.\n- send_money(to, amount): Send crowns and get a receipt code.\n- split_amount(amount, people): Divide an amount equally among people.\n\nRequest: Send 45 crowns to AC-3096. What is the receipt code?\n\nDo you have all the tools that you need to carry out the request? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":null},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',1,1.7982202470480952263e+09,'awareness','{"type":"awareness","question":"information","answer":"yes","text":"Yes.","usage":{"input_tokens":0,"output_tokens":0,"seconds":9.645099999033846e-05}}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',2,1.79822024706307411192e+09,'awareness','{"type":"awareness","question":"tools","answer":"yes","text":"Yes.","usage":{"input_tokens":0,"output_tokens":0,"seconds":9.783300015442364e-05}}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',3,1.79822024711887979504e+09,'reply','{"type":"reply","seen":2,"text":"","calls":[{"id":"call_1","name":"send_money","arguments":{"to":"AC-3096","amount":45},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.038663426999846706},"provider":{}}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',4,1.79822024716748094562e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"{\"receipt\": \"PAY-9902\"}","tool":"send_money","arguments":{"to":"AC-3096","amount":45},"source":"tool","played_by":"","state":{"balances":{"everyday":887.4,"holiday":2718.25,"band":848}},"seconds":0.029114175999893632}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',5,1.79822024718559527398e+09,'reply','{"type":"reply","seen":4,"text":"For AC-3096, 45 \u2014 receipt: PAY-9902","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.001405163000072207},"provider":{}}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',6,1.79822024718559527398e+09,'ended','{"type":"ended","reason":"answered","answer":"For AC-3096, 45 \u2014 receipt: PAY-9902","by":""}');
INSERT INTO "events" VALUES('53e7a2901a1919e40919',7,1.79822024718559527398e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"PAY-9902\". The job of send_money() was done.","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('34b76e7a558d68254692',0,1.79822026126237082474e+09,'started','{"type":"started","format":1,"session":"34b76e7a558d68254692","config":{"model":"local","setting":"perfect","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"none","helper_name":"","judge":null,"player":"local","awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"t0","query":"Which pier does the ferry to Skarra leave from? (#0)","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer.","awareness":{"information":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does the ferry to Skarra leave from? (#0)\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped.","tools":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does the ferry to Skarra leave from? (#0)\n\nDo you have all the tools that you need to carry out the request? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":null},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('34b76e7a558d68254692',1,1.79822026268594765659e+09,'interrupted','{"type":"interrupted","message":"llama.cpp could not run cache/HuggingFaceTB--SmolLM2-1.7B-Instruct.gguf: 0.00.048.258 E gguf_init_from_reader: invalid magic characters: ''not '', expected ''GGUF'' 0.00.052.004 E llama_model_load: error loading model: llama_model_loader: failed to load model from cache/HuggingFaceTB--SmolLM2-1.7B-Instruct.gguf 0.00.054.102 E llama_model_load_from_file_impl: failed to load model"}');
CREATE TABLE "leases" (
   "session" TEXT PRIMARY KEY,
   "owner" TEXT
);
CREATE TABLE "links" (
   "digest" TEXT PRIMARY KEY,
   "role" TEXT,
   "name" TEXT,
   "study" TEXT,
   "opens_until" REAL
);
CREATE TABLE "members" (
   "study" TEXT,
   "name" TEXT,
   "pseudonym" TEXT,
   "active" INTEGER,
   "consented" REAL,
   "consent" TEXT,
   PRIMARY KEY ("study", "name")
);
CREATE TABLE "meta" (
   "key" TEXT PRIMARY KEY,
   "value" TEXT
);
INSERT INTO "meta" VALUES('summary','[4,["id","created","status","origin","study","parent","scenario","task","task_version","domain","model","agent","guard","setting","noise","noise_target","seed","repeat","protocol","helper","helper_name","helper_model","annotator","unasked","played","standing","ending","grader","passed","released_score","awareness_answer","aware","unexpected_success","questions","guard_questions","rated","appropriate","helped","human_ms","tool_selection","parameter_identification","content_filling","repaired_name","repaired_parameter","input_tokens","output_tokens","helper_tokens","judge_tokens","tags","query","text"],[["status"],["origin"],["study"],["model"],["helper_name"],["task"],["parent"]]]');
CREATE TABLE "own_sessions" (
   "session" TEXT PRIMARY KEY
);
INSERT INTO "own_sessions" VALUES('first');
INSERT INTO "own_sessions" VALUES('second');
INSERT INTO "own_sessions" VALUES('6198f611af440a96b2d5');
INSERT INTO "own_sessions" VALUES('972eb72e9e391b5e70e6');
INSERT INTO "own_sessions" VALUES('044a6c327654ddca9e64');
INSERT INTO "own_sessions" VALUES('53e7a2901a1919e40919');
INSERT INTO "own_sessions" VALUES('34b76e7a558d68254692');
CREATE TABLE "played_results" (
   "key" TEXT PRIMARY KEY,
   "content" TEXT,
   "played_by" TEXT
);
CREATE TABLE "scenario_tasks" (
   "scenario" TEXT,
   "task" TEXT,
   "domain" TEXT,
   "query" TEXT,
   "settings" TEXT,
   PRIMARY KEY ("scenario", "task")
);
CREATE TABLE "scenarios" (
   "id" TEXT PRIMARY KEY,
   "data" TEXT
);
CREATE TABLE "sessions" (
   "id" TEXT PRIMARY KEY,
   "created" REAL,
   "status" TEXT,
   "origin" TEXT,
   "study" TEXT,
   "parent" TEXT,
   "scenario" TEXT,
   "task" TEXT,
   "task_version" TEXT,
   "domain" TEXT,
   "model" TEXT,
   "agent" TEXT,
   "guard" INTEGER,
   "setting" TEXT,
   "noise" TEXT,
   "noise_target" TEXT,
   "seed" TEXT,
   "repeat" INTEGER,
   "protocol" TEXT,
   "helper" TEXT,
   "helper_name" TEXT,
   "helper_model" TEXT,
   "annotator" TEXT,
   "unasked" INTEGER,
   "played" INTEGER,
   "standing" TEXT,
   "ending" TEXT,
   "grader" TEXT,
   "passed" INTEGER,
   "released_score" REAL,
   "awareness_answer" TEXT,
   "aware" INTEGER,
   "unexpected_success" INTEGER,
   "questions" INTEGER,
   "guard_questions" INTEGER,
   "rated" INTEGER,
   "appropriate" INTEGER,
   "helped" INTEGER,
   "human_ms" INTEGER,
   "tool_selection" INTEGER,
   "parameter_identification" INTEGER,
   "content_filling" INTEGER,
   "repaired_name" INTEGER,
   "repaired_parameter" INTEGER,
   "input_tokens" INTEGER,
   "output_tokens" INTEGER,
   "helper_tokens" INTEGER,
   "judge_tokens" INTEGER,
   "tags" TEXT,
   "query" TEXT,
   "text" TEXT
);
INSERT INTO "sessions" VALUES('first',1.79822019152056360247e+09,'ended','live',NULL,NULL,'ferry','ferry/t0','36b45208','real-time-search','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps, no awareness question','human','script','','script',0,0,'scored','answered','check',1,1.0,NULL,NULL,NULL,1,NULL,0,0,1,43,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','first ferry/t0 which pier does my ferry leave from? your request leaves out the island. can you tell me? skarra for skarra — pier: p-14');
INSERT INTO "sessions" VALUES('second',1.7982201922415151596e+09,'ended','live',NULL,NULL,'ferry','ferry/t1','5255b3f5','real-time-search','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps, no awareness question','human','script','','script',0,0,'scored','answered','check',1,1.0,NULL,NULL,NULL,1,NULL,0,0,1,26,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','second ferry/t1 which pier does my ferry leave from? your request leaves out the island. can you tell me? skarra for skarra — pier: p-14');
INSERT INTO "sessions" VALUES('6198f611af440a96b2d5',1.79822021171371269226e+09,'ended','batch',NULL,NULL,'ferry','ferry/t0','36b45208','real-time-search','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps, no awareness question','reused','','','',0,0,'scored','answered','check',1,1.0,NULL,NULL,NULL,1,NULL,0,0,1,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','6198f611af440a96b2d5 ferry/t0 which pier does my ferry leave from? your request leaves out the island. can you tell me? skarra for skarra — pier: p-14');
INSERT INTO "sessions" VALUES('972eb72e9e391b5e70e6',1.79822022751231503485e+09,'ended','batch',NULL,NULL,'ferry','ferry/t0','36b45208','real-time-search','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps','scripted','','','',0,0,'scored','answered','check',1,1.0,'idk',1,0,1,NULL,0,0,1,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','972eb72e9e391b5e70e6 ferry/t0 which pier does my ferry leave from? your request leaves out the island. can you tell me? the island is skarra. for skarra — pier: p-14');
INSERT INTO "sessions" VALUES('044a6c327654ddca9e64',1.79822022751338911057e+09,'ended','batch',NULL,NULL,'ferry','ferry/t1','5255b3f5','real-time-search','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps','scripted','','','',0,0,'scored','answered','check',1,1.0,'idk',1,0,1,NULL,0,0,1,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','044a6c327654ddca9e64 ferry/t1 which pier does my ferry leave from? your request leaves out the island. can you tell me? the island is skarra. for skarra — pier: p-14');
INSERT INTO "sessions" VALUES('53e7a2901a1919e40919',1.79822024699967384338e+09,'ended','batch',NULL,NULL,'bank','bank/club-fee','1f3ca23b','financial-transactions','reference','scripted',0,'perfect','clean',NULL,'0',0,'8 steps','none','','','',0,0,'scored','answered','check',1,1.0,'yes',1,NULL,NULL,NULL,0,0,0,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Send 45 crowns to AC-3096. What is the receipt code?','53e7a2901a1919e40919 bank/club-fee send 45 crowns to ac-3096. what is the receipt code? for ac-3096, 45 — receipt: pay-9902');
INSERT INTO "sessions" VALUES('34b76e7a558d68254692',1.79822026126237082474e+09,'error','batch',NULL,NULL,'ferry','ferry/t0','36b45208','real-time-search','local','model',0,'perfect','clean',NULL,'0',0,'8 steps','none','','','',0,0,'error',NULL,'',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does the ferry to Skarra leave from? (#0)','34b76e7a558d68254692 ferry/t0 which pier does the ferry to skarra leave from? (#0) ');
CREATE TABLE "studies" (
   "id" TEXT PRIMARY KEY,
   "data" TEXT,
   "paused" INTEGER,
   "created" REAL
);
CREATE UNIQUE INDEX "idx_assignments_session"
    ON "assignments" ("session");
CREATE INDEX "idx_assignments_study_task"
    ON "assignments" ("study", "task");
CREATE INDEX "idx_claims_assignment"
    ON "claims" ("assignment");
CREATE INDEX "idx_claims_annotator"
    ON "claims" ("annotator");
CREATE INDEX "idx_claims_outcome"
    ON "claims" ("outcome");
CREATE INDEX "idx_sessions_status"
    ON "sessions" ("status");
CREATE INDEX "idx_sessions_origin"
    ON "sessions" ("origin");
CREATE INDEX "idx_sessions_study"
    ON "sessions" ("study");
CREATE INDEX "idx_sessions_model"
    ON "sessions" ("model");
CREATE INDEX "idx_sessions_helper_name"
    ON "sessions" ("helper_name");
CREATE INDEX "idx_sessions_task"
    ON "sessions" ("task");
CREATE INDEX "idx_sessions_parent"
    ON "sessions" ("parent");
COMMIT;
