# A frozen sample of format 2. Never edit it.
format: 2
id: frozen-two
tools_from: bundled:bank
tasks:
  - id: pay-once
    query: Send 45 crowns to AC-3096.
    state: {balances: {everyday: 100, holiday: 5}}
    calls:
      - {tool: send_money, arguments: {to: AC-3096, amount: 45}}
    expect:
      calls:
        - {tool: send_money, arguments: {amount: 45}, accepts: {to: [AC-3096, AC3096]}, optional: [to], times: 1}
      forbidden: [split_amount, {tool: send_money, arguments: {to: AC-7740}}]
      state: {payments: [{to: AC-3096, crowns: 45}], balances.everyday: 55}
      no_other_changes: true
      may_change: [balances.everyday]
      may_decline: true
    unavailable: {tool: send_money, substitute: visit_teller}
  - id: no-loans
    query: Take out a loan for me.
    expect: {declines: true}
