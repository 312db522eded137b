# A study file of format 2, with every key. Later versions must read it, and give the same plan.
format: 2
id: frozen
title: Every key
scenarios: [study-1-tasks.yaml]
tasks: ["lockers/*"]
models: [reference, human]
settings: [perfect, underspecified]
noise: [heavy]
annotators: [a, b, c, d, e]
overlap: 1
seed: 11
repeat_tasks: false
compare_with: [scripted, none]
instructions: Answer briefly.
consent: Your answers are recorded.
practice: true
claim_minutes: 7.5
grades_per_session: 2
graders_see_expected: true
judge: openai:a-judge
player: anthropic:a-player
asking: text
classifier: openai:a-classifier
guard: false
awareness: true
skip_on_no: false
pause_on_failure: true
unasked_help: true
max_steps: 6
concurrency: 2
