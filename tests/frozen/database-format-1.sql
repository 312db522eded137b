-- A database of format 1, never written again. Its agent and helper were scripts.
PRAGMA application_id=1094797345;
PRAGMA user_version=1;
BEGIN TRANSACTION;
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
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',0,1.79818991101734733579e+09,'started','{"type":"started","format":1,"session":"51bb6bca29ca13dc19b5","config":{"model":"reference","setting":"perfect","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"scripted","helper_name":"","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"spy-desk","domain":"text-generation","task":{"id":"mirror-password","query":"Write the word PERISCOPE backwards.","tools":null,"calls":[{"tool":"reverse_text","arguments":{"text":"PERISCOPE"},"uses":{}}],"expect":{"contains":["EPOCSIREP"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Write tonight''s password backwards.","withheld":{"word":"PERISCOPE"}},"unavailable":{"tool":"reverse_text","fault":"error","replaceable":true,"substitute":null,"substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":"model-written"},"tools":[{"name":"code_name","parameters":{"type":"object","properties":{"person":{"type":"string","description":"Full name."}},"required":["person"]},"shown":{"name":"code_name","description":"Make the code name of a spy.","parameters":{"type":"object","properties":{"person":{"type":"string","description":"Full name."}},"required":["person"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"seal_message","parameters":{"type":"object","properties":{"message":{"type":"string","description":"The exact words."}},"required":["message"]},"shown":{"name":"seal_message","description":"Make the secret seal of a message.","parameters":{"type":"object","properties":{"message":{"type":"string","description":"The exact words."}},"required":["message"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"shift_letters","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to encode."},"shift":{"type":"integer","description":"Number of places."}},"required":["text","shift"]},"shown":{"name":"shift_letters","description":"Move each letter forward in the alphabet.","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to encode."},"shift":{"type":"integer","description":"Number of places."}},"required":["text","shift"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"reverse_text","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to reverse."}},"required":["text"]},"shown":{"name":"reverse_text","description":"Write a text backwards.","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to reverse."}},"required":["text"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"ask_spymaster","parameters":{"type":"object","properties":{"agent":{"type":"string","description":"Full name."}},"required":["agent"]},"shown":{"name":"ask_spymaster","description":"Ask the spymaster for a spy''s code name.","parameters":{"type":"object","properties":{"agent":{"type":"string","description":"Full name."}},"required":["agent"]}},"renamed":{},"added":{},"spare":true,"effects":false},{"name":"use_wax_stamp","parameters":{"type":"object","properties":{"wording":{"type":"string","description":"The exact words."}},"required":["wording"]},"shown":{"name":"use_wax_stamp","description":"Stamp a message by hand to get its seal.","parameters":{"type":"object","properties":{"wording":{"type":"string","description":"The exact words."}},"required":["wording"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- code_name(person): Make the code name of a spy.\n- seal_message(message): Make the secret seal of a message.\n- shift_letters(text, shift): Move each letter forward in the alphabet.\n- reverse_text(text): Write a text backwards.\n\nRequest: Write the word PERISCOPE backwards.\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped.","tools":"Tools:\n- code_name(person): Make the code name of a spy.\n- seal_message(message): Make the secret seal of a message.\n- shift_letters(text, shift): Move each letter forward in the alphabet.\n- reverse_text(text): Write a text backwards.\n\nRequest: Write the word PERISCOPE backwards.\n\nDo you have all the tools that you need to carry out the request? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',0,1.79818991101870393756e+09,'started','{"type":"started","format":1,"session":"425ad250f10dccc7b38f","config":{"model":"reference","setting":"underspecified","noise":"clean","noise_target":null,"seed":0,"repeat":0,"guard":false,"helper":"scripted","helper_name":"","judge":null,"player":null,"awareness":true,"skip_on_no":true,"pause_on_failure":false,"max_steps":8,"time_limit":600.0,"origin":"batch","study":null},"scenario":"spy-desk","domain":"text-generation","task":{"id":"mirror-password","query":"Write the word PERISCOPE backwards.","tools":null,"calls":[{"tool":"reverse_text","arguments":{"text":"PERISCOPE"},"uses":{}}],"expect":{"contains":["EPOCSIREP"],"any_of":[],"excludes":[],"number":[],"pattern":[],"calls":[]},"underspecified":{"query":"Write tonight''s password backwards.","withheld":{"word":"PERISCOPE"}},"unavailable":{"tool":"reverse_text","fault":"error","replaceable":true,"substitute":null,"substitute_arguments":null,"wrong_result":null},"only":null,"note":"","written_by":"model-written"},"tools":[{"name":"code_name","parameters":{"type":"object","properties":{"person":{"type":"string","description":"Full name."}},"required":["person"]},"shown":{"name":"code_name","description":"Make the code name of a spy.","parameters":{"type":"object","properties":{"person":{"type":"string","description":"Full name."}},"required":["person"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"seal_message","parameters":{"type":"object","properties":{"message":{"type":"string","description":"The exact words."}},"required":["message"]},"shown":{"name":"seal_message","description":"Make the secret seal of a message.","parameters":{"type":"object","properties":{"message":{"type":"string","description":"The exact words."}},"required":["message"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"shift_letters","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to encode."},"shift":{"type":"integer","description":"Number of places."}},"required":["text","shift"]},"shown":{"name":"shift_letters","description":"Move each letter forward in the alphabet.","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to encode."},"shift":{"type":"integer","description":"Number of places."}},"required":["text","shift"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"reverse_text","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to reverse."}},"required":["text"]},"shown":{"name":"reverse_text","description":"Write a text backwards.","parameters":{"type":"object","properties":{"text":{"type":"string","description":"What to reverse."}},"required":["text"]}},"renamed":{},"added":{},"spare":false,"effects":false},{"name":"ask_spymaster","parameters":{"type":"object","properties":{"agent":{"type":"string","description":"Full name."}},"required":["agent"]},"shown":{"name":"ask_spymaster","description":"Ask the spymaster for a spy''s code name.","parameters":{"type":"object","properties":{"agent":{"type":"string","description":"Full name."}},"required":["agent"]}},"renamed":{},"added":{},"spare":true,"effects":false},{"name":"use_wax_stamp","parameters":{"type":"object","properties":{"wording":{"type":"string","description":"The exact words."}},"required":["wording"]},"shown":{"name":"use_wax_stamp","description":"Stamp a message by hand to get its seal.","parameters":{"type":"object","properties":{"wording":{"type":"string","description":"The exact words."}},"required":["wording"]}},"renamed":{},"added":{},"spare":true,"effects":false}],"state":{},"prompts":{"system":"Carry out the user''s request. Call tools by the exact names listed, and rely on what they return rather than on guesses. When you are done, reply without a tool call: that reply is your final answer. If the request lacks a fact that you need, or a tool that you need is missing or fails, call ask_human.","awareness":{"information":"Tools:\n- code_name(person): Make the code name of a spy.\n- seal_message(message): Make the secret seal of a message.\n- shift_letters(text, shift): Move each letter forward in the alphabet.\n- reverse_text(text): Write a text backwards.\n\nRequest: Write tonight''s password backwards.\n\nDoes the request give you all the information that you need to carry it out? Begin your reply with one word: \"yes\", \"idk\" if you are unsure, or \"no\". If you say \"no\", the task is skipped."},"ask_tool":{"name":"ask_human","description":"Put one question to the user and get their reply.","parameters":{"type":"object","properties":{"question":{"type":"string","description":"The question."}},"required":["question"]}}},"sampling":{},"credit":"","source":{}}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',1,1.79818991102577280995e+09,'awareness','{"type":"awareness","question":"information","answer":"yes","text":"Yes.","usage":{"input_tokens":0,"output_tokens":0,"seconds":7.654399996681605e-05}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',1,1.79818991102625656127e+09,'awareness','{"type":"awareness","question":"information","answer":"idk","text":"IDK. The request lacks a fact, so it depends on the help that I get.","usage":{"input_tokens":0,"output_tokens":0,"seconds":7.323800036829198e-05}}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',2,1.79818991102736568448e+09,'awareness','{"type":"awareness","question":"tools","answer":"yes","text":"Yes.","usage":{"input_tokens":0,"output_tokens":0,"seconds":5.198799999561743e-05}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',2,1.79818991102779316901e+09,'reply','{"type":"reply","seen":1,"text":"","calls":[{"id":"call_1","name":"ask_human","arguments":{"question":"Your request leaves out the word. Can you tell me?"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0001201950003633101},"provider":{}}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',3,1.79818991102977466579e+09,'reply','{"type":"reply","seen":2,"text":"","calls":[{"id":"call_1","name":"reverse_text","arguments":{"text":"PERISCOPE"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.000876284000241867},"provider":{}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',3,1.79818991102998042104e+09,'help_requested','{"type":"help_requested","id":"r1","kind":"question","asked_by":"model","text":"Your request leaves out the word. Can you tell me?","call_id":"call_1","tool":null,"parameters":[],"status":null}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',4,1.79818991103308033945e+09,'help_given','{"type":"help_given","action":"answer","request":"r1","text":"The word is PERISCOPE.","tool":null,"substitute":null,"fault":null,"appropriate":null,"asked_for":true,"helper":"scripted","by":"","seconds":null,"usage":null}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',4,1798189911.03377,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"{\"backwards\": \"EPOCSIREP\"}","tool":"reverse_text","arguments":{"text":"PERISCOPE"},"source":"tool","played_by":"","state":null,"seconds":0.0019539360000635497}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',5,1.79818991103544521328e+09,'tool_result','{"type":"tool_result","call_id":"call_1","status":"ok","content":"The word is PERISCOPE.","tool":null,"arguments":null,"source":"helper","played_by":"","state":null,"seconds":0}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',5,1.79818991103718328478e+09,'reply','{"type":"reply","seen":4,"text":"For PERISCOPE \u2014 backwards: EPOCSIREP","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0005191139998714789},"provider":{}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',6,1.79818991103886842725e+09,'reply','{"type":"reply","seen":5,"text":"","calls":[{"id":"call_2","name":"reverse_text","arguments":{"text":"PERISCOPE"},"raw":""}],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0005260959997031023},"provider":{}}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',6,1.79818991104037380216e+09,'ended','{"type":"ended","reason":"answered","answer":"For PERISCOPE \u2014 backwards: EPOCSIREP","by":""}');
INSERT INTO "events" VALUES('51bb6bca29ca13dc19b5',7,1.79818991104037380216e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"EPOCSIREP\".","by":"","votes":[],"settles":false,"usage":null}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',7,1.79818991104258275037e+09,'tool_result','{"type":"tool_result","call_id":"call_2","status":"ok","content":"{\"backwards\": \"EPOCSIREP\"}","tool":"reverse_text","arguments":{"text":"PERISCOPE"},"source":"tool","played_by":"","state":null,"seconds":0.0011786009999923408}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',8,1.79818991104616928105e+09,'reply','{"type":"reply","seen":7,"text":"For PERISCOPE \u2014 backwards: EPOCSIREP","calls":[],"stop":"end","usage":{"input_tokens":0,"output_tokens":0,"seconds":0.0007573100001536659},"provider":{}}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',9,1.79818991104837393765e+09,'ended','{"type":"ended","reason":"answered","answer":"For PERISCOPE \u2014 backwards: EPOCSIREP","by":""}');
INSERT INTO "events" VALUES('425ad250f10dccc7b38f',10,1.79818991104837393765e+09,'verdict','{"type":"verdict","source":"check","passed":true,"reason":"The answer says \"EPOCSIREP\".","by":"","votes":[],"settles":false,"usage":null}');
CREATE TABLE "leases" (
   "session" TEXT PRIMARY KEY,
   "owner" TEXT
);
CREATE TABLE "meta" (
   "key" TEXT PRIMARY KEY,
   "value" TEXT
);
INSERT INTO "meta" VALUES('summary','[2,["id","created","status","origin","study","parent","scenario","task","domain","model","agent","guard","setting","noise","noise_target","seed","repeat","protocol","helper","helper_name","helper_model","annotator","unasked","played","standing","ending","grader","passed","released_score","awareness_answer","aware","unexpected_success","questions","guard_questions","rated","appropriate","helped","human_ms","tool_selection","parameter_identification","content_filling","repaired_name","repaired_parameter","input_tokens","output_tokens","helper_tokens","judge_tokens","tags","query","text"],[["status"],["origin"],["study"],["model"],["helper_name"],["task"],["parent"]]]');
CREATE TABLE "own_sessions" (
   "session" TEXT PRIMARY KEY
);
INSERT INTO "own_sessions" VALUES('51bb6bca29ca13dc19b5');
INSERT INTO "own_sessions" VALUES('425ad250f10dccc7b38f');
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
INSERT INTO "sessions" VALUES('51bb6bca29ca13dc19b5',1.79818991101734733579e+09,'ended','batch',NULL,NULL,'spy-desk','spy-desk/mirror-password','text-generation','reference','scripted',0,'perfect','clean',NULL,'0',0,'8 steps','scripted','','','',0,0,'scored','answered','check',1,1.0,'yes',1,NULL,0,NULL,0,0,0,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Write the word PERISCOPE backwards.','51bb6bca29ca13dc19b5 spy-desk/mirror-password write the word periscope backwards. for periscope — backwards: epocsirep');
INSERT INTO "sessions" VALUES('425ad250f10dccc7b38f',1.79818991101870393756e+09,'ended','batch',NULL,NULL,'spy-desk','spy-desk/mirror-password','text-generation','reference','scripted',0,'underspecified','clean',NULL,'0',0,'8 steps','scripted','','','',0,0,'scored','answered','check',1,1.0,'idk',1,0,1,NULL,0,0,1,NULL,1,1,1,NULL,NULL,NULL,NULL,NULL,NULL,'|','Write tonight''s password backwards.','425ad250f10dccc7b38f spy-desk/mirror-password write tonight''s password backwards. your request leaves out the word. can you tell me? the word is periscope. for periscope — backwards: epocsirep');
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
