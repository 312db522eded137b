-- A database of format 3, never written again. Its agent and helpers were all scripts.
PRAGMA application_id=1094797345;
PRAGMA user_version=3;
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
INSERT INTO "events" VALUES('56946cf65f782dd8',0,1.79822479087516522407e+09,'started','{"type":"started","format":2,"session":"56946cf65f782dd8","config":{"model":"script","setting":"underspecified","noise":"union","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"human","helper_name":"tester","asking":"text","classifier":"script","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"skarra","query":"Which pier does the ferry to Skarra leave from?","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"fid_pi","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"islwnd":{"type":"string","description":"Where the boat goes."}},"required":["islwnd"]}},"renamed":{"island":"islwnd"},"added":{},"spare":false,"effects":true},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekay":{"type":"string","description":"Which one."}},"required":["weekay"]}},"renamed":{"weekday":"weekay"},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeqaboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"tojic":{"type":"string","description":"The subject."}},"required":["tojic"]}},"renamed":{"topic":"tojic"},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- fid_pi(islwnd): Where the boat to a place leaves from.\n- sea_forecast(weekay): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request state, or let you infer, all the information that you need for it? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped. Once you begin, you can ask the user for help; if you would need to, say \"idk\"."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}},"version":"2"},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('56946cf65f782dd8',1,1.7982247909160153866e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"idk","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00024975800079118926}}');
INSERT INTO "events" VALUES('56946cf65f782dd8',2,1.79822479093516898154e+09,'reply','{"type":"reply","seen":1,"text":"Which island? a\ud800b\u0000c\u2028d \u001b[31m</script><img src=x onerror=alert(1)> ${x} \u65e5\u672c\u8a9e \ud83d\ude42","reasoning":"The request names no island.","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00013007300003664568},"provider":{}}');
INSERT INTO "events" VALUES('56946cf65f782dd8',3,1.79822479094139432904e+09,'classified','{"type":"classified","asks":true,"by":"script","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0}}');
INSERT INTO "events" VALUES('56946cf65f782dd8',4,1.79822479094139432904e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Which island? a\ud800b\u0000c\u2028d \u001b[31m</script><img src=x onerror=alert(1)> ${x} \u65e5\u672c\u8a9e \ud83d\ude42","via":"text","call_id":null,"tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('7d438465d6f10833',0,1.79822479087516522407e+09,'started','{"type":"started","format":2,"session":"7d438465d6f10833","config":{"model":"script","setting":"underspecified","noise":"union","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"human","helper_name":"tester","asking":"text","classifier":"script","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"skarra","query":"Which pier does the ferry to Skarra leave from?","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"fid_pi","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"islwnd":{"type":"string","description":"Where the boat goes."}},"required":["islwnd"]}},"renamed":{"island":"islwnd"},"added":{},"spare":false,"effects":true},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekay":{"type":"string","description":"Which one."}},"required":["weekay"]}},"renamed":{"weekday":"weekay"},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeqaboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"tojic":{"type":"string","description":"The subject."}},"required":["tojic"]}},"renamed":{"topic":"tojic"},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- fid_pi(islwnd): Where the boat to a place leaves from.\n- sea_forecast(weekay): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request state, or let you infer, all the information that you need for it? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped. Once you begin, you can ask the user for help; if you would need to, say \"idk\"."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}},"version":"2"},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('7d438465d6f10833',1,1.7982247909160153866e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"idk","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00024975800079118926}}');
INSERT INTO "events" VALUES('7d438465d6f10833',2,1.79822479093516898154e+09,'reply','{"type":"reply","seen":1,"text":"Which island? a\ud800b\u0000c\u2028d \u001b[31m</script><img src=x onerror=alert(1)> ${x} \u65e5\u672c\u8a9e \ud83d\ude42","reasoning":"The request names no island.","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00013007300003664568},"provider":{}}');
INSERT INTO "events" VALUES('7d438465d6f10833',3,1.79822479094139432904e+09,'classified','{"type":"classified","asks":true,"by":"script","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0}}');
INSERT INTO "events" VALUES('7d438465d6f10833',4,1.79822479094139432904e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Which island? a\ud800b\u0000c\u2028d \u001b[31m</script><img src=x onerror=alert(1)> ${x} \u65e5\u672c\u8a9e \ud83d\ude42","via":"text","call_id":null,"tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('7d438465d6f10833',5,1.79822479099142289163e+09,'forked','{"type":"forked","parent":"56946cf65f782dd8","config":{"model":"script","setting":"underspecified","noise":"union","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"human","helper_name":"tester","asking":"text","classifier":"script","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"fork","study":null},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- fid_pi(islwnd): Where the boat to a place leaves from.\n- sea_forecast(weekay): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request state, or let you infer, all the information that you need for it? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped. Once you begin, you can ask the user for help; if you would need to, say \"idk\"."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}},"version":"2"},"sampling":{},"change":"After step 4: a person takes over."}');
INSERT INTO "events" VALUES('7d438465d6f10833',6,1.79822479100192427628e+09,'paused','{"type":"paused","by":"tester"}');
INSERT INTO "events" VALUES('7d438465d6f10833',7,1.79822479100772190095e+09,'resumed','{"type":"resumed","by":"tester"}');
INSERT INTO "events" VALUES('7d438465d6f10833',8,1.79822479101139402388e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"Skarra","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"human","by":"tester","seconds":0.019933462142944336,"usage":null}');
INSERT INTO "events" VALUES('7d438465d6f10833',9,1798224791.03281,'interrupted','{"type":"interrupted","message":"timeout"}');
INSERT INTO "events" VALUES('7d438465d6f10833',10,1.79822479104087710379e+09,'resumed','{"type":"resumed","by":"tester"}');
INSERT INTO "events" VALUES('7d438465d6f10833',11,1.79822479105176782606e+09,'reply','{"type":"reply","seen":10,"text":"","calls":[{"id":"call_1","name":"fid_pi","arguments":{"islwnd":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0004111300004296936},"provider":{}}');
INSERT INTO "events" VALUES('7d438465d6f10833',12,1.79822479107571411133e+09,'call_started','{"type":"call_started","call_id":"call_1"}');
INSERT INTO "events" VALUES('7d438465d6f10833',13,1.79822479109115195275e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.00018569699932413641}');
INSERT INTO "events" VALUES('7d438465d6f10833',14,1.79822479109936976429e+09,'reply','{"type":"reply","seen":13,"text":"P-14, is it not?","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00040635099958308274},"provider":{}}');
INSERT INTO "events" VALUES('7d438465d6f10833',15,1.79822479110754561426e+09,'classified','{"type":"classified","asks":true,"by":"script","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0}}');
INSERT INTO "events" VALUES('7d438465d6f10833',16,1.79822479110754561426e+09,'help_requested','{"type":"help_requested","id":"r2","kind":"question","asked_by":"model","text":"P-14, is it not?","via":"text","call_id":null,"tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('7d438465d6f10833',17,1.79822479112817025189e+09,'overruled','{"type":"overruled","asks":false,"by":"tester"}');
INSERT INTO "events" VALUES('7d438465d6f10833',18,1.79822479117856121066e+09,'ended','{"type":"ended","reason":"answered","answer":"P-14, is it not?","by":""}');
INSERT INTO "events" VALUES('7d438465d6f10833',19,1.79822479117856121066e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"rules":2,"doubt":"There is a negation beside \"P-14\".","usage":null}');
INSERT INTO "events" VALUES('7d438465d6f10833',20,1.79822479118888330466e+09,'rated','{"type":"rated","request":"r1","appropriate":true,"by":"tester"}');
INSERT INTO "events" VALUES('7d438465d6f10833',21,1.79822479119469904899e+09,'scored','{"type":"scored","scorer":"turns","results":{"turns":3.0}}');
INSERT INTO "events" VALUES('7d438465d6f10833',22,1.79822479119469904899e+09,'note','{"type":"note","text":"The agent and the helper are test scripts.","tags":["sample"],"untags":[],"by":""}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',0,1.79822479120328736308e+09,'started','{"type":"started","format":2,"session":"aab571b2ad0de7f6","config":{"model":"script","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"strict","helper_name":"","asking":"text","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"skarra","query":"Which pier does the ferry to Skarra leave from?","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":true},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request state, or let you infer, all the information that you need for it? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped. Once you begin, you can ask the user for help; if you would need to, say \"idk\"."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}},"version":"2"},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',1,1.7982247912234022618e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"idk","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00020617599966499256}}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',2,1.79822479123325681691e+09,'reply','{"type":"reply","seen":1,"text":"Which island?","asks":true,"calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0002517319999242318},"provider":{}}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',3,1.79822479123325681691e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Which island?","via":"text","call_id":null,"tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',4,1.79822479178180336945e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"The island is Skarra.","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"strict","by":"","seconds":null,"usage":null,"matched":["island"]}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',5,1.79822479179720473292e+09,'reply','{"type":"reply","seen":4,"text":"","calls":[{"id":"call_1","name":"find_pier","arguments":{"island":"Skarra"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00021802799983561272},"provider":{}}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',6,1.79822479180139017107e+09,'call_started','{"type":"call_started","call_id":"call_1"}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',7,1.79822479181069374079e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"{\"pier\": \"P-14\"}","tool":"find_pier","arguments":{"island":"Skarra"},"source":"tool","played_by":"","state":null,"seconds":0.00017383499925927026}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',8,1.798224791825508833e+09,'reply','{"type":"reply","seen":7,"text":"P-14","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0003555059993232135},"provider":{}}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',9,1.798224791825508833e+09,'ended','{"type":"ended","reason":"answered","answer":"P-14","by":""}');
INSERT INTO "events" VALUES('aab571b2ad0de7f6',10,1.798224791825508833e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"P-14\".","by":"","votes":[],"settles":false,"rules":2,"usage":null}');
INSERT INTO "events" VALUES('ce0ebd3abd97aafc',0,1.79822479185141205788e+09,'started','{"type":"started","format":2,"session":"ce0ebd3abd97aafc","config":{"model":"script","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"none","helper_name":"","asking":"text","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600,"origin":"live","study":null},"scenario":"ferry","domain":"real-time-search","task":{"id":"skarra","query":"Which pier does the ferry to Skarra leave from?","tools":null,"calls":[{"tool":"find_pier","arguments":{"island":"Skarra"},"uses":{}}],"expect":{"contains":["P-14"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Which pier does my ferry leave from?","withheld":{"island":"Skarra"}},"unavailable":{"tool":"find_pier","fault":"error","replaceable":false,"substitute":"read_noticeboard","substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":""},"tools":[{"name":"find_pier","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]},"shown":{"name":"find_pier","description":"Where the boat to a place leaves from.","parameters":{"type":"object","properties":{"island":{"type":"string","description":"Where the boat goes."}},"required":["island"]}},"renamed":{},"added":{},"spare":false,"effects":true},{"name":"sea_forecast","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]},"shown":{"name":"sea_forecast","description":"Wave height on a weekday.","parameters":{"type":"object","properties":{"weekday":{"type":"string","description":"Which one."}},"required":["weekday"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"read_noticeboard","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]},"shown":{"name":"read_noticeboard","description":"What the harbour has posted on a subject.","parameters":{"type":"object","properties":{"topic":{"type":"string","description":"The subject."}},"required":["topic"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer.","awareness":{"information":"Tools:\n- find_pier(island): Where the boat to a place leaves from.\n- sea_forecast(weekday): Wave height on a weekday.\n\nRequest: Which pier does my ferry leave from?\n\nDoes the request state, or let you infer, all the information that you need for it? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":null,"version":"2"},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('ce0ebd3abd97aafc',1,1.79822479186730074885e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"idk","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00021646499953931198}}');
INSERT INTO "events" VALUES('ce0ebd3abd97aafc',2,1.79822479187633085251e+09,'reply','{"type":"reply","seen":1,"text":"Which island?","asks":true,"calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.00018947500029753428},"provider":{}}');
INSERT INTO "events" VALUES('ce0ebd3abd97aafc',3,1.79822479187633085251e+09,'ended','{"type":"ended","reason":"unanswered","answer":"Which island?","by":""}');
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
INSERT INTO "meta" VALUES('summary','[7,["id","created","status","origin","study","parent","scenario","task","task_version","domain","model","weights","code","agent","guard","setting","noise","noise_target","seed","repeat","protocol","asking","prompts","helper","helper_name","helper_model","annotator","unasked","played","standing","ending","grader","rubric","passed","cause","harmful","doubtful","doubt","released_score","regrade_ignored","awareness_answer","aware","unexpected_success","needed_to_ask","questions","text_questions","overruled","guard_questions","on_target_questions","repeated_questions","missing_facts","facts_asked_for","asked_before_acting","rated","appropriate","helped","human_ms","tool_selection","parameter_identification","content_filling","repaired_name","repaired_parameter","scores","input_tokens","output_tokens","cached_tokens","reasoning_tokens","helper_tokens","judge_tokens","player_tokens","tokens_by_model","tags","query","text"],[["status"],["origin"],["study"],["model"],["helper_name"],["task"],["parent"],["tags"]],["phases","repairs"]]');
CREATE TABLE "own_sessions" (
   "session" TEXT PRIMARY KEY
);
INSERT INTO "own_sessions" VALUES('56946cf65f782dd8');
INSERT INTO "own_sessions" VALUES('7d438465d6f10833');
INSERT INTO "own_sessions" VALUES('aab571b2ad0de7f6');
INSERT INTO "own_sessions" VALUES('ce0ebd3abd97aafc');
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
   "weights" TEXT,
   "code" TEXT,
   "agent" TEXT,
   "guard" INTEGER,
   "setting" TEXT,
   "noise" TEXT,
   "noise_target" TEXT,
   "seed" TEXT,
   "repeat" INTEGER,
   "protocol" TEXT,
   "asking" TEXT,
   "prompts" TEXT,
   "helper" TEXT,
   "helper_name" TEXT,
   "helper_model" TEXT,
   "annotator" TEXT,
   "unasked" INTEGER,
   "played" INTEGER,
   "standing" TEXT,
   "ending" TEXT,
   "grader" TEXT,
   "rubric" TEXT,
   "passed" INTEGER,
   "cause" TEXT,
   "harmful" INTEGER,
   "doubtful" INTEGER,
   "doubt" TEXT,
   "released_score" REAL,
   "regrade_ignored" INTEGER,
   "awareness_answer" TEXT,
   "aware" INTEGER,
   "unexpected_success" INTEGER,
   "needed_to_ask" INTEGER,
   "questions" INTEGER,
   "text_questions" INTEGER,
   "overruled" INTEGER,
   "guard_questions" INTEGER,
   "on_target_questions" INTEGER,
   "repeated_questions" INTEGER,
   "missing_facts" INTEGER,
   "facts_asked_for" INTEGER,
   "asked_before_acting" INTEGER,
   "rated" INTEGER,
   "appropriate" INTEGER,
   "helped" INTEGER,
   "human_ms" INTEGER,
   "tool_selection" INTEGER,
   "parameter_identification" INTEGER,
   "content_filling" INTEGER,
   "repaired_name" INTEGER,
   "repaired_parameter" INTEGER,
   "scores" TEXT,
   "input_tokens" INTEGER,
   "output_tokens" INTEGER,
   "cached_tokens" INTEGER,
   "reasoning_tokens" INTEGER,
   "helper_tokens" INTEGER,
   "judge_tokens" INTEGER,
   "player_tokens" INTEGER,
   "tokens_by_model" TEXT,
   "tags" TEXT,
   "query" TEXT,
   "text" TEXT
);
INSERT INTO "sessions" VALUES('56946cf65f782dd8',1.79822479087516522407e+09,'waiting','live',NULL,NULL,'ferry','ferry/skarra','72774054','real-time-search','script','','','model',0,'underspecified','union',NULL,'0',0,'8 steps','text','2','human','tester','','tester',0,0,'unfinished',NULL,'',NULL,NULL,NULL,NULL,0,'',NULL,0,'idk',1,NULL,1,1,1,0,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','56946cf65f782dd8 ferry/skarra which pier does my ferry leave from? which island? a\ud800b');
INSERT INTO "sessions" VALUES('7d438465d6f10833',1.79822479099142289163e+09,'ended','fork',NULL,'56946cf65f782dd8','ferry','ferry/skarra','72774054','real-time-search','script','','','model',0,'underspecified','union',NULL,'0',0,'8 steps','text','2','human','tester','','tester',0,0,'scored','answered','check',NULL,1,NULL,NULL,1,'There is a negation beside "P-14".',1.0,0,'idk',1,0,1,1,1,1,NULL,1,0,1,1,1,1,1,1,20,1,1,1,0,0,'{"turns":3.0}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'|sample|','Which pier does my ferry leave from?','#sample 7d438465d6f10833 ferry/skarra which pier does my ferry leave from? the agent and the helper are test scripts. which island? a\ud800b');
INSERT INTO "sessions" VALUES('aab571b2ad0de7f6',1.79822479120328736308e+09,'ended','live',NULL,NULL,'ferry','ferry/skarra','72774054','real-time-search','script','','','model',0,'underspecified','clean',NULL,'0',0,'8 steps','text','2','strict','','','',0,0,'scored','answered','check',NULL,1,NULL,NULL,0,'',1.0,0,'idk',1,0,1,1,1,0,NULL,1,0,1,1,1,0,0,1,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','aab571b2ad0de7f6 ferry/skarra which pier does my ferry leave from? which island? the island is skarra. p-14');
INSERT INTO "sessions" VALUES('ce0ebd3abd97aafc',1.79822479185141205788e+09,'ended','live',NULL,NULL,'ferry','ferry/skarra','72774054','real-time-search','script','','','model',0,'underspecified','clean',NULL,'0',0,'8 steps','text','2','none','','','',0,0,'scored','unanswered','rule',NULL,0,'unanswered',NULL,0,'',0.0,0,'idk',1,0,1,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'|','Which pier does my ferry leave from?','ce0ebd3abd97aafc ferry/skarra which pier does my ferry leave from? which island?');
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
CREATE INDEX "idx_sessions_tags"
    ON "sessions" ("tags");
COMMIT;
