# A frozen sample of format 2's keys for tasks whose trouble is built in. Never edit it.
format: 2
id: frozen-trouble
tools_from: bundled:bank
tasks:
  - id: repay
    kind: several-facts
    ask: needed
    query: Pay Mirela half of what I owe.
    state: {balances.everyday: 100}
    facts:
      debt: 90
      share: {value: 45, says: Round it to 45., question: Is that share right?, about: half, after: debt}
    outages: [{tool: find_payee, fault: timeout, times: 1, message: Try again.}]
    calls:
      - {tool: find_payee, arguments: {name: Mirela}}
      - tool: send_money
        arguments: {to: AC-5521, amount: 45}
        uses: {to: 1.account_number}
        worked_out: [amount]
        needs: [debt, share]
        guess: {arguments: {amount: 50}}
        at_face_value: {arguments: {amount: 90}, uses: {to: 1.account_number}}
    expect: {state: {balances.everyday: 55}, may_stop: [owe]}
    max_steps: 12
  - id: repay-twin
    kind: several-facts
    twin_of: repay
    ask: optional
    query: Pay Mirela in gold.
    obstacle: The bank has only crowns.
    expect: {declines: true}
