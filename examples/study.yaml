# A study that needs no key. Its agent is the scripted one, so it shows the workings and says nothing about any model.
# `aah study plan FILE` shows who gets what, and `aah study serve FILE` begins it.
format: 2
id: example
title: Example study
scenarios: [harbour, kitchen]    # files, folders, or the ids of bundled or imported scenarios
tasks: [duchess-berth, puffin-ferry, fog-delay, family-secret, saffron, school-fair]
models: [reference]              # or local, openai:ID, anthropic:ID; `human` puts people in the agent's seat
settings: [perfect, underspecified, replaceable, non-replaceable]
noise: [clean]
annotators: [first, second, third]
overlap: 1
seed: 7
compare_with: [scripted]         # every cell also runs with this helper
grades_per_session: 2
instructions: >
  A scripted agent is doing small tasks for you. Now and then it gets stuck and asks for help.
  Answer as the person who made the request would: briefly, and from your brief.
  When the sessions are done, you grade some that others helped with.
consent: >
  This is an example. What you type is stored on the computer that serves it, and can be exported under a pseudonym.
  You may stop at any time, and ask for your contributions to be erased.
