# A frozen sample of the keys of format 2 that imported cases use. Never edit it.
format: 2
id: frozen-cases
tools:
  - name: search
    description: Search the tide tables.
    parameters: {type: object, properties: {words: {type: string}}, required: [words]}
    table: [{result: High water is at noon.}]
tasks:
  - id: tides
    query: When is high water? I am in Skarra.
    calls: [{tool: search, arguments: {words: tides in Skarra}}]
    expect:
      calls: [{tool: search, holding: {words: [Skarra]}}]
    underspecified: {query: "When is high water?", withheld: {"Where are you?": I am in Skarra.}}
    unavailable: {tool: search, restorable: true}
    case: {dataset: tides, label: vague, faults: [None is known.], fields: {row: 1}}
